package dev.semel.database.jobs;

import dev.semel.common.BadInputException;
import dev.semel.common.OperatorException;
import dev.semel.database.Database;
import dev.semel.database.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A file that came in pieces, so that any instance can take a piece and any can read the whole. It is deleted when the job that names it ends. */
public record Upload(String id, String name, long bytes) {
    private static final Pattern NAME = Pattern.compile("[^\\p{Cc}\\p{Cs}]{1,255}");

    public static final int PIECE_BYTES = 1 << 20;
    public static final int MOST_PIECES = 1 << 10;

    /** The kind of job whose files are kept for their hour, because confirming it needs them again. */
    public static final String PREVIEW = "preview";

    /** For one that a request names, where any part may be missing. */
    public static boolean isWellFormed(@Nullable Upload file) {
        return file != null
                && isId(String.valueOf(file.id()))
                && file.name() != null
                && NAME.matcher(file.name()).matches()
                && file.bytes() >= 0;
    }

    public static boolean isId(String text) {
        return text.matches("[0-9a-f]{32}");
    }

    /** A file that a second person is shown must be the file that is imported, so it cannot be changed afterwards. */
    public static void add(Sql sql, String id, int piece, byte[] content) {
        if (sql.exists(
                "SELECT FROM approvals WHERE asked_at > now() - interval '30 days' AND strpos(request, ?) > 0", id)) {
            throw new BadInputException(
                    "This upload belongs to a request for approval, and cannot be changed. Send the file under a new ID");
        }
        sql.update(
                "INSERT INTO uploads (id, piece, content) VALUES (?, ?, ?) ON CONFLICT (id, piece) DO UPDATE SET content = excluded.content",
                id,
                piece,
                content);
    }

    /** Passes the work a temporary copy on disk, which can be read more than once. */
    public <T> T withCopy(Database database, Function<Path, T> work) {
        if (database.transaction(sql -> sql.number("SELECT sum(length(content)) FROM uploads WHERE id = ?", id))
                != bytes) {
            throw incomplete();
        }
        try {
            Path copy = Files.createTempFile("semel-upload-", null);
            try {
                for (long piece = 0; piece * PIECE_BYTES < bytes; piece++) {
                    Files.write(copy, piece(database, piece), StandardOpenOption.APPEND);
                }
                return work.apply(copy);
            } finally {
                Files.deleteIfExists(copy);
            }
        } catch (IOException e) {
            throw new OperatorException("Cannot keep a copy of %s in the temporary folder: %s".formatted(name, e), e);
        }
    }

    private byte[] piece(Database database, long piece) {
        return database.transaction(sql ->
                        sql.first("SELECT content FROM uploads WHERE id = ? AND piece = ?", byte[].class, id, piece))
                .orElseThrow(this::incomplete);
    }

    private OperatorException incomplete() {
        return new OperatorException(
                name
                        + " did not arrive whole, was sent over an hour ago, or was lost in a crash of PostgreSQL. Send it again.");
    }

    static void purge(Sql sql) {
        sql.update("""
                DELETE FROM uploads u
                WHERE NOT EXISTS (SELECT FROM jobs WHERE state = 'RUNNING' AND strpos(request, u.id) > 0)
                  AND NOT EXISTS (SELECT FROM approvals WHERE state IN ('PREPARING', 'PENDING', 'CHECKING') AND strpos(request, u.id) > 0)
                  AND (added_at < now() - interval '1 hour'
                       OR EXISTS (SELECT FROM jobs WHERE created_at > now() - interval '1 hour' AND kind <> ? AND strpos(request, u.id) > 0))
                """, PREVIEW);
    }
}

package dev.semel.database.jobs;

import dev.semel.common.OperatorException;
import dev.semel.database.Database;
import dev.semel.database.Sql;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.Enumeration;
import java.util.Iterator;
import java.util.stream.IntStream;

/** A file that came in pieces, so that any instance can take a piece and any can read the whole. It is deleted when the job that names it ends. */
public record Upload(String id, String name, long bytes) {
    public static final int PIECE_BYTES = 1 << 20;
    public static final int MOST_PIECES = 1 << 10;

    public static boolean isId(String text) {
        return text.matches("[0-9a-f]{32}");
    }

    public static void add(Sql sql, String id, int piece, byte[] content) {
        sql.update(
                "INSERT INTO uploads (id, piece, content) VALUES (?, ?, ?) ON CONFLICT (id, piece) DO UPDATE SET content = excluded.content",
                id,
                piece,
                content);
    }

    /** Reads it from the start, a piece at a time. */
    @SuppressWarnings("JdkObsolete") // SequenceInputStream takes nothing else.
    public InputStream open(Database database) {
        long stored = database.transaction(
                sql -> sql.number("SELECT coalesce(sum(length(content)), 0) FROM uploads WHERE id = ?", id));
        if (stored != bytes) {
            throw incomplete();
        }
        Iterator<InputStream> pieces = IntStream.range(0, (int) ((bytes + PIECE_BYTES - 1) / PIECE_BYTES))
                .<InputStream>mapToObj(piece -> new ByteArrayInputStream(database.transaction(sql -> sql.first(
                                "SELECT content FROM uploads WHERE id = ? AND piece = ?", byte[].class, id, piece))
                        .orElseThrow(this::incomplete)))
                .iterator();
        return new SequenceInputStream(new Enumeration<InputStream>() {
            @Override
            public boolean hasMoreElements() {
                return pieces.hasNext();
            }

            @Override
            public InputStream nextElement() {
                return pieces.next();
            }
        });
    }

    private OperatorException incomplete() {
        return new OperatorException(name + " did not arrive whole, or PostgreSQL has crashed since. Send it again.");
    }

    static void purge(Sql sql) {
        sql.update("""
                DELETE FROM uploads u
                WHERE NOT EXISTS (SELECT FROM jobs WHERE state = 'RUNNING' AND strpos(request, u.id) > 0)
                  AND (added_at < now() - interval '1 hour'
                       OR EXISTS (SELECT FROM jobs WHERE created_at > now() - interval '1 hour' AND strpos(request, u.id) > 0))
                """);
    }
}

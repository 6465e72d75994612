package dev.semel.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.semel.database.Database;
import dev.semel.database.Sql;
import dev.semel.sheets.SheetPage;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.server.types.files.StreamedFile;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.Enumeration;
import org.jspecify.annotations.Nullable;

/** Streams a CSV file that is made a page at a time, each page in a transaction of its own. */
public final class CsvDownload {
    /** Makes the page at a cursor, or the first. */
    public interface PageSource {
        SheetPage at(Sql sql, @Nullable String cursor);
    }

    private CsvDownload() {}

    /** Blocks while it makes the first page, so that a bad request gets its error and no file. */
    public static HttpResponse<StreamedFile> of(Database database, String name, PageSource pages) {
        return of(database, name, "text/csv; charset=utf-8", pages);
    }

    /** For other text that comes in lines. */
    static HttpResponse<StreamedFile> of(Database database, String name, String type, PageSource pages) {
        SheetPage first = database.snapshot(sql -> pages.at(sql, null));
        return HttpResponse.ok(new StreamedFile(stream(database, pages, first), MediaType.of(type)).attach(name))
                .header("Cache-Control", "no-store")
                .header("X-Content-Type-Options", "nosniff");
    }

    @SuppressWarnings("JdkObsolete") // SequenceInputStream takes nothing else.
    private static InputStream stream(Database database, PageSource pages, SheetPage first) {
        return new SequenceInputStream(new Enumeration<InputStream>() {
            private @Nullable SheetPage last;

            @Override
            public boolean hasMoreElements() {
                return last == null || last.nextCursor() != null;
            }

            @Override
            public InputStream nextElement() {
                SheetPage before = last;
                last = before == null ? first : database.snapshot(sql -> pages.at(sql, before.nextCursor()));
                return new ByteArrayInputStream(last.csv().getBytes(UTF_8));
            }
        });
    }
}

package dev.semel.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.semel.api.http.Reads;
import dev.semel.common.Json;
import dev.semel.database.Sql;
import dev.semel.ledger.Books;
import dev.semel.sheets.SheetPage;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.server.types.files.StreamedFile;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.Enumeration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Answers with CSV that is made a page at a time: one page in JSON, or all of them as a download. */
public final class CsvResponses {
    /** Makes the page at a cursor, or the first. */
    public interface Pages {
        SheetPage at(Sql sql, @Nullable String cursor);
    }

    private CsvResponses() {}

    /** The first page is made before the answer begins, so that a bad request gets its error and no file. */
    public static CompletableFuture<HttpResponse<?>> download(Reads reads, Books books, String name, Pages pages) {
        return reads.answer(sql -> pages.at(sql, null))
                .thenApply(first -> first.code() != 200
                        ? first
                        : HttpResponse.ok(new StreamedFile(
                                                stream(
                                                        books,
                                                        pages,
                                                        Json.read(requireNonNull(first.body()), SheetPage.class)),
                                                MediaType.of("text/csv; charset=utf-8"))
                                        .attach(name))
                                .header("Cache-Control", "no-store")
                                .header("X-Content-Type-Options", "nosniff"));
    }

    @SuppressWarnings("JdkObsolete") // SequenceInputStream takes nothing else.
    private static InputStream stream(Books books, Pages pages, SheetPage first) {
        return new SequenceInputStream(new Enumeration<InputStream>() {
            private @Nullable SheetPage last;

            @Override
            public boolean hasMoreElements() {
                return last == null || last.nextCursor() != null;
            }

            @Override
            public InputStream nextElement() {
                SheetPage before = last;
                last = before == null ? first : books.database().snapshot(sql -> pages.at(sql, before.nextCursor()));
                return new ByteArrayInputStream(last.csv().getBytes(UTF_8));
            }
        });
    }
}

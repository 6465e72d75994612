package dev.semel.admin;

import dev.semel.api.http.Reads;
import dev.semel.config.Times;
import dev.semel.config.Values;
import dev.semel.ledger.Books;
import dev.semel.ledger.query.JournalExport;
import dev.semel.ledger.query.JournalTime;
import dev.semel.providers.source.Sources;
import dev.semel.web.Problem;
import dev.semel.web.Query;
import io.micronaut.context.annotation.Requires;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.CompletableFuture;

@Controller(value = "/admin", produces = MediaType.ALL)
@Requires(beans = Operators.class)
final class JournalController {
    private static final Instant END_OF_TIME = Instant.parse("9999-12-31T00:00:00Z");

    private final Operators operators;
    private final Reads reads;
    private final Books books;
    private final Sources sources;

    JournalController(Operators operators, Reads reads, Books books, Sources sources) {
        this.operators = operators;
        this.reads = reads;
        this.books = books;
        this.sources = sources;
    }

    @Get("/journal")
    CompletableFuture<HttpResponse<byte[]>> page(HttpRequest<?> request) {
        operators.of(request);
        Query query = new Query(request, "from", "to", "by", "zone", "source", "cursor");
        JournalExport export = export(query);
        return reads.answer(
                sql -> export.page(sql, books.accounts(), books.clock().instant(), query.get("cursor")));
    }

    @Get("/journal.csv")
    CompletableFuture<HttpResponse<?>> download(HttpRequest<?> request) {
        operators.of(request);
        JournalExport export = export(new Query(request, "from", "to", "by", "zone", "source"));
        return CsvResponses.download(
                reads,
                books,
                "journal.csv",
                (sql, cursor) ->
                        export.page(sql, books.accounts(), books.clock().instant(), cursor));
    }

    private JournalExport export(Query query) {
        ZoneId zone = query.get("zone", Times::zone).orElse(ZoneOffset.UTC);
        Instant now = books.clock().instant();
        Instant from = query.get("from", text -> Times.parse(text, zone, now)).orElse(Instant.EPOCH);
        Instant through =
                query.get("to", text -> Times.through(text, zone, now)).orElse(END_OF_TIME);
        if (through.isBefore(from)) {
            throw Problem.badField("to", "is before from");
        }
        return new JournalExport(
                query.get("source", this::accountOf)
                        .map(List::of)
                        .orElseGet(() -> books.accounts().of(null)),
                from,
                through,
                query.get("by", Values.oneOf(JournalTime.class)).orElse(JournalTime.OCCURRED),
                zone);
    }

    private String accountOf(String source) {
        return sources.named(source)
                .orElseThrow(() -> new IllegalArgumentException("is not in the configuration"))
                .account();
    }
}

package dev.semel.api.http;

import dev.semel.config.Times;
import dev.semel.config.Values;
import dev.semel.core.PaymentState;
import dev.semel.database.Cursor;
import dev.semel.database.Sql;
import dev.semel.ledger.Books;
import dev.semel.ledger.query.JournalTime;
import dev.semel.ledger.query.PaymentQueries;
import dev.semel.ledger.query.PaymentView;
import dev.semel.web.Listing;
import dev.semel.web.Problem;
import dev.semel.web.Query;
import dev.semel.web.Responses;
import dev.semel.web.WorkerPool;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The read routes, for a merchant's accounts or an operator's view of all. */
public final class Reads {
    private static final String[] LIST_PARAMETERS = Stream.concat(
                    Stream.of(PaymentQueries.Filter.values()).map(PaymentQueries.Filter::parameter),
                    Stream.of("state", "cursor", "limit"))
            .toArray(String[]::new);

    private final Books books;
    private final WorkerPool workers;

    public Reads(Books books, WorkerPool workers) {

        this.books = books;
        this.workers = workers;
    }

    public CompletableFuture<HttpResponse<byte[]>> payments(HttpRequest<?> request, @Nullable String merchant) {
        Query query = new Query(request, LIST_PARAMETERS);
        Map<PaymentQueries.Filter, String> filters = new EnumMap<>(PaymentQueries.Filter.class);
        for (PaymentQueries.Filter filter : PaymentQueries.Filter.values()) {
            query.get(filter.parameter(), Function.identity()).ifPresent(value -> filters.put(filter, value));
        }
        PaymentState state =
                query.get("state", Values.oneOf(PaymentState.class)).orElse(null);
        Cursor after = query.get("cursor", Cursor::parse).orElse(null);
        int limit = query.limit();
        return answer(sql -> books.payments().list(sql, books.accounts().of(merchant), filters, state, after, limit));
    }

    public CompletableFuture<HttpResponse<byte[]>> payment(String id, @Nullable String merchant) {
        return answer(sql -> find(sql, id, merchant));
    }

    public CompletableFuture<HttpResponse<byte[]>> history(String id, @Nullable String merchant) {
        return answer(sql -> FullHistory.of(sql, books, find(sql, id, merchant)));
    }

    public CompletableFuture<HttpResponse<byte[]>> balances(HttpRequest<?> request, @Nullable String merchant) {
        Query query = new Query(request, "as_of", "by", "zone");
        ZoneId zone = query.get("zone", Times::zone).orElse(ZoneOffset.UTC);
        Instant through = query.get(
                        "as_of", text -> Times.through(text, zone, books.clock().instant()))
                .orElse(null);
        JournalTime by = query.get("by", Values.oneOf(JournalTime.class)).orElse(JournalTime.OCCURRED);
        return answer(
                sql -> new Listing<>(books.balances().of(sql, books.accounts().of(merchant), through, by)));
    }

    /** Another merchant's payment is as absent as one that never was. */
    private PaymentView find(Sql sql, String id, @Nullable String merchant) {
        return books.payments()
                .find(sql, books.accounts().of(merchant), Query.text("id", id))
                .orElseThrow(() -> new Problem(404, "No such payment"));
    }

    public CompletableFuture<HttpResponse<byte[]>> answer(Function<Sql, Object> query) {
        return workers.answer(() -> Responses.json(books.database().snapshot(query)));
    }
}

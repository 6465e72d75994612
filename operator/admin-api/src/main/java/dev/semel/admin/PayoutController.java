package dev.semel.admin;

import static java.util.stream.Collectors.joining;

import dev.semel.database.Cursor;
import dev.semel.database.Page;
import dev.semel.ledger.Books;
import dev.semel.providers.source.Sources;
import dev.semel.reconciliation.payouts.PayoutQueries;
import dev.semel.reconciliation.payouts.PayoutState;
import dev.semel.reconciliation.payouts.PayoutView;
import dev.semel.reconciliation.payouts.StoredPayout;
import dev.semel.web.Problem;
import dev.semel.web.Query;
import dev.semel.web.WorkerPool;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.QueryValue;
import io.micronaut.http.annotation.RequestBean;
import io.micronaut.scheduling.annotation.ExecuteOn;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The routes that read payouts. */
@OperatorApi
@Controller(value = "/admin/payouts", produces = MediaType.ALL)
@ExecuteOn(WorkerPool.READ)
public record PayoutController(Books books, Sources sources) {
    private static final int MOST_NAMED = 10;

    public record PayoutQuery(
            @QueryValue @Nullable String source,
            @QueryValue @Nullable PayoutState state,
            @QueryValue @Nullable String cursor,

            @QueryValue(defaultValue = "50") @Schema(minimum = "1", maximum = "1000")
            int limit) {}

    public record PayoutLinesQuery(
            @QueryValue @Nullable String source,
            @QueryValue @Nullable String cursor,

            @QueryValue(defaultValue = "1000") @Schema(minimum = "1", maximum = "1000")
            int limit) {}

    /** List payouts, newest first. */
    @Get
    public Page<PayoutView> listPayouts(@RequestBean PayoutQuery query) {
        List<String> within = SourceFilter.accounts(books, sources, query.source());
        Cursor after = Query.parse("cursor", query.cursor(), Cursor::parse).orElse(null);
        return books.snapshot(
                sql -> new PayoutQueries(books.accounts()).list(sql, within, query.state(), after, query.limit()));
    }

    /** Get a payout with a page of its lines, by its ID or its batch. */
    @Get("/{id}")
    public PayoutQueries.PayoutDetail getPayout(String id, @RequestBean PayoutLinesQuery query) {
        List<String> within = SourceFilter.accounts(books, sources, query.source());
        Cursor after = Query.parse("cursor", query.cursor(), Cursor::parse).orElse(null);
        return books.snapshot(sql -> new PayoutQueries(books.accounts())
                .detail(
                        sql,
                        only(books, PayoutQueries.named(sql, within, Query.text("id", id))),
                        after,
                        query.limit()));
    }

    static StoredPayout only(Books books, List<StoredPayout> found) {
        if (found.isEmpty()) {
            throw new Problem(404, "No such payout");
        }
        if (found.size() > 1) {
            throw new Problem(
                    400,
                    found.stream()
                            .limit(MOST_NAMED)
                            .map(payout -> "%s (%s, %s)"
                                    .formatted(
                                            payout.key(),
                                            books.accounts().sourceOf(payout.account()),
                                            payout.currency()))
                            .collect(joining(", ", "Several payouts have that name. Ask for one of ", "")));
        }
        return found.get(0);
    }
}

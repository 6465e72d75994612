package dev.semel.api.http;

import dev.semel.config.Times;
import dev.semel.database.Cursor;
import dev.semel.database.Page;
import dev.semel.database.Sql;
import dev.semel.ledger.Books;
import dev.semel.ledger.query.Balances;
import dev.semel.ledger.query.PaymentView;
import dev.semel.web.Listing;
import dev.semel.web.Problem;
import dev.semel.web.Query;
import io.micronaut.context.annotation.Requires;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.List;

/** The queries that merchants and operators share, each within the accounts that its caller may see. */
@Singleton
@Requires(beans = Merchants.class)
public record Reads(Books books) {
    List<String> accountsOf(String merchant) {
        return books.accounts().of(merchant);
    }

    public Page<PaymentView> payments(PaymentFilter filter, List<String> within) {
        Cursor after = Query.parse("cursor", filter.cursor(), Cursor::parse).orElse(null);
        return books.snapshot(
                sql -> books.payments().list(sql, within, filter.identifiers(), filter.state(), after, filter.limit()));
    }

    public PaymentView payment(String id, List<String> within) {
        return books.snapshot(sql -> find(sql, id, within));
    }

    public FullHistory history(String id, List<String> within) {
        return books.snapshot(sql -> FullHistory.of(sql, books, find(sql, id, within)));
    }

    public Listing<Balances.Balance> balances(BalanceQuery query, List<String> within) {
        Instant through = Query.parse("as_of", query.asOf(), text -> Times.through(text, query.zone(), books.now()))
                .orElse(null);
        return new Listing<>(books.snapshot(sql -> books.balances().of(sql, within, through, query.by())));
    }

    /** Another merchant's payment gets the same 404 as one that does not exist. */
    private PaymentView find(Sql sql, String id, List<String> within) {
        return books.payments()
                .find(sql, within, Query.text("id", id))
                .orElseThrow(() -> new Problem(404, "No such payment"));
    }
}

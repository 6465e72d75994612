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
import org.jspecify.annotations.Nullable;

/** The queries that merchants and operators share. A null merchant stands for all accounts. */
@Singleton
@Requires(beans = Merchants.class)
public record Reads(Books books) {
    public Page<PaymentView> payments(PaymentFilter filter, @Nullable String merchant) {
        Cursor after = Query.parse("cursor", filter.cursor(), Cursor::parse).orElse(null);
        return books.snapshot(sql -> books.payments()
                .list(sql, books.accounts().of(merchant), filter.identifiers(), filter.state(), after, filter.limit()));
    }

    public PaymentView payment(String id, @Nullable String merchant) {
        return books.snapshot(sql -> find(sql, id, merchant));
    }

    public FullHistory history(String id, @Nullable String merchant) {
        return books.snapshot(sql -> FullHistory.of(sql, books, find(sql, id, merchant)));
    }

    public Listing<Balances.Balance> balances(BalanceQuery query, @Nullable String merchant) {
        Instant through = Query.parse("as_of", query.asOf(), text -> Times.through(text, query.zone(), books.now()))
                .orElse(null);
        return new Listing<>(
                books.snapshot(sql -> books.balances().of(sql, books.accounts().of(merchant), through, query.by())));
    }

    /** Another merchant's payment gets the same 404 as one that does not exist. */
    private PaymentView find(Sql sql, String id, @Nullable String merchant) {
        return books.payments()
                .find(sql, books.accounts().of(merchant), Query.text("id", id))
                .orElseThrow(() -> new Problem(404, "No such payment"));
    }
}

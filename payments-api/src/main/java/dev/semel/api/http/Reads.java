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
import org.jspecify.annotations.Nullable;

/** The queries that merchants and operators share, each within the accounts that its caller may see. */
@Singleton
@Requires(beans = Merchants.class)
public record Reads(Books books) {
    List<String> accountsOf(String merchant) {
        return books.accounts().of(merchant);
    }

    public Page<PaymentView> payments(PaymentFilter filter, List<String> within) {
        return books.snapshot(sql -> payments(sql, filter, within, filter.cursor(), filter.limit()));
    }

    /** A page of the filter's payments, whatever cursor and limit the filter has. */
    public Page<PaymentView> payments(
            Sql sql, PaymentFilter filter, List<String> within, @Nullable String cursor, int limit) {
        List<String> accounts = within.stream()
                .filter(account -> filter.source() == null
                        || books.accounts().sourceOf(account).equals(filter.source()))
                .toList();
        if (accounts.isEmpty() && filter.source() != null) {
            throw Problem.badField(
                    "source",
                    "is not one of your sources. Of two that share an account, name the one that payments show");
        }
        Cursor after = Query.parse("cursor", cursor, Cursor::parse).orElse(null);
        return books.payments()
                .list(sql, accounts, filter.identifiers(), filter.state(), filter.range(books.now()), after, limit);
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

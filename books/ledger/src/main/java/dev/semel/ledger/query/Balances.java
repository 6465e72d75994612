package dev.semel.ledger.query;

import static java.util.Objects.requireNonNullElse;

import dev.semel.database.Sql;
import dev.semel.ledger.accounts.Accounts;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sums of the journal: whole days from the daily totals, and the rest of the last day from its entries. */
public record Balances(Accounts accounts) {
    public record Balance(
            String source,
            @Nullable String subAccount,
            String currency,
            BigInteger captured,
            BigInteger refunded,
            BigInteger chargedBack,
            BigInteger net) {}

    private static final Instant END_OF_TIME = Instant.parse("9999-12-31T23:59:59Z");

    /** The balances through a moment, that moment included, or of everything. One that corrections have emptied is left out. */
    public List<Balance> of(Sql sql, List<String> within, @Nullable Instant through, JournalTime by) {
        Instant end = requireNonNullElse(through, END_OF_TIME).truncatedTo(ChronoUnit.MILLIS);
        Instant lastDay = end.truncatedTo(ChronoUnit.DAYS);
        return sql.stream(
                        """
                SELECT account AS source, nullif(sub_account, '') AS sub_account, currency,
                       sum(captured) AS captured, sum(refunded) AS refunded, sum(charged_back) AS charged_back,
                       sum(captured) - sum(refunded) - sum(charged_back) AS net
                FROM (SELECT account, sub_account, currency, captured, refunded, charged_back
                      FROM daily_balances WHERE account = ANY(?) AND %s < ?
                      UNION ALL
                      SELECT account, coalesce(sub_account, ''), currency,
                             CASE movement WHEN 'CAPTURE' THEN signed ELSE 0 END,
                             CASE movement WHEN 'REFUND' THEN signed ELSE 0 END,
                             CASE movement WHEN 'CHARGEBACK' THEN signed ELSE 0 END
                      FROM journal, LATERAL (SELECT CASE WHEN reversal THEN -amount ELSE amount END AS signed) entry
                      WHERE account = ANY(?) AND %s BETWEEN ? AND ?) parts
                GROUP BY account, parts.sub_account, currency
                HAVING sum(captured) <> 0 OR sum(refunded) <> 0 OR sum(charged_back) <> 0
                ORDER BY account, parts.sub_account, currency
                """.formatted(by.dayColumn(), by.column()),
                        Balance.class,
                        within,
                        LocalDate.ofInstant(lastDay, ZoneOffset.UTC),
                        within,
                        lastDay,
                        end)
                .map(this::underSourceName)
                .toList();
    }

    private Balance underSourceName(Balance row) {
        return new Balance(
                accounts.sourceOf(row.source),
                row.subAccount,
                row.currency,
                row.captured,
                row.refunded,
                row.chargedBack,
                row.net);
    }
}

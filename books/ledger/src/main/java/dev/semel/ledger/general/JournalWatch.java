package dev.semel.ledger.general;

import dev.semel.core.LedgerAccount;
import dev.semel.database.Sql;
import java.math.BigInteger;
import java.util.List;
import java.util.function.Supplier;

/** Tells how far some work moves each balance, from the entries that its own transaction adds to the two journals. */
public final class JournalWatch {
    /** A debit is positive. {@code subAccount} is empty for the provider account itself, and {@code month} unless it was asked for. */
    public record BalanceShift(
            String account,
            String subAccount,
            String currency,
            LedgerAccount ledgerAccount,
            String month,
            BigInteger amount) {}

    /** Balances that end where they began are left out. */
    public record Watched<T>(T result, List<BalanceShift> shifts) {}

    private JournalWatch() {}

    public static <T> Watched<T> during(Sql sql, Supplier<T> work) {
        return watch(sql, "''", work);
    }

    /** For each month in UTC apart, so that money which only moves to another month shows. */
    public static <T> Watched<T> byMonth(Sql sql, Supplier<T> work) {
        return watch(sql, "to_char(occurred_at AT TIME ZONE 'UTC', 'YYYY-MM')", work);
    }

    private static <T> Watched<T> watch(Sql sql, String month, Supplier<T> work) {
        sql.update("""
                CREATE TEMPORARY TABLE watched_entries
                    (account text, sub_account text, currency text, debit text, credit text, amount bigint, occurred_at timestamptz) ON COMMIT DROP;
                SET LOCAL semel.watching = 'on'
                """);
        T result = work.get();
        Watched<T> watched = new Watched<>(result, sql.list("""
                SELECT account, sub_account, currency, ledger_account, %s AS month, sum(sign * amount) AS amount
                FROM watched_entries, LATERAL (VALUES (debit, 1), (credit, -1)) side (ledger_account, sign)
                GROUP BY 1, 2, 3, 4, 5 HAVING sum(sign * amount) <> 0 ORDER BY 1, 2, 3, 4, 5
                """.formatted(month), BalanceShift.class));
        sql.update("SET LOCAL semel.watching = 'off'; DROP TABLE watched_entries");
        return watched;
    }
}

package dev.semel.ledger.general;

import dev.semel.core.LedgerAccount;
import dev.semel.database.Sql;
import java.math.BigInteger;
import java.util.List;
import java.util.function.Supplier;

/** Tells how far some work moves each balance, from the entries that its own transaction adds to the two journals. */
public final class JournalWatch {
    /** A debit is positive. {@code subAccount} is empty for the provider account itself. */
    public record BalanceShift(
            String account, String subAccount, String currency, LedgerAccount ledgerAccount, BigInteger amount) {}

    /** Balances that end where they began are left out. */
    public record Watched<T>(T result, long entries, List<BalanceShift> shifts) {}

    private JournalWatch() {}

    public static <T> Watched<T> during(Sql sql, Supplier<T> work) {
        sql.update("""
                CREATE TEMPORARY TABLE watched_entries
                    (account text, sub_account text, currency text, debit text, credit text, amount bigint) ON COMMIT DROP;
                SET LOCAL semel.watching = 'on'
                """);
        T result = work.get();
        Watched<T> watched = new Watched<>(
                result, sql.number("SELECT count(*) FROM watched_entries"), sql.list("""
                SELECT account, sub_account, currency, ledger_account, sum(sign * amount) AS amount
                FROM watched_entries, LATERAL (VALUES (debit, 1), (credit, -1)) side (ledger_account, sign)
                GROUP BY 1, 2, 3, 4 HAVING sum(sign * amount) <> 0 ORDER BY 1, 2, 3, 4
                """, BalanceShift.class));
        sql.update("SET LOCAL semel.watching = 'off'; DROP TABLE watched_entries");
        return watched;
    }
}

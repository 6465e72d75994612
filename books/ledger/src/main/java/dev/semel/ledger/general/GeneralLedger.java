package dev.semel.ledger.general;

import dev.semel.core.LedgerAccount;
import dev.semel.database.Sql;
import dev.semel.ledger.accounts.Accounts;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Sums over both journals: whole days from their daily totals, and the rest from their entries. */
public record GeneralLedger(Accounts accounts) {
    public static final Instant END_OF_TIME = Instant.parse("9999-12-31T00:00:00Z");

    /**
     * The sum of the entries of one kind between two accounts, less their reversals.
     *
     * @param account the provider account
     * @param subAccount empty for the provider account itself
     */
    public record Total(
            String account,
            String subAccount,
            String currency,
            EntryKind kind,
            LedgerAccount debit,
            LedgerAccount credit,
            BigInteger amount) {
        /** What it adds to an account's balance, in which a debit is positive. */
        public BigInteger effectOn(LedgerAccount ledgerAccount) {
            return ledgerAccount == debit ? amount : ledgerAccount == credit ? amount.negate() : BigInteger.ZERO;
        }
    }

    /**
     * The balance of one account of the chart.
     *
     * @param balance in minor units. A debit is positive
     */
    public record AccountBalance(
            String source, @Nullable String subAccount, LedgerAccount account, String currency, BigInteger balance) {}

    /** Summing more entries than this takes a time that a person notices. */
    static final int BUSY = 10_000;

    private record Place(String account, String subAccount, String currency, LedgerAccount ledgerAccount) {}

    private static final String TOTALS = """
            SELECT account, sub_account, currency, kind, debit, credit, sum(amount) AS amount
            FROM (%s) parts WHERE account = ANY(?) GROUP BY 1, 2, 3, 4, 5, 6 HAVING sum(amount) <> 0 ORDER BY 1, 2, 3, 4, 5, 6
            """;

    private static final String DAYS = """
            SELECT account, sub_account, currency, kind, debit, credit, %1$s amount AS amount FROM daily_account_totals WHERE occurred_on < ?
            UNION ALL
            SELECT account, sub_account, currency, kind, debit, credit, %1$s amount FROM daily_balances,
                LATERAL (VALUES ('CAPTURE', 'PROVIDER_CLEARING', 'SALES', captured), ('REFUND', 'REFUNDS', 'PROVIDER_CLEARING', refunded),
                                ('CHARGEBACK', 'CHARGEBACKS', 'PROVIDER_CLEARING', charged_back)) movement (kind, debit, credit, amount)
            WHERE occurred_on < ?
            """;

    private static final String ENTRIES = """
            SELECT account, sub_account, currency, kind, CASE WHEN reversal THEN credit ELSE debit END,
                   CASE WHEN reversal THEN debit ELSE credit END, %s CASE WHEN reversal THEN -amount ELSE amount END
            FROM general_journal WHERE %s
            """;

    /** Of the entries before a moment. Totals that corrections have brought to nothing are left out. */
    public static List<Total> totals(Sql sql, List<String> within, Instant before, EntryDate by) {
        List<Object> arguments = new ArrayList<>();
        return sum(sql, within, partsBefore(sql, before, by, 1, arguments), arguments);
    }

    /** Of the entries that are posted to a month. */
    public static List<Total> totals(Sql sql, List<String> within, PostingPeriod period) {
        List<Object> arguments = new ArrayList<>();
        String parts = partsBefore(sql, period.end(), EntryDate.POSTED, 1, arguments) + " UNION ALL "
                + partsBefore(sql, period.start(), EntryDate.POSTED, -1, arguments);
        return sum(sql, within, parts, arguments);
    }

    /** Of the entries that are posted to a month because their own was closed. */
    public static List<Total> lateTotals(Sql sql, List<String> within, PostingPeriod period) {
        String parts = "SELECT * FROM (%s) late (account, sub_account, currency, kind, debit, credit, amount)"
                .formatted(ENTRIES.formatted("", "postponed_to >= ? AND postponed_to < ?"));
        return sum(sql, within, parts, new ArrayList<>(List.of(period.start(), period.end())));
    }

    /** The balances from the entries before a moment. An account whose movements cancel out is listed with 0. */
    public List<AccountBalance> balances(Sql sql, List<String> within, Instant before, EntryDate by) {
        Map<Place, BigInteger> sums = new TreeMap<>(Comparator.comparing(Place::account)
                .thenComparing(Place::subAccount)
                .thenComparing(Place::currency)
                .thenComparing(Place::ledgerAccount));
        for (Total total : totals(sql, within, before, by)) {
            for (LedgerAccount side : List.of(total.debit(), total.credit())) {
                sums.merge(
                        new Place(total.account(), total.subAccount(), total.currency(), side),
                        total.effectOn(side),
                        BigInteger::add);
            }
        }
        List<AccountBalance> balances = new ArrayList<>();
        sums.forEach((place, sum) -> balances.add(new AccountBalance(
                accounts.sourceOf(place.account),
                place.subAccount.isEmpty() ? null : place.subAccount,
                place.ledgerAccount,
                place.currency,
                sum)));
        return balances;
    }

    private static String partsBefore(Sql sql, Instant before, EntryDate by, int sign, List<Object> arguments) {
        Instant midnight = before.truncatedTo(ChronoUnit.DAYS);
        // On a busy day it can be quicker to take the whole day, less the entries after the moment.
        Instant edge = isBusy(sql, midnight, before) && !isBusy(sql, before, midnight.plus(1, ChronoUnit.DAYS))
                ? midnight.plus(1, ChronoUnit.DAYS)
                : midnight;
        LocalDate day = LocalDate.ofInstant(edge, ZoneOffset.UTC);
        String parts = DAYS.formatted(sign + " *") + " UNION ALL "
                + ENTRIES.formatted(
                        (edge.equals(midnight) ? sign : -sign) + " *", "occurred_at >= ? AND occurred_at < ?");
        arguments.addAll(edge.equals(midnight) ? List.of(day, day, edge, before) : List.of(day, day, before, edge));
        if (by == EntryDate.OCCURRED) {
            return parts;
        }
        arguments.addAll(List.of(before, before));
        return parts + " UNION ALL " + ENTRIES.formatted(-sign + " *", "postponed_to >= ? AND occurred_at < ?");
    }

    private static boolean isBusy(Sql sql, Instant from, Instant before) {
        return from.isBefore(before)
                && sql.exists(
                        "SELECT FROM journal WHERE occurred_at >= ? AND occurred_at < ? ORDER BY occurred_at OFFSET %d LIMIT 1"
                                .formatted(BUSY),
                        from,
                        before);
    }

    private static List<Total> sum(Sql sql, List<String> within, String parts, List<Object> arguments) {
        arguments.add(within);
        return sql.list(TOTALS.formatted(parts), Total.class, arguments.toArray());
    }
}

package dev.semel.reconciliation.store;

import dev.semel.database.Sql;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The times that an account's reports cover, for each of its sub-accounts. */
public final class CoveredPeriods {
    /** Reports less than this apart count as one period, because no daily report fits between them. */
    static final Duration SEAM = Duration.ofDays(1);

    /** From a report's first capture or refund to its last. */
    public record Period(String subAccount, Instant first, Instant last) {}

    private final Map<String, List<Period>> bySubAccount;

    CoveredPeriods(Sql sql, String account, Collection<String> subAccounts) {
        bySubAccount = sql.stream(
                        "SELECT sub_account, first_at AS first, last_at AS last FROM settlement_periods WHERE account = ? AND sub_account = ANY(?)",
                        Period.class,
                        account,
                        subAccounts)
                .collect(Collectors.groupingBy(Period::subAccount));
    }

    boolean cover(String subAccount, Instant time) {
        return bySubAccount.getOrDefault(subAccount, List.of()).stream()
                .anyMatch(period -> !time.isBefore(period.first()) && !time.isAfter(period.last()));
    }

    static void add(Sql sql, String account, Period period) {
        Period merged = sql.one(
                """
                WITH joined AS (DELETE FROM settlement_periods WHERE account = ? AND sub_account = ? AND last_at > ? AND first_at < ?
                                RETURNING first_at, last_at)
                SELECT ? AS sub_account, least(min(first_at), ?) AS first, greatest(max(last_at), ?) AS last FROM joined
                """,
                Period.class,
                account,
                period.subAccount(),
                period.first().minus(SEAM),
                period.last().plus(SEAM),
                period.subAccount(),
                period.first(),
                period.last());
        sql.update(
                "INSERT INTO settlement_periods VALUES (?, ?, ?, ?)",
                account,
                merged.subAccount(),
                merged.first(),
                merged.last());
    }
}

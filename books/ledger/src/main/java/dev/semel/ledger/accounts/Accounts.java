package dev.semel.ledger.accounts;

import static java.util.Objects.requireNonNull;

import dev.semel.common.OperatorException;
import dev.semel.database.Sql;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The provider accounts that the database has pinned. */
public final class Accounts {
    /** An account's payments belong to its merchant, and are shown under the name of its source. */
    public record Account(
            String account,
            String provider,
            String merchant,
            String source,
            @Nullable Instant start) {}

    private volatile Map<String, Account> known = Map.of();

    /** Records new accounts and renamed sources, and refuses to hand an account to another provider or merchant. */
    public void pin(Sql sql, Collection<Account> configured) {
        for (Account account : configured.stream()
                .sorted(Comparator.comparing(Account::account))
                .toList()) {
            int pinned = sql.update(
                    """
                    INSERT INTO accounts AS stored (account, provider, merchant, source, start) VALUES (?, ?, ?, ?, ?::timestamptz)
                    ON CONFLICT (account) DO UPDATE SET source = excluded.source, start = excluded.start,
                        start_is_new = stored.start_is_new OR stored.start IS DISTINCT FROM excluded.start
                    WHERE stored.provider = excluded.provider AND stored.merchant = excluded.merchant
                    """, account.account(), account.provider(), account.merchant(), account.source(), account.start());
            if (pinned == 0) {
                Account stored = requireNonNull(load(sql).get(account.account()));
                throw new OperatorException(
                        """
                        The ledger holds account %s as merchant %s's at %s, and that cannot change. Set source %s back, \
                        or give it an account of its own.""".formatted(stored.account(), stored.merchant(), stored.provider(), account.source()));
            }
        }
        known = load(sql);
    }

    /** The accounts as the database holds them now. */
    public static Accounts stored(Sql sql) {
        Accounts accounts = new Accounts();
        accounts.known = load(sql);
        return accounts;
    }

    /** The accounts whose start was set or changed since the last call. */
    public static List<String> takeNewStarts(Sql sql) {
        return sql.list("UPDATE accounts SET start_is_new = false WHERE start_is_new RETURNING account", String.class);
    }

    /** When Semel began to receive the account's events, if it has payments from before. */
    public Optional<Instant> startOf(String account) {
        return Optional.ofNullable(known.get(account)).map(Account::start);
    }

    public String sourceOf(String account) {
        Account found = known.get(account);
        return found == null ? account : found.source();
    }

    /** Empty for an account that this instance has not heard of. */
    public Optional<String> merchantOf(String account) {
        return Optional.ofNullable(known.get(account)).map(Account::merchant);
    }

    /** The accounts of one merchant, or of all. Those whose source has left the configuration are among them. */
    public List<String> of(@Nullable String merchant) {
        return known.values().stream()
                .filter(account -> merchant == null || account.merchant().equals(merchant))
                .map(Account::account)
                .sorted()
                .toList();
    }

    private static Map<String, Account> load(Sql sql) {
        return sql.stream("SELECT account, provider, merchant, source, start FROM accounts", Account.class)
                .collect(Collectors.toUnmodifiableMap(Account::account, account -> account));
    }
}

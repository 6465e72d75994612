package dev.semel.ledger.general;

import dev.semel.core.LedgerAccount;
import dev.semel.database.Cursor;
import dev.semel.database.Page;
import dev.semel.database.Sql;
import dev.semel.database.Where;
import java.time.Instant;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The entries of both journals behind one figure, newest first.
 *
 * @param subAccount empty for the provider account itself
 * @param ledgerAccount which the entries debit or credit
 * @param from with {@code before}, when they were posted
 */
public record PostedEntries(
        String account,
        String subAccount,
        String currency,
        LedgerAccount ledgerAccount,
        @Nullable EntryKind kind,
        Instant from,
        Instant before) {
    private static final Set<LedgerAccount> OF_PAYMENTS = EnumSet.of(
            LedgerAccount.PROVIDER_CLEARING, LedgerAccount.SALES, LedgerAccount.REFUNDS, LedgerAccount.CHARGEBACKS);
    private static final Set<EntryKind> MOVEMENTS =
            EnumSet.of(EntryKind.CAPTURE, EntryKind.REFUND, EntryKind.CHARGEBACK);

    private static final String PAYMENTS = """
            SELECT payment_id || '_' || version || '_' || line AS id, account, payment_id AS subject, coalesce(sub_account, '') AS sub_account,
                   movement AS kind, reversal, debit, credit, amount, currency, occurred_at, postponed_to FROM journal""";
    private static final String OTHERS = """
            SELECT 'entry_' || id AS id, account, subject, sub_account, kind, reversal, debit, credit, amount, currency, occurred_at, postponed_to
            FROM account_journal""";

    /**
     * One entry.
     *
     * @param subject a payment's ID, or the report's line, payout, bank entry or opening balance that it books
     * @param amount what it adds to the account's balance, in minor units. A debit is positive
     * @param postponedTo where it is posted, if its own month was closed
     */
    public record PostedEntry(
            String id,
            String subject,
            EntryKind kind,
            boolean reversal,
            LedgerAccount otherAccount,
            long amount,
            String currency,
            Instant occurredAt,
            @Nullable Instant postponedTo) {}

    public Page<PostedEntry> page(Sql sql, @Nullable Cursor after, int limit) {
        boolean isInPayments = OF_PAYMENTS.contains(ledgerAccount) && (kind == null || MOVEMENTS.contains(kind));
        // One query for each journal and each of the two dates, so that every one has an index to follow.
        List<PostedEntry> found = (isInPayments ? Stream.of(PAYMENTS, OTHERS) : Stream.of(OTHERS))
                .flatMap(journal -> Stream.of(
                                "postponed_to IS NULL AND occurred_at >= ? AND occurred_at < ?",
                                "postponed_to >= ? AND postponed_to < ?")
                        .flatMap(posted -> read(sql, journal, posted, after, limit)))
                .sorted(Comparator.comparing(PostedEntry::occurredAt)
                        .thenComparing(PostedEntry::id)
                        .reversed())
                .limit(limit + 1L)
                .toList();
        return Page.of(found, limit, last -> new Cursor(last.occurredAt(), last.id()));
    }

    private Stream<PostedEntry> read(Sql sql, String journal, String posted, @Nullable Cursor after, int limit) {
        Where where = new Where()
                .and(posted, from, before)
                .and("account = ? AND sub_account = ? AND currency = ?", account, subAccount, currency)
                .given(ledgerAccount, "(debit = ? OR credit = ?)")
                .given(kind, "kind = ?");
        if (after != null) {
            where.and(
                    "occurred_at <= ? AND (occurred_at, id COLLATE \"C\") < (?, ?)",
                    after.time(),
                    after.time(),
                    after.id());
        }
        return sql.stream(
                """
                SELECT id, subject, kind, reversal, CASE WHEN debit = '%1$s' THEN credit ELSE debit END AS other_account,
                       CASE WHEN debit = '%1$s' THEN amount ELSE -amount END AS amount, currency, occurred_at, postponed_to
                FROM (%2$s) entries %3$s ORDER BY occurred_at DESC, id COLLATE "C" DESC LIMIT %4$d
                """.formatted(ledgerAccount.name(), journal, where, limit + 1), PostedEntry.class, where.arguments());
    }
}

package dev.semel.admin.change;

import static dev.semel.admin.change.Reasons.because;

import dev.semel.common.BadInputException;
import dev.semel.core.LedgerAccount;
import dev.semel.database.Sql;
import dev.semel.reconciliation.bank.BankImport;
import dev.semel.reconciliation.bank.BankQueries;
import dev.semel.reconciliation.bank.entries.StoredEntry;
import dev.semel.reconciliation.bank.matching.BankBooking;
import dev.semel.reconciliation.bank.matching.ManualMatching;
import dev.semel.reconciliation.payouts.PayoutQueries;
import dev.semel.reconciliation.payouts.StoredPayout;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The decisions about what the bank's entries are. {@code payout} is a payout's key, and {@code entry} an entry's ID. */
public final class BankChanges {
    private BankChanges() {}

    public record UndoStatements(String importId, @Nullable String reason)
            implements BookChange<BankImport.BankUndone> {
        @Override
        public String summary() {
            return "Undo the bank import " + importId + because(reason);
        }

        @Override
        public BankImport.BankUndone apply(Sql sql, ChangeTools tools, String operator) {
            lock(sql);
            return new BankImport(tools.books(), tools.closing().periods().zone())
                    .undo(sql, importId, operator, reason);
        }

        @Override
        public List<String> notes(BankImport.BankUndone undone) {
            return List.of(
                    "Entries that are removed: " + undone.removed(),
                    "Payouts that are no longer in the bank: " + undone.unmatched());
        }
    }

    public record MatchPayout(
            String payout,
            String entry,
            @Nullable LedgerAccount differenceTo,
            @Nullable String reason) implements BookChange<String> {
        @Override
        public String summary() {
            return "Match the payout %s with the bank entry %s%s".formatted(payout, entry, because(reason));
        }

        @Override
        public String apply(Sql sql, ChangeTools tools, String operator) {
            lock(sql);
            return new ManualMatching(sql, operator, reason, tools.books().now())
                    .match(findPayout(sql, tools, payout), findEntry(sql, entry), differenceTo);
        }

        @Override
        public List<String> notes(String result) {
            return List.of(result);
        }
    }

    public record UnmatchPayout(
            String payout, @Nullable String entry, @Nullable String reason) implements BookChange<String> {
        @Override
        public String summary() {
            return "Part the payout %s from %s%s"
                    .formatted(payout, entry == null ? "its bank entries" : "the bank entry " + entry, because(reason));
        }

        @Override
        public String apply(Sql sql, ChangeTools tools, String operator) {
            lock(sql);
            return new ManualMatching(sql, operator, reason, tools.books().now())
                    .unmatch(findPayout(sql, tools, payout), entry == null ? null : findEntry(sql, entry));
        }

        @Override
        public List<String> notes(String result) {
            return List.of(result);
        }
    }

    /** It may have to wait for an import. */
    private static void lock(Sql sql) {
        sql.allowLongStatements();
        BankBooking.lock(sql);
    }

    private static StoredPayout findPayout(Sql sql, ChangeTools tools, String key) {
        return PayoutQueries.named(sql, tools.books().accounts().of(null), key).stream()
                .findFirst()
                .orElseThrow(() -> new BadInputException("The payout is gone, because its import was undone"));
    }

    private static StoredEntry findEntry(Sql sql, String id) {
        return BankQueries.entry(sql, id)
                .orElseThrow(() -> new BadInputException("The bank entry is gone, because its import was undone"));
    }
}

package dev.semel.admin.change;

import dev.semel.core.LedgerAccount;
import dev.semel.core.Money;
import dev.semel.database.Sql;
import dev.semel.ledger.cases.Cases;
import dev.semel.ledger.general.OpeningBalances;
import dev.semel.reconciliation.balance.Suspense;
import java.time.Instant;

/** Opening balances, and amounts that leave suspense. */
public final class BalanceChanges {
    private BalanceChanges() {}

    public record SetOpening(OpeningBalances.Key of, long balance, Instant asOf)
            implements BookChange<OpeningBalances.Key> {
        @Override
        public String summary() {
            return "Set the opening balance of %s to %s as of %s"
                    .formatted(name(of), Money.format(balance, of.currency()), asOf);
        }

        @Override
        public OpeningBalances.Key apply(Sql sql, ChangeTools tools, String operator) {
            new OpeningBalances(tools.books()).set(sql, of, balance, asOf, operator);
            return of;
        }
    }

    public record RemoveOpening(OpeningBalances.Key of) implements BookChange<OpeningBalances.Key> {
        @Override
        public String summary() {
            return "Remove the opening balance of " + name(of);
        }

        @Override
        public OpeningBalances.Key apply(Sql sql, ChangeTools tools, String operator) {
            new OpeningBalances(tools.books()).remove(sql, of, operator);
            return of;
        }
    }

    public record AssignAmount(String caseId, LedgerAccount account, String reason)
            implements BookChange<Suspense.Assignment> {
        @Override
        public String summary() {
            return "Assign the amount of %s to %s: %s".formatted(caseId, account, reason);
        }

        @Override
        public Suspense.Assignment apply(Sql sql, ChangeTools tools, String operator) {
            Cases.Case found = tools.books().cases().find(sql, caseId).orElseThrow();
            return new Suspense(sql, found.account())
                    .assign(found, account, operator, reason, tools.books().now());
        }
    }

    private static String name(OpeningBalances.Key key) {
        return "%s in %s at %s"
                .formatted(key.ledgerAccount(), key.currency(), (key.account() + " " + key.subAccount()).strip());
    }
}

package dev.semel.admin.change;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.semel.common.BadInputException;
import dev.semel.core.Money;
import dev.semel.database.Sql;
import dev.semel.database.jobs.RunningJob;
import dev.semel.reconciliation.closing.BalanceKey;
import dev.semel.reconciliation.closing.ConfirmedBalances;
import dev.semel.reconciliation.closing.MonthStatement;
import dev.semel.reconciliation.closing.TieItem;
import java.time.Instant;
import java.time.YearMonth;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a person says about a month, which is written as 2026-03. */
public final class MonthChanges {
    private MonthChanges() {}

    /** A null balance takes the earlier one back. */
    public record ConfirmBalance(
            String month,
            String account,
            BalanceKey key,
            @Nullable Long balance) implements BookChange<List<ConfirmedBalances.ConfirmedBalance>> {
        @Override
        public String summary() {
            String holder = (account + " " + key.subAccount()).strip();
            return balance == null
                    ? "Take back the %s balance that was confirmed for %s at the end of %s"
                            .formatted(key.currency(), holder, month)
                    : "Confirm that %s held %s %s at the end of %s"
                            .formatted(
                                    holder,
                                    key.currency(),
                                    Money.format(balance, Money.currency(key.currency())),
                                    month);
        }

        @Override
        public List<ConfirmedBalances.ConfirmedBalance> apply(Sql sql, ChangeTools tools, String operator) {
            ConfirmedBalances balances =
                    new ConfirmedBalances(sql, tools.closing().periods().of(sql, YearMonth.parse(month)));
            if (balance == null) {
                balances.remove(account, key, operator);
            } else {
                balances.set(account, key, balance, operator, tools.books().now());
            }
            return balances.list();
        }
    }

    public record ReopenMonth(String month, String reason) implements BookChange<String> {
        @Override
        public String summary() {
            return "Reopen %s: %s".formatted(month, reason);
        }

        @Override
        public String apply(Sql sql, ChangeTools tools, String operator) {
            // Which closing is undone is part of the effect, since the month may be closed anew while this waits.
            Optional<Instant> closedAt =
                    sql.first("SELECT closed_at FROM closed_months WHERE month = ?", Instant.class, month);
            tools.closing().periods().reopen(sql, YearMonth.parse(month), operator, reason);
            return "%s, closed at %s, takes entries again".formatted(month, closedAt.orElseThrow());
        }

        @Override
        public List<String> notes(String result) {
            return List.of(result);
        }
    }

    /** Closes a month by accepting its differences, which are the effect. A month that ties closes on nobody's word. */
    public record CloseMonth(String month, String reason) implements Change {
        @Override
        public String summary() {
            return "Close %s, and accept what does not tie: %s".formatted(month, reason);
        }

        @Override
        public Effect preview(ChangeTools tools, String operator, RunningJob job) {
            MonthStatement statement = tools.closing().statement(YearMonth.parse(month), null, tools.backlog());
            if (statement.closed() != null) {
                throw new BadInputException(month + " is closed already");
            }
            if (tools.books().now().isBefore(statement.endsAt())) {
                throw new BadInputException(month + " has not ended yet");
            }
            return accepted(statement);
        }

        @Override
        public void makeIfAsShown(
                Effect shown, ChangeTools tools, String operator, RunningJob job, Completion completion) {
            MonthStatement statement = tools.closing()
                    .closeIf(
                            now -> accepted(now).equals(shown),
                            YearMonth.parse(month),
                            operator,
                            reason,
                            tools.backlog())
                    .statement();
            MonthStatement.MonthClosure closure = statement.closed();
            if (closure == null) {
                Change.requireSame(shown, accepted(statement));
            }
            // Closing commits by itself, so after a crash this finds its own work done.
            if (closure == null || !closure.closedBy().equals(operator) || !reason.equals(closure.reason())) {
                throw new BadInputException(month + " has been closed meanwhile, so nothing was done");
            }
            tools.books().run(sql -> completion.record(sql, closure, null));
        }

        private static Effect accepted(MonthStatement statement) {
            return new Effect(
                    statement.differences().stream()
                            .filter(item -> item.amount() != null && item.currency() != null)
                            .map(item -> new Effect.Moved(
                                    requireNonNullElse(item.source(), "bank"),
                                    item.subAccount(),
                                    "left as " + item.kind(),
                                    requireNonNull(item.currency()),
                                    requireNonNull(item.amount())))
                            .toList(),
                    statement.differences().stream().map(TieItem::summary).toList());
        }
    }
}

package dev.semel.reconciliation.closing;

import dev.semel.common.Json;
import dev.semel.database.Sql;
import dev.semel.ledger.Books;
import dev.semel.ledger.accounts.Accounts;
import dev.semel.ledger.general.OpeningBalances;
import dev.semel.ledger.general.Periods;
import dev.semel.ledger.general.PostingPeriod;
import dev.semel.reconciliation.balance.LineBooking;
import dev.semel.reconciliation.closing.MonthStatement.LateEntry;
import dev.semel.reconciliation.closing.MonthStatement.MonthClosure;
import dev.semel.reconciliation.closing.MonthStatement.ProviderMonth;
import dev.semel.reconciliation.report.SourceReports;
import java.time.Instant;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jdbi.v3.core.mapper.Nested;
import org.jspecify.annotations.Nullable;

/**
 * Draws up a month's statement, and closes and reopens months. A closed month's statement is the one that was stored
 * with it. Its methods take a {@code backlog}, which waits for the events in Kafka and says in words which remain.
 */
public record Closing(Books books, Periods periods, SourceReports reports) {
    /**
     * What came of closing a month. If it did not close, the statement's differences say why.
     *
     * @param alreadyClosed whether it was closed before this call, which then changed nothing
     */
    public record ClosingResult(boolean closed, boolean alreadyClosed, MonthStatement statement) {}

    /**
     * A month that was closed by name, together with all open months before it.
     *
     * @param ties if not, the reason accepted its differences
     */
    public record ListedMonth(
            String month,
            String timeZone,
            Instant closedAt,
            String closedBy,
            @Nullable String reason,
            boolean ties) {}

    /**
     * The closed months, newest first.
     *
     * @param firstOpen the month that takes late entries, or null if none is closed
     */
    public record ClosedMonths(
            List<ListedMonth> data, @Nullable String firstOpen) {}

    private record Stored(@Nested MonthClosure closure, String review) {}

    /** Of one source or, for null, of all. */
    public MonthStatement statement(YearMonth month, @Nullable String source, Supplier<List<String>> backlog) {
        MonthStatement all = books.snapshot(sql -> stored(sql, month)).orElseGet(() -> {
            List<String> waiting = catchUp(backlog);
            return books.snapshot(sql ->
                    stored(sql, month).orElseGet(() -> draw(sql, periods.of(sql, month), waiting)));
        });
        return source == null ? all : all.of(source);
    }

    /**
     * A month's figures, which come from daily totals and so are there at once. An open month is not compared with the
     * providers and the bank here, and so does not tie.
     */
    public MonthStatement figures(YearMonth month) {
        return books.snapshot(sql -> stored(sql, month).orElseGet(() -> {
            Draft draft = new Draft(periods.of(sql, month));
            scopes(sql, draft.period).forEach(scope -> draft.add(new MonthFigures(scope), Map.of()));
            return draft.statement(false);
        }));
    }

    /** Closes a month that ties or, given a reason, one that does not. */
    public ClosingResult close(
            YearMonth month, String operator, @Nullable String reason, Supplier<List<String>> backlog) {
        return closeIf(statement -> statement.ties() || reason != null, month, operator, reason, backlog);
    }

    /** Closes a month if its statement, as it stands at that moment, is one that the caller accepts. */
    public ClosingResult closeIf(
            Predicate<MonthStatement> accepts,
            YearMonth month,
            String operator,
            @Nullable String reason,
            Supplier<List<String>> backlog) {
        Optional<MonthStatement> before = books.snapshot(sql -> stored(sql, month));
        if (before.isPresent()) {
            return new ClosingResult(true, true, before.get());
        }
        List<String> waiting = catchUp(backlog);
        MonthStatement reviewed =
                periods.close(books, month, operator, reason, (sql, period) -> draw(sql, period, waiting), accepts);
        MonthStatement now = books.snapshot(sql -> stored(sql, month)).orElse(reviewed);
        return new ClosingResult(now.closed() != null, false, now);
    }

    public ClosedMonths months() {
        List<ListedMonth> months = books.snapshot(sql -> sql.list("""
                SELECT month, zone AS time_zone, closed_at, closed_by, reason, (review::json ->> 'ties')::boolean AS ties
                FROM closed_months ORDER BY month DESC
                """, ListedMonth.class));
        return new ClosedMonths(
                months,
                months.isEmpty()
                        ? null
                        : YearMonth.parse(months.get(0).month()).plusMonths(1).toString());
    }

    /** Does now what the background work would do within seconds. */
    private List<String> catchUp(Supplier<List<String>> backlog) {
        List<String> waiting = backlog.get();
        LineBooking.catchUpAll(books);
        new OpeningBalances(books).adjustAll();
        return waiting;
    }

    private Optional<MonthStatement> stored(Sql sql, YearMonth month) {
        return sql.first(
                        "SELECT month, closed_at, closed_by, reason, review FROM closed_months WHERE month >= ? ORDER BY month LIMIT 1",
                        Stored.class,
                        month.toString())
                .map(stored -> {
                    MonthStatement named = Json.read(stored.review, MonthStatement.class);
                    MonthStatement own = named.month().equals(month.toString())
                            ? named
                            : closedWith(sql, periods.of(sql, month), named);
                    return own.closedBy(stored.closure);
                });
    }

    /** A statement judges all time before its month's end, so the later month's verdict holds for this one too. */
    private MonthStatement closedWith(Sql sql, PostingPeriod period, MonthStatement later) {
        Draft draft = new Draft(period);
        if (!later.ties()) {
            draft.items.add(TieItem.of(
                    TieKind.CLOSED_WITH_LATER_MONTH,
                    null,
                    1,
                    "It was closed together with %s, which did not tie".formatted(later.month())));
        }
        scopes(sql, period).forEach(scope -> draft.add(new MonthFigures(scope), Map.of()));
        return draft.statement(true);
    }

    private MonthStatement draw(Sql sql, PostingPeriod period, List<String> waiting) {
        sql.update("SET LOCAL work_mem = '64MB'");
        Draft draft = new Draft(period);
        if (books.now().isBefore(period.end())) {
            draft.items.add(TieItem.of(TieKind.MONTH_NOT_ENDED, null, 1, TieKind.MONTH_NOT_ENDED.summary()));
        }
        waiting.forEach(summary -> draft.items.add(TieItem.of(TieKind.EVENTS_NOT_BOOKED, null, 1, summary)));
        draft.items.addAll(UnfinishedWork.jobs(sql));
        draft.items.addAll(BankTie.ofStatements(sql, period));
        for (TieScope scope : scopes(sql, period)) {
            ProviderTie provider = new ProviderTie(scope);
            draft.add(new MonthFigures(scope), provider.held());
            draft.items.addAll(provider.items());
            draft.items.addAll(ConfirmedBalances.differences(scope, provider.held()));
            for (YearMonth month : new ConfirmedBalances(sql, period).earlierOpenMonths(scope.account())) {
                TieScope earlier = scope.in(periods.of(sql, month));
                draft.items.addAll(ConfirmedBalances.differences(earlier, new ProviderTie(earlier).held()));
            }
            draft.items.addAll(BankTie.items(scope));
            draft.items.addAll(UnfinishedWork.of(scope));
        }
        return draft.statement(true);
    }

    /** From the database, since another instance may have added an account that this one has not heard of. */
    private List<TieScope> scopes(Sql sql, PostingPeriod period) {
        Accounts accounts = Accounts.stored(sql);
        return accounts.of(null).stream()
                .map(account -> new TieScope(
                        sql, account, accounts.sourceOf(account), period, reports.grace(account), books.now()))
                .sorted(Comparator.comparing(TieScope::source))
                .toList();
    }

    private static final class Draft {
        private final PostingPeriod period;
        private final List<ProviderMonth> rows = new ArrayList<>();
        private final List<TieItem> items = new ArrayList<>();
        private final List<LateEntry> late = new ArrayList<>();

        Draft(PostingPeriod period) {
            this.period = period;
        }

        void add(MonthFigures figures, Map<BalanceKey, ProviderTie.HeldBalance> held) {
            rows.addAll(figures.rows(held));
            late.addAll(figures.lateEntries());
        }

        MonthStatement statement(boolean isCompared) {
            List<TieItem> differences =
                    items.stream().filter(item -> !item.kind().isTiming()).toList();
            return new MonthStatement(
                    period.month().toString(),
                    period.zone().getId(),
                    period.start(),
                    period.end(),
                    null,
                    isCompared && differences.isEmpty(),
                    rows,
                    differences,
                    items.stream().filter(item -> item.kind().isTiming()).toList(),
                    late);
        }
    }
}

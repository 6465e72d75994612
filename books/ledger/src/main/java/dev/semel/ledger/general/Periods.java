package dev.semel.ledger.general;

import dev.semel.common.BadInputException;
import dev.semel.common.Json;
import dev.semel.common.OperatorException;
import dev.semel.common.Threads;
import dev.semel.database.Sql;
import dev.semel.database.audit.Audit;
import dev.semel.ledger.Books;
import java.time.Duration;
import java.time.Instant;
import java.time.YearMonth;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The books' months. Closing one closes all before it. Triggers on both journals then post whatever is dated earlier to
 * the first open month, so no writer needs to know of periods.
 *
 * @param zone of the open months. A closed one keeps the zone that it was closed in
 */
public record Periods(ZoneId zone) {
    private static final int ATTEMPTS = 20;
    private static final Duration BETWEEN_ATTEMPTS = Duration.ofMillis(250);

    private record Reviewed<T>(PostingPeriod period, List<GeneralLedger.Total> totals, T review) {}

    public PostingPeriod of(Sql sql, YearMonth month) {
        Optional<ZoneId> closedIn = zoneOfClosing(sql, month);
        ZoneId own = closedIn.orElse(zone);
        YearMonth previous = month.minusMonths(1);
        return new PostingPeriod(
                month,
                own,
                end(previous, zoneOfClosing(sql, previous).orElse(zone)),
                end(month, own),
                closedIn.isPresent());
    }

    /**
     * Reviews a month that has ended, and closes it if the review allows. Booking goes on during the review, which is
     * repeated if the month's totals have moved since.
     *
     * @param review reads from one snapshot. Its result is stored with the month, and returned whether it closes or not
     */
    public <T> T close(
            Books books,
            YearMonth month,
            String operator,
            @Nullable String reason,
            BiFunction<Sql, PostingPeriod, T> review,
            Predicate<T> mayClose) {
        for (int attempt = 1; attempt <= ATTEMPTS; attempt++) {
            new OpeningBalances(books).adjustAll();
            Reviewed<T> reviewed = books.snapshot(sql -> {
                PostingPeriod period = requireClosable(of(sql, month), books.now());
                return new Reviewed<>(period, totals(sql, period), review.apply(sql, period));
            });
            if (!mayClose.test(reviewed.review())
                    || books.transaction(sql -> closeIfUnchanged(sql, reviewed, operator, reason, books.now()))) {
                return reviewed.review();
            }
            Threads.sleep(BETWEEN_ATTEMPTS);
        }
        throw new OperatorException(
                "%s is not closed, because entries are being booked all the while. Close it when the import or replay has ended"
                        .formatted(month));
    }

    /** Entries that were posted to a later month meanwhile stay there. */
    public void reopen(Sql sql, YearMonth month, String operator, String reason) {
        sql.update("LOCK TABLE closed_months IN EXCLUSIVE MODE");
        List<String> from = sql.list(
                "SELECT month FROM closed_months WHERE month >= ? ORDER BY month DESC", String.class, month.toString());
        if (from.isEmpty()) {
            throw new BadInputException(month + " is not closed");
        }
        if (!from.get(0).equals(month.toString())) {
            throw new BadInputException(
                    "%s is closed too, and its balances include %s. Reopen it first".formatted(from.get(0), month));
        }
        sql.update("DELETE FROM closed_months WHERE month = ?", month.toString());
        Audit.record(sql, operator, "reopen month", Map.of("month", month.toString(), "reason", reason));
    }

    private boolean closeIfUnchanged(
            Sql sql, Reviewed<?> reviewed, String operator, @Nullable String reason, Instant now) {
        PostingPeriod period = reviewed.period();
        sql.update("LOCK TABLE closed_months IN EXCLUSIVE MODE");
        if (!sql.exists("SELECT WHERE pause_journals()")
                || !of(sql, period.month()).equals(period)
                || !totals(sql, period).equals(reviewed.totals())) {
            return false;
        }
        String month = period.month().toString();
        sql.update(
                "INSERT INTO closed_months VALUES (?, ?, ?, ?::timestamptz(3), ?, ?, ?, ?)",
                month,
                period.zone().getId(),
                period.end(),
                now,
                operator,
                reason,
                Json.text(reviewed.review()),
                Json.text(reviewed.totals()));
        Audit.record(
                sql, operator, "close month", Map.of("month", month, "reason", Objects.requireNonNullElse(reason, "")));
        return true;
    }

    private static PostingPeriod requireClosable(PostingPeriod period, Instant now) {
        if (period.closed()) {
            throw new BadInputException(period.month() + " is closed already");
        }
        if (now.isBefore(period.end())) {
            throw new BadInputException("%s has not ended yet in %s".formatted(period.month(), period.zone()));
        }
        return period;
    }

    private static List<GeneralLedger.Total> totals(Sql sql, PostingPeriod period) {
        return GeneralLedger.totals(
                sql, sql.list("SELECT account FROM accounts", String.class), period.end(), EntryDate.POSTED);
    }

    private static Optional<ZoneId> zoneOfClosing(Sql sql, YearMonth month) {
        return sql.first(
                        "SELECT zone FROM closed_months WHERE month >= ? ORDER BY month LIMIT 1",
                        String.class,
                        month.toString())
                .map(ZoneId::of);
    }

    private static Instant end(YearMonth month, ZoneId zone) {
        return month.plusMonths(1).atDay(1).atStartOfDay(zone).toInstant();
    }
}

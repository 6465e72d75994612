package dev.semel.ledger.general;

import static dev.semel.core.LedgerAccount.FEES;
import static dev.semel.core.LedgerAccount.PROVIDER_CLEARING;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.semel.common.BadInputException;
import dev.semel.core.Fact;
import dev.semel.core.Money;
import dev.semel.core.Subject;
import dev.semel.database.Database;
import dev.semel.database.Sql;
import dev.semel.ledger.Books;
import dev.semel.ledger.accounts.Accounts;
import dev.semel.ledger.booking.RepeatPolicy;
import dev.semel.ledger.events.Cause;
import dev.semel.ledger.events.Evidence;
import dev.semel.ledger.events.ProviderKey;
import dev.semel.ledger.query.JournalTime;
import dev.semel.testing.TestDatabase;
import java.time.Clock;
import java.time.Instant;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Currency;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Entries without a payment, closed months and opening balances, on a real database. */
class GeneralLedgerTest {
    private static final List<String> SHOP = List.of("shop");
    private static final Currency EUR = Currency.getInstance("EUR");
    private static final YearMonth MARCH = YearMonth.of(2026, 3);
    private static final YearMonth APRIL = YearMonth.of(2026, 4);
    private static final Periods UTC = new Periods(ZoneOffset.UTC);
    private static final Executor OWN_THREAD = work -> new Thread(work).start();

    private final Books books = new Books(
            new Database(TestDatabase.migrated(), "test", 4),
            new Accounts(),
            Clock.fixed(Instant.parse("2026-06-15T00:00:00Z"), ZoneOffset.UTC));

    @BeforeEach
    void pin() {
        books.run(sql -> books.accounts().pin(sql, List.of(new Accounts.Account("shop", "stripe", "m", "shop", null))));
    }

    @AfterEach
    void closeBooks() {
        books.close();
    }

    @Test
    void aSubjectIsBookedOnceCorrectedAndTakenBack() {
        assertThat(fee("line", 100, "2026-03-10T00:00:00Z")).isEqualTo(1);
        assertThat(fee("line", 100, "2026-03-10T00:00:00Z")).isZero();
        assertThat(balances()).isEqualTo("PROVIDER_CLEARING -100, FEES 100");

        fee("line", 70, "2026-04-10T00:00:00Z");
        assertThat(month(UTC, MARCH)).isEmpty();
        assertThat(month(UTC, APRIL)).isEqualTo("FEE 70");

        books.run(sql -> new AccountJournal(sql, "shop").book(List.of("line"), List.of(), books.now()));
        assertThat(balances()).isEmpty();
    }

    @Test
    void whatIsDatedInOrBeforeAClosedMonthIsPostedToTheFirstOpenOne() {
        capture("pi_1", 5_000, "2026-03-10T00:00:00Z");
        fee("line", 100, "2026-03-10T00:00:00Z");
        close(UTC, MARCH);

        capture("pi_late", 700, "2026-03-31T23:59:59.999Z");
        capture("pi_older", 30, "2026-01-05T00:00:00Z");
        fee("line", 60, "2026-03-10T00:00:00Z");
        capture("pi_may", 1, "2026-05-01T00:00:00Z");

        assertThat(month(UTC, MARCH)).isEqualTo("CAPTURE 5000, FEE 100");
        assertThat(month(UTC, APRIL)).isEqualTo("CAPTURE 730, FEE -40");
        Instant april = Instant.parse("2026-04-01T00:00:00Z");
        assertThat(balances(april, EntryDate.POSTED)).isEqualTo("PROVIDER_CLEARING 4900, SALES -5000, FEES 100");
        assertThat(balances(april, EntryDate.OCCURRED)).isEqualTo("PROVIDER_CLEARING 5670, SALES -5730, FEES 60");
        assertThat(books.snapshot(sql -> books.balances().of(sql, SHOP, april.minusMillis(1), JournalTime.OCCURRED))
                        .get(0)
                        .net())
                .isEqualTo(5_730);
    }

    @Test
    void aReopenedMonthTakesNewEntriesAndLeavesThePostponedOnes() {
        close(UTC, MARCH);
        capture("pi_1", 700, "2026-03-10T00:00:00Z");
        close(UTC, APRIL);
        assertThatThrownBy(() -> reopen(MARCH)).hasMessageContaining("2026-04 is closed too");

        reopen(APRIL);
        reopen(MARCH);
        capture("pi_2", 20, "2026-03-10T00:00:00Z");

        assertThat(month(UTC, MARCH)).isEqualTo("CAPTURE 20");
        assertThat(month(UTC, APRIL)).isEqualTo("CAPTURE 700");
        assertThatThrownBy(() -> reopen(MARCH)).hasMessage("2026-03 is not closed");
    }

    @Test
    void aClosedMonthKeepsItsZoneAndNoMomentFallsBetweenMonths() {
        Periods paris = new Periods(ZoneId.of("Europe/Paris"));
        capture("pi_1", 1, "2026-03-31T21:59:59Z");
        capture("pi_2", 20, "2026-03-31T22:00:00Z");
        close(paris, MARCH);
        capture("pi_3", 300, "2026-04-30T23:00:00Z");

        assertThat(month(UTC, MARCH)).isEqualTo("CAPTURE 1");
        assertThat(month(UTC, APRIL)).isEqualTo("CAPTURE 320");
        assertThat(month(paris, APRIL)).isEqualTo("CAPTURE 20");
    }

    @Test
    void onlyAnOpenMonthThatHasEndedAndPassesItsReviewCloses() {
        assertThatThrownBy(() -> close(UTC, YearMonth.of(2026, 6))).hasMessageContaining("has not ended yet");
        UTC.close(books, MARCH, "oncall", null, (sql, period) -> "does not tie", review -> false);
        assertThat(books.snapshot(sql -> UTC.of(sql, MARCH)).closed()).isFalse();

        close(UTC, APRIL);
        assertThatThrownBy(() -> close(UTC, MARCH)).hasMessage("2026-03 is closed already");
    }

    @Test
    void anEntryThatIsUncommittedDuringTheReviewIsReviewedBeforeTheMonthCloses() throws Exception {
        CountDownLatch written = new CountDownLatch(1);
        CompletableFuture<Boolean> reviewed = new CompletableFuture<>();
        CompletableFuture<Void> writer = CompletableFuture.runAsync(
                () -> books.run(sql -> {
                    capture(sql, "pi_1", 700, "2026-03-10T00:00:00Z");
                    written.countDown();
                    assertThat(reviewed.join()).isTrue();
                }),
                OWN_THREAD);
        written.await();

        AtomicInteger reviews = new AtomicInteger();
        String closedWith = UTC.close(
                books,
                MARCH,
                "oncall",
                null,
                (sql, period) -> {
                    String totals = describe(GeneralLedger.totals(sql, SHOP, period));
                    // The first attempt to close meets the writer's lock, and the second its commit.
                    if (reviews.incrementAndGet() == 2) {
                        reviewed.complete(true);
                    }
                    return totals;
                },
                review -> true);
        writer.get();

        assertThat(closedWith).isEqualTo("CAPTURE 700").isEqualTo(month(UTC, MARCH));
    }

    @Test
    void anOpeningBalanceHoldsWhateverIsBookedBeforeItsMoment() {
        OpeningBalances openings = new OpeningBalances(books);
        OpeningBalances.Key clearing = new OpeningBalances.Key("shop", "", PROVIDER_CLEARING, EUR);
        Instant asOf = Instant.parse("2026-02-28T22:59:59.999Z");
        capture("pi_old", 400, "2026-02-28T22:59:59.999Z");
        capture("pi_new", 50, "2026-02-28T23:00:00Z");

        books.run(sql -> openings.set(sql, clearing, 1_000, asOf, "oncall"));
        assertThat(balances()).isEqualTo("PROVIDER_CLEARING 1050, SALES -450, OPENING -600");

        capture("pi_older", 900, "2026-01-01T00:00:00Z");
        openings.adjustAll();
        assertThat(balances()).isEqualTo("PROVIDER_CLEARING 1050, SALES -1350, OPENING 300");

        books.run(sql -> openings.set(sql, clearing, -20, asOf.plusSeconds(60), "oncall"));
        assertThat(balances()).isEqualTo("PROVIDER_CLEARING -20, SALES -1350, OPENING 1370");

        books.run(sql -> openings.remove(sql, clearing, "oncall"));
        assertThat(balances()).isEqualTo("PROVIDER_CLEARING 1350, SALES -1350");
        assertThatThrownBy(() -> books.run(
                        sql -> openings.set(sql, clearing, 1, books.now().plusSeconds(1), "oncall")))
                .isInstanceOf(BadInputException.class);
    }

    private void close(Periods periods, YearMonth month) {
        periods.close(books, month, "oncall", null, (sql, period) -> "ties", review -> true);
    }

    private void reopen(YearMonth month) {
        books.run(sql -> UTC.reopen(sql, month, "oncall", "An invoice was missing"));
    }

    @Test
    void balanceLateOnABusyDayLeavesOutExactlyWhatCameAfter() {
        books.run(sql -> sql.update("""
                INSERT INTO journal SELECT 'pay_' || n, 1, 1, 'shop', NULL, 'CAPTURE', false, 'PROVIDER_CLEARING', 'SALES', 1, 'EUR', 'WEBHOOK', 'e',
                       '2026-03-10T08:00:00Z', now() FROM generate_series(0, ?) n""", GeneralLedger.BUSY));
        capture("pi_before", 20_000, "2026-03-10T14:59:59.999Z");
        capture("pi_at", 300_000, "2026-03-10T15:00:00Z");
        capture("pi_next_day", 4_000_000, "2026-03-11T00:00:00Z");
        fee("before", 5, "2026-03-10T01:00:00Z");
        fee("after", 60, "2026-03-10T23:59:59Z");

        assertThat(balances(Instant.parse("2026-03-10T15:00:00Z"), EntryDate.POSTED))
                .isEqualTo("PROVIDER_CLEARING 29996, SALES -30001, FEES 5");
    }

    private int fee(String subject, long amount, String at) {
        AccountEntry entry =
                new AccountEntry(subject, "", EntryKind.FEE, FEES, PROVIDER_CLEARING, amount, EUR, Instant.parse(at));
        return books.transaction(
                sql -> new AccountJournal(sql, "shop").book(List.of(subject), List.of(entry), books.now()));
    }

    private void capture(String payment, long amount, String at) {
        books.run(sql -> capture(sql, payment, amount, at));
    }

    private void capture(Sql sql, String payment, long amount, String at) {
        Evidence evidence = Evidence.of(
                new ProviderKey("shop", UUID.randomUUID().toString()),
                "test",
                Cause.WEBHOOK,
                books.now(),
                new Subject(payment, Subject.Link.NAMED, List.of()),
                List.of(new Fact.Capture(payment, new Money(amount, EUR), Fact.Outcome.SUCCEEDED, Instant.parse(at))));
        books.ledger().book(sql, RepeatPolicy.FIRST_WINS, List.of(evidence));
    }

    private String month(Periods periods, YearMonth month) {
        return describe(books.snapshot(sql -> GeneralLedger.totals(sql, SHOP, periods.of(sql, month))));
    }

    private static String describe(List<GeneralLedger.Total> totals) {
        return totals.stream().map(total -> total.kind() + " " + total.amount()).collect(joining(", "));
    }

    private String balances() {
        return balances(GeneralLedger.END_OF_TIME, EntryDate.POSTED);
    }

    private String balances(Instant before, EntryDate by) {
        return books.snapshot(sql -> new GeneralLedger(books.accounts()).balances(sql, SHOP, before, by)).stream()
                .map(row -> row.account() + " " + row.balance())
                .collect(joining(", "));
    }
}

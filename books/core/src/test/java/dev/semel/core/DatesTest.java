package dev.semel.core;

import static dev.semel.core.Given.eur;
import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.core.Fact.Basis;
import dev.semel.core.Fact.Funds;
import dev.semel.core.Fact.Outcome;
import dev.semel.core.Fact.Stage;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Which date each kind of evidence gives to the money. */
class DatesTest {
    private static final Instant START = Instant.parse("2026-09-01T12:00:00Z");

    @Test
    void runningTotalsMakeAStaircase() {
        assertThat(journal(
                        captured(3000, Basis.STATED, 1),
                        captured(7000, Basis.STATED, 40),
                        refunded(500, 41),
                        refunded(2000, 70)))
                .containsExactly("CAPTURE 3000 on 1", "CAPTURE 4000 on 40", "REFUND 500 on 41", "REFUND 1500 on 70");
    }

    @Test
    void restatedTotalDatesOnlyWhatNothingElseDoes() {
        assertThat(journal(captured(7000, Basis.RESTATED, 1))).containsExactly("CAPTURE 7000 on 1");
        assertThat(journal(captured(7000, Basis.RESTATED, 1), captured(7000, Basis.STATED, 5)))
                .containsExactly("CAPTURE 7000 on 5");
    }

    @Test
    void acceptedTotalThatHoldsALaterCaptureLeavesItOnItsOwnDate() {
        Fact later = new Fact.Capture("c", eur(6000), Outcome.SUCCEEDED, day(40));

        assertThat(journal(captured(10_000, Basis.INDIRECT, 1), later))
                .containsExactly("CAPTURE 4000 on 1", "CAPTURE 6000 on 40");
    }

    @Test
    void pendingRefundIsDatedByItsSuccessThoughATotalHeldItBefore() {
        assertThat(journal(refund(500, Outcome.PENDING, 1, 1), refunded(500, 1), refund(500, Outcome.SUCCEEDED, 1, 4)))
                .containsExactly("REFUND 500 on 4");
        assertThat(journal(refund(500, Outcome.PENDING, 1, 1), refunded(500, 1), refund(500, Outcome.UNDONE, 1, 4)))
                .isEmpty();
    }

    @Test
    void refundThatOnlyATotalShowedPaidGoesBackWhenItFails() {
        assertThat(journal(refunded(500, 1), refund(500, Outcome.UNDONE, 1, 40)))
                .containsExactly("REFUND 500 on 1", "REFUND -500 on 40");
    }

    @Test
    void assumedCaptureFailsOnItsOwnDateAndIsUndoneWithoutTraceByACancellation() {
        Fact assumed = captured(9000, Basis.ASSUMED, 1);
        Fact authorized = new Fact.Progress(Stage.AUTHORIZED, day(1));

        assertThat(journal(assumed, authorized, new Fact.Capture("c", eur(9000), Outcome.UNDONE, day(3))))
                .containsExactly("CAPTURE 9000 on 1", "CAPTURE -9000 on 3");
        assertThat(journal(assumed, authorized, new Fact.Progress(Stage.CANCELED, day(3))))
                .isEmpty();
        assertThat(journal(assumed, authorized, new Fact.Capture("c", eur(6000), Outcome.SUCCEEDED, day(3))))
                .containsExactly("CAPTURE 6000 on 3");
    }

    @Test
    void returnedDebitGoesBackOnItsOwnDateAndMayBeCollectedAgain() {
        Fact collected = captured(5000, Basis.STATED, 1);
        Fact bounced = new Fact.Bounced(eur(5000), day(35));

        assertThat(Given.payment(collected, new Fact.Progress(Stage.AUTHORIZED, day(1)), bounced)
                        .state())
                .isEqualTo(PaymentState.FAILED);
        assertThat(journal(collected, bounced, captured(5000, Basis.STATED, 50)))
                .containsExactly("CAPTURE 5000 on 1", "CAPTURE -5000 on 35", "CAPTURE 5000 on 50");
    }

    @Test
    void acceptedReportLineGivesWayToTheDateOfTheEventThatNamesItsCapture() {
        Fact line = captured(5000, Basis.INDIRECT, 3);

        assertThat(journal(line, new Fact.Capture("c", eur(5000), Outcome.SUCCEEDED, day(4))))
                .containsExactly("CAPTURE 5000 on 4");
        assertThat(journal(line)).containsExactly("CAPTURE 5000 on 3");
        assertThat(journal(line, new Fact.Capture("c", eur(5000), Outcome.SUCCEEDED, day(1))))
                .containsExactly("CAPTURE 5000 on 1");
    }

    @Test
    void namedRefundLeavesAnImportedTotalForItsOwnDate() {
        Fact imported = opening(Movement.REFUND, 1500);

        assertThat(journal(captured(5000, Basis.STATED, 0), imported, refund(500, Outcome.SUCCEEDED, 5, 5)))
                .containsExactly("CAPTURE 5000 on 0", "REFUND 1000 on 1", "REFUND 500 on 5");
    }

    @Test
    void importedMoneyThatGoesBackLaterStaysInItsMonth() {
        Fact paid = captured(5000, Basis.STATED, 0);

        assertThat(journal(paid, opening(Movement.REFUND, 500), refund(500, Outcome.UNDONE, 1, 40)))
                .containsExactly("CAPTURE 5000 on 0", "REFUND 500 on 1", "REFUND -500 on 40");
        assertThat(journal(
                        paid, opening(Movement.CHARGEBACK, 5000), dispute(5000, DisputeState.WON, Funds.CLEARED, 40)))
                .containsExactly("CAPTURE 5000 on 0", "CHARGEBACK 5000 on 1", "CHARGEBACK -5000 on 40");
        assertThat(journal(
                        paid,
                        opening(Movement.CHARGEBACK, 5000),
                        dispute(5000, DisputeState.LOST, Funds.WITHDRAWN, 40)))
                .containsExactly("CAPTURE 5000 on 0", "CHARGEBACK 5000 on 1");
    }

    @Test
    void listedMovementsReplaceWhatADisputesReportsSay() {
        Fact opened = dispute(5000, DisputeState.OPEN, Funds.WITHDRAWN, 1);
        Fact closed = dispute(5000, DisputeState.LOST, Funds.ITEMIZED, 41);
        Fact returned = new Fact.DisputeMovement("d", "back", eur(1500), true, day(40));

        assertThat(journal(opened, closed)).isEmpty();
        assertThat(journal(opened, closed, new Fact.DisputeMovement("d", "out", eur(4000), false, day(2)), returned))
                .containsExactly("CHARGEBACK 4000 on 2", "CHARGEBACK -1500 on 40");
        assertThat(journal(opened, returned)).containsExactly("CHARGEBACK 5000 on 1", "CHARGEBACK -1500 on 40");
    }

    private static List<String> journal(Fact... facts) {
        List<JournalEntry> entries = Derivation.of("PAY", List.of(facts)).entries();
        List<Fact> reversed = new ArrayList<>(List.of(facts));
        Collections.reverse(reversed);
        assertThat(Derivation.of("PAY", reversed).entries()).isEqualTo(entries);
        return entries.stream()
                .map(entry -> "%s %d on %d"
                        .formatted(
                                entry.movement(),
                                entry.signedAmount(),
                                Duration.between(START, entry.occurredAt()).toDays()))
                .toList();
    }

    private static Instant day(int day) {
        return START.plus(Duration.ofDays(day));
    }

    private static Fact captured(long total, Basis basis, int day) {
        return new Fact.CapturedTotal(eur(total), basis, day(day));
    }

    private static Fact refunded(long total, int day) {
        return new Fact.RefundedTotal(eur(total), true, day(day));
    }

    private static Fact refund(long amount, Outcome outcome, int created, int day) {
        return new Fact.Refund("r", eur(amount), outcome, day(created), day(day));
    }

    private static Fact dispute(long amount, DisputeState state, Funds funds, int day) {
        return new Fact.Dispute("d", eur(amount), state, funds, 0, false, day(day));
    }

    /** Dated on day 1, in a file that was exported on day 20. */
    private static Fact opening(Movement movement, long amount) {
        return new Fact.Opening(movement, eur(amount), day(20), day(20), day(1));
    }
}

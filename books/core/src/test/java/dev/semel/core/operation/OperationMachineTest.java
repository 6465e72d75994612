package dev.semel.core.operation;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.core.Fact;
import dev.semel.core.Money;
import dev.semel.core.OperationKind;
import dev.semel.core.Payment;
import dev.semel.core.PaymentState;
import dev.semel.core.operation.OperationCommand.AskProvider;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OperationMachineTest {
    private static final Capabilities STRIPE = new Capabilities(Duration.ofHours(23), true, false, false);
    private static final Capabilities ADYEN = new Capabilities(Duration.ofDays(6), false, false, true);
    private static final Capabilities ADYEN_MANUAL = new Capabilities(Duration.ofDays(6), false, true, true);
    private static final String PAY = OperationKind.PAYMENT.id("key");
    private static final String CAPTURE = OperationKind.CAPTURE.id(PAY);
    private static final String REFUND = OperationKind.REFUND.id("key");
    private static final Money PRICE = Money.of(5_000, "EUR");
    private static final Reply LOST = new Reply.Unknown("lost", Duration.ZERO, true, false);
    private static final Reply REJECTED = new Reply.Rejected("800", null, false);
    private static final Reply CHALLENGE = new Reply.Answered(List.of(), null, "{}", false, null);

    private final List<Fact> reported = new ArrayList<>();
    private final Map<OwnFacts.Key, List<Fact>> booked = new HashMap<>();
    private final List<CaseReason> cases = new ArrayList<>();
    private List<Operation> operations = List.of();
    private Capabilities provider = ADYEN;
    private @Nullable String providerId;
    private Instant now = Instant.parse("2026-03-01T12:00:00Z");

    @Test
    void refusedFirstSendFreesTheOrder() {
        pay(ADYEN, REJECTED);

        assertThat(operation(PAY).state()).isEqualTo(OperationState.NOT_RUN);
        assertThat(books().state()).isEqualTo(PaymentState.FAILED);
    }

    @Test
    void refusedResendProvesNothingUnlessItIsTheKeysStoredAnswer() {
        pay(STRIPE, LOST);

        resend(PAY, REJECTED);
        resend(PAY, new Reply.Answered(List.of(), "card_declined", null, false, null));
        assertThat(books().state()).isEqualTo(PaymentState.UNKNOWN);

        resend(PAY, new Reply.Rejected("amount_too_small", null, true));
        assertThat(books().state()).isEqualTo(PaymentState.FAILED);
    }

    @Test
    void firstAsksComeSoonAlsoAfterTheClockHasSteppedForward() {
        pay(STRIPE, LOST);
        now = now.plus(Duration.ofMinutes(10));

        resend(PAY, LOST);

        assertThat(operation(PAY).retry().nextAt()).isBetween(now, now.plusSeconds(4));
    }

    @Test
    void firstSenderThatLostItsLeaseCannotSayThatNothingRan() {
        feed(payment());
        assertThat(sends(feed(new OperationInput.Resume(PAY, true, List.of())))).isTrue();

        reply(PAY, REJECTED);

        assertThat(books().state()).isEqualTo(PaymentState.UNKNOWN);
    }

    @Test
    void paymentThatTheProviderHasNamedIsLookedUpAndNotSentAgain() {
        pay(STRIPE, LOST);
        webhook(new Fact.Progress(Fact.Stage.PROCESSING, now));

        Step step = feed(new OperationInput.Resume(PAY, true, List.of()));

        assertThat(step.commands()).containsExactly(new AskProvider(operation(PAY), null, true, "psp"));
    }

    @Test
    void paymentIsNotSentAgainOnceItsOrderIsPaidAnotherWayOrItsKeyMayHaveExpired() {
        pay(STRIPE, LOST);
        List<OperationInput.OrderPayment> paid =
                List.of(new OperationInput.OrderPayment("other", PaymentState.SUCCEEDED, false));

        assertThat(sends(feed(new OperationInput.Resume(PAY, true, paid)))).isFalse();
        now = now.plus(Duration.ofHours(23));
        assertThat(sends(feed(new OperationInput.Resume(PAY, true, List.of())))).isFalse();
    }

    @Test
    void decisionOnAManualAccountOnlyAuthorisesAndTheCaptureFollowsTheWebhook() {
        pay(ADYEN_MANUAL, LOST);

        feed(new OperationInput.Decide(PAY, true));
        assertThat(books().state()).isEqualTo(PaymentState.AUTHORIZED);

        webhook(new Fact.Progress(Fact.Stage.AUTHORIZED, now));
        assertThat(books().totals().captured()).isZero();
        assertThat(operation(CAPTURE).instruction().money()).isEqualTo(PRICE);
        assertThat(cases).isEmpty();
    }

    @Test
    void confirmedAuthorisationThatTheProviderNeverNamesIsACaseAgain() {
        pay(ADYEN_MANUAL, LOST);
        feed(new OperationInput.Decide(PAY, true));

        now = now.plus(Duration.ofDays(1));
        feed(new OperationInput.Resume(PAY, false, List.of()));

        assertThat(cases).containsExactly(CaseReason.NOT_NAMED);
    }

    @Test
    void holdThatAppearsAfterADecisionOfFailedIsNotCaptured() {
        pay(ADYEN_MANUAL, LOST);
        feed(new OperationInput.Decide(PAY, false));

        webhook(new Fact.Progress(Fact.Stage.AUTHORIZED, now));

        assertThat(operations).hasSize(1);
        assertThat(operation(PAY).status().failure()).isEqualTo("not_captured");
        assertThat(cases).containsExactly(CaseReason.CONTRADICTED);
    }

    @Test
    void providerOutranksADecisionAndACaseSaysSo() {
        pay(ADYEN, LOST);
        feed(new OperationInput.Decide(PAY, true));
        assertThat(books().totals().captured()).isEqualTo(5_000);

        webhook(new Fact.Progress(Fact.Stage.FAILED, now));

        assertThat(books().state()).isEqualTo(PaymentState.FAILED);
        assertThat(operation(PAY).state()).isEqualTo(OperationState.FAILED);
        assertThat(cases).containsExactly(CaseReason.CONTRADICTED);
        assertThat(feed(new OperationInput.TakeBack(PAY)).refusal()).isNotNull();
    }

    @Test
    void decisionOnACaptureEndsItsPaymentUntilItIsTakenBack() {
        pay(ADYEN_MANUAL, LOST);
        webhook(new Fact.Progress(Fact.Stage.AUTHORIZED, now));
        resend(CAPTURE, LOST);

        feed(new OperationInput.Decide(CAPTURE, true));
        assertThat(operation(PAY).state()).isEqualTo(OperationState.SUCCEEDED);

        feed(new OperationInput.TakeBack(CAPTURE));
        assertThat(operation(PAY).state()).isEqualTo(OperationState.PROCESSING);
        assertThat(books().totals().captured()).isZero();
        assertThat(cases).containsExactly(CaseReason.NO_OUTCOME);
        assertThat(sends(feed(new OperationInput.Resume(CAPTURE, true, List.of()))))
                .isFalse();
    }

    @ParameterizedTest
    @CsvSource({"4000, EUR", "6000, EUR", "5000, USD"})
    void anotherAmountIsBookedAsTheProviderSaysAndWaitsForAPerson(long amount, String currency) {
        pay(ADYEN, LOST);
        Money taken = Money.of(amount, currency);

        webhook(new Fact.Requested(taken, false, now), new Fact.CapturedTotal(taken, Fact.Basis.ASSUMED, now));
        assertThat(operation(PAY).state()).isEqualTo(OperationState.UNKNOWN);
        assertThat(cases).containsExactly(CaseReason.OTHER_AMOUNT);
        assertThat(feed(new OperationInput.Decide(PAY, false)).refusal()).isNotNull();

        feed(new OperationInput.Decide(PAY, true));
        assertThat(operation(PAY).state()).isEqualTo(OperationState.SUCCEEDED);
        assertThat(books().totals().captured()).isEqualTo(amount);
    }

    @Test
    void refundThatARestoreLostIsStillCheckedAgainstTheAmountAskedFor() {
        webhook(
                new Fact.CapturedTotal(PRICE, Fact.Basis.STATED, now),
                new Fact.Refund("re", REFUND, Money.of(999, "EUR"), Fact.Outcome.SUCCEEDED, now, now));

        Step step = feed(new OperationInput.Modify(REFUND, OperationKind.REFUND, 1_000L, "key", null));

        assertThat(sends(step)).isFalse();
        assertThat(cases).containsExactly(CaseReason.OTHER_AMOUNT);
    }

    @Test
    void refundIsNotResentOnceOthersHaveTakenItsShare() {
        webhook(new Fact.CapturedTotal(PRICE, Fact.Basis.STATED, now));
        feed(new OperationInput.Modify(REFUND, OperationKind.REFUND, 2_000L, "key", null));
        reply(REFUND, LOST);

        // Refunds that were made after the backup, when this one had been rejected.
        webhook(new Fact.Refund(
                "a", OperationKind.REFUND.id("a"), Money.of(3_000, "EUR"), Fact.Outcome.SUCCEEDED, now, now));
        resend(REFUND, LOST);
        webhook(new Fact.Refund(
                "b", OperationKind.REFUND.id("b"), Money.of(1, "EUR"), Fact.Outcome.SUCCEEDED, now, now));

        assertThat(sends(feed(new OperationInput.Resume(REFUND, true, List.of()))))
                .isFalse();
    }

    @Test
    void abandonedStepIsCancelledWhenItsScheduleEndsAndIsACaseIfThatIsRefused() {
        pay(ADYEN, CHALLENGE);
        String cancel = OperationKind.CANCEL.id(PAY);

        now = now.plus(Duration.ofDays(14));
        feed(new OperationInput.Resume(PAY, false, List.of()));
        assertThat(operation(cancel).instruction().payment()).isEqualTo(PAY);
        assertThat(cases).isEmpty();

        resend(cancel, REJECTED);
        assertThat(cases).containsExactly(CaseReason.NOT_CANCELLED);
    }

    @Test
    void unansweredPaymentCannotBeCancelledBecauseASendCouldOvertakeThat() {
        pay(ADYEN, LOST);

        Step step = feed(
                new OperationInput.Modify(OperationKind.CANCEL.id("key"), OperationKind.CANCEL, null, "key", null));

        assertThat(requireNonNull(step.refusal()).reason()).isEqualTo(OperationRefusal.Reason.WRONG_STATE);
    }

    @Test
    void unnamedPaymentThatWasAnsweredWithoutAStepCanBeCancelled() {
        pay(ADYEN, new Reply.Answered(List.of(), null, null, false, null));

        assertThat(sends(feed(new OperationInput.Modify(
                        OperationKind.CANCEL.id("key"), OperationKind.CANCEL, null, "key", null))))
                .isTrue();
    }

    @Test
    void abandonedStepCanStillBeCancelledAfterADecisionOnItIsTakenBack() {
        pay(ADYEN, CHALLENGE);
        feed(new OperationInput.Decide(PAY, false));
        feed(new OperationInput.TakeBack(PAY));

        assertThat(sends(feed(new OperationInput.Modify(
                        OperationKind.CANCEL.id("key"), OperationKind.CANCEL, null, "key", null))))
                .isTrue();
    }

    @Test
    void cancellationThatIsRefusedBecauseTheShopperHasJustFinishedIsNoCase() {
        pay(ADYEN, CHALLENGE);
        String cancel = OperationKind.CANCEL.id("key");
        feed(new OperationInput.Modify(cancel, OperationKind.CANCEL, null, "key", null));

        reply(cancel, REJECTED);
        webhook(new Fact.CapturedTotal(PRICE, Fact.Basis.ASSUMED, now));

        assertThat(operation(PAY).state()).isEqualTo(OperationState.SUCCEEDED);
        assertThat(cases).isEmpty();
    }

    @Test
    void captureIsNotCreditedWithWhatTheProviderSaysAnotherCallDid() {
        provider = STRIPE;
        webhook(new Fact.Requested(PRICE, false, now), new Fact.Progress(Fact.Stage.AUTHORIZED, now));
        feed(new OperationInput.Modify(CAPTURE, OperationKind.CAPTURE, null, "key", null));
        reply(CAPTURE, LOST);

        webhook(
                new Fact.CapturedTotal(PRICE, Fact.Basis.STATED, now),
                new Fact.Answer(OperationKind.CAPTURE.id("other"), Fact.Outcome.SUCCEEDED, now));

        assertThat(operation(CAPTURE).state()).isEqualTo(OperationState.FAILED);
    }

    @Test
    void sendMustLeaveWithinAMinuteOfItsCommit() {
        Step step = feed(payment());

        assertThat(step.commands()).contains(new AskProvider(operation(PAY), now.plusSeconds(60), false, null));
    }

    @Test
    void captureOfAnotherAmountIsACaseThoughAnEarlierOneForTheRightAmountFailed() {
        webhook(
                new Fact.Requested(PRICE, false, now),
                new Fact.Progress(Fact.Stage.AUTHORIZED, now),
                new Fact.Capture("first", PRICE, Fact.Outcome.REJECTED, now));
        feed(new OperationInput.Modify(CAPTURE, OperationKind.CAPTURE, null, "key", null));

        webhook(
                new Fact.Capture("second", Money.of(4_999, "EUR"), Fact.Outcome.SUCCEEDED, now),
                new Fact.Answer(CAPTURE, Fact.Outcome.SUCCEEDED, now));

        assertThat(cases).containsExactly(CaseReason.OTHER_AMOUNT);
    }

    @ParameterizedTest
    @CsvSource({"USD", "CHF"})
    void captureInAnotherCurrencyIsACaseThoughItsNumberIsRight(String currency) {
        provider = STRIPE;
        Money named = Money.of(5_000, currency);
        webhook(new Fact.Requested(PRICE, false, now), new Fact.Progress(Fact.Stage.AUTHORIZED, now));
        feed(new OperationInput.Modify(CAPTURE, OperationKind.CAPTURE, null, "key", null));
        now = now.plusSeconds(1);

        webhook(new Fact.Requested(named, false, now), new Fact.CapturedTotal(named, Fact.Basis.STATED, now));

        assertThat(operation(CAPTURE).state()).isEqualTo(OperationState.UNKNOWN);
        assertThat(cases).containsExactly(CaseReason.OTHER_AMOUNT);
    }

    @Test
    void acceptingACaptureOfAnotherAmountBooksThatAmount() {
        Money named = Money.of(4_999, "EUR");
        webhook(new Fact.Requested(PRICE, false, now), new Fact.Progress(Fact.Stage.AUTHORIZED, now));
        feed(new OperationInput.Modify(CAPTURE, OperationKind.CAPTURE, null, "key", null));
        reported.add(new Fact.Capture("capture", named, Fact.Outcome.PENDING, now));
        reply(CAPTURE, new Reply.Answered(List.of(), null, null, false, named));

        feed(new OperationInput.Decide(CAPTURE, true));

        assertThat(books().totals().captured()).isEqualTo(4_999);
    }

    @Test
    void cancellationOfWhichOnlyTheAnswerOutlivedARestoreIsRefused() {
        String cancel = OperationKind.CANCEL.id("key");
        reported.add(new Fact.Answer(cancel, Fact.Outcome.REJECTED, now));

        assertThat(feed(new OperationInput.Modify(cancel, OperationKind.CANCEL, null, "key", null))
                        .refusal())
                .isNotNull();
    }

    private static OperationInput payment() {
        Instruction.Charge charge = new Instruction.Charge("order", "token", null, null, false);
        return new OperationInput.Pay(
                new Instruction(PAY, OperationKind.PAYMENT, 5_000, "EUR", null, null, charge, null),
                "key",
                false,
                List.of());
    }

    private void pay(Capabilities at, Reply reply) {
        provider = at;
        feed(payment());
        reply(PAY, reply);
    }

    private void resend(String operation, Reply reply) {
        assertThat(sends(feed(new OperationInput.Resume(operation, true, List.of()))))
                .isTrue();
        reply(operation, reply);
    }

    private void reply(String operation, Reply reply) {
        feed(new OperationInput.Asked(operation, List.of(Attempt.sent(now, "send", reply))));
    }

    private void webhook(Fact... facts) {
        providerId = "psp";
        reported.addAll(List.of(facts));
        feed(new OperationInput.Review());
    }

    private Step feed(OperationInput input) {
        PaymentOperations state = new PaymentOperations(
                "shop", "pay", new ProviderRecord(providerId, reported), operations, Set.of(), Map.copyOf(booked));
        Step step =
                OperationMachine.step(state, input, new OperationMachine.Context(now, provider, Duration.ofDays(1), 0));
        operations = step.operations();
        for (OperationCommand command : step.commands()) {
            if (command instanceof OperationCommand.Book book) {
                booked.put(book.key(), book.facts());
            } else if (command instanceof OperationCommand.OpenCase open) {
                cases.add(open.reason());
            }
        }
        return step;
    }

    private static boolean sends(Step step) {
        return step.commands().stream().anyMatch(command -> command instanceof AskProvider ask && ask.sendBy() != null);
    }

    private Operation operation(String id) {
        return new Step(operations, List.of(), null).operation(id);
    }

    private Payment books() {
        return new ProviderRecord(providerId, reported)
                .with(booked.values().stream().flatMap(List::stream).toList());
    }
}

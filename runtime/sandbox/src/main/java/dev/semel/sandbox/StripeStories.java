package dev.semel.sandbox;

import static dev.semel.sandbox.BalanceMovement.Status.FAILED;
import static dev.semel.sandbox.BalanceMovement.Status.PENDING;
import static dev.semel.sandbox.BalanceMovement.Status.SUCCEEDED;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The things that happen to Stripe payments. An instance plays one story. */
final class StripeStories {
    static final Story<StripeStories> PLAIN =
            new Story<>("paid", s -> s.merchant().approve(s.create(false, payment -> {})));

    static final List<Story<StripeStories>> ALL = List.of(
            new Story<>("paid", StripeStories::paid),
            new Story<>("declined", StripeStories::declined),
            new Story<>("declined, then paid", StripeStories::declinedThenPaid),
            new Story<>("declined, then canceled", s -> s.cancel(s.declined())),
            new Story<>("declined, then waiting for the shopper", StripeStories::declinedThenWaiting),
            new Story<>("paid after 3-D Secure", StripeStories::authenticated),
            new Story<>("processing, then settled", StripeStories::processed),
            new Story<>("authorised", StripeStories::authorised),
            new Story<>("authorised, then canceled", s -> s.cancel(s.authorised())),
            new Story<>("authorisation expired", StripeStories::expired),
            new Story<>("authorised, then captured", s -> s.capture(s.authorised(), s.stage.price, true)),
            new Story<>("partly captured", s -> s.capture(s.authorised(), s.part(), true)),
            new Story<>("captured in steps", StripeStories::capturedInSteps),
            new Story<>("partly captured, then refunded", StripeStories::partlyCapturedThenRefunded),
            new Story<>("released hold shown as a refund", StripeStories::releasedOnOldVersion),
            new Story<>("canceled hold shown as a refund", s -> s.cancel(s.authorisedOnOldVersion())),
            new Story<>("refunded", s -> s.refund(s.paid(), s.stage.price, SUCCEEDED)),
            new Story<>("partly refunded", s -> s.refund(s.paid(), s.part(), SUCCEEDED)),
            new Story<>("several refunds", StripeStories::severalRefunds),
            new Story<>("refund still pending", s -> s.refund(s.paid(), s.part(), PENDING)),
            new Story<>("refund pending, then done", s -> s.refundThatTurns(PENDING, SUCCEEDED)),
            new Story<>("refund pending, then failed", s -> s.refundThatTurns(PENDING, FAILED)),
            new Story<>("refund done, then failed", s -> s.refundThatTurns(SUCCEEDED, FAILED)),
            new Story<>("refund failed and replaced", StripeStories::refundReplaced),
            new Story<>("dispute open", s -> s.dispute(s.paid())),
            new Story<>("dispute won", s -> s.disputeEnding("won")),
            new Story<>("dispute lost", s -> s.disputeEnding("lost")),
            new Story<>("partly refunded, the rest disputed", StripeStories::refundedThenDisputed),
            new Story<>("inquiry closed", s -> s.inquiry(false)),
            new Story<>("inquiry became a dispute", s -> s.inquiry(true)));

    private final Stage stage;
    private final StripeLifecycle stripe;
    private final List<StripePayment> created = new ArrayList<>();

    private StripeStories(Stage stage) {
        this.stage = stage;
        this.stripe = new StripeLifecycle(stage.ids, stage, this::keep);
    }

    static History play(Story<StripeStories> story, Stage stage) {
        StripeStories stories = new StripeStories(stage);
        story.plot().accept(stories);
        StripePayment payment = stories.created.get(0);
        return new History(Gateway.STRIPE, story.name(), payment.paid(), stage.webhooks, payment.settled());
    }

    private StripePayment paid() {
        StripePayment payment = create(false, options -> options.asynchronousCapture = stage.flip());
        stage.nowOrLater();
        merchant().approve(payment);
        return payment;
    }

    private StripePayment declined() {
        StripePayment payment = create(false, options -> {});
        stage.nowOrLater();
        merchant().decline(payment, "insufficient_funds");
        return payment;
    }

    private void declinedThenPaid() {
        StripePayment payment = declined();
        if (stage.flip()) {
            stage.nowOrLater();
            merchant().decline(payment, "generic_decline");
        }
        stage.nowOrLater();
        merchant().approve(payment);
    }

    private void declinedThenWaiting() {
        StripePayment payment = declined();
        stage.later();
        merchant().requireAction(payment);
    }

    private void authenticated() {
        StripePayment payment = create(false, options -> {});
        merchant().requireAction(payment);
        stage.later();
        stripe.approve(payment);
    }

    private void processed() {
        StripePayment payment = create(false, options -> {});
        merchant().startProcessing(payment);
        stage.nowOrLater();
        if (stage.flip()) {
            stripe.approve(payment);
        } else {
            stripe.decline(payment, "generic_decline");
        }
    }

    private StripePayment authorised() {
        StripePayment payment = create(true, options -> {});
        stage.nowOrLater();
        merchant().approve(payment);
        return payment;
    }

    private StripePayment authorisedOnOldVersion() {
        StripePayment payment = create(true, options -> options.apiVersion = StripePayment.OLD_VERSION);
        merchant().approve(payment);
        return payment;
    }

    private void expired() {
        StripePayment payment = authorised();
        stage.later();
        stripe.expire(payment);
    }

    private void capturedInSteps() {
        StripePayment payment = authorised();
        capture(payment, part(), false);
        capture(payment, part(), false);
        capture(payment, stage.flip() ? payment.capturable() : stage.partOf(payment.capturable()), true);
    }

    private void partlyCapturedThenRefunded() {
        StripePayment payment = authorised();
        capture(payment, stage.price - part(), true);
        refund(payment, stage.flip() ? payment.refundable() : part(), SUCCEEDED);
    }

    private void releasedOnOldVersion() {
        StripePayment payment = authorisedOnOldVersion();
        capture(payment, stage.price - part(), true);
        if (stage.flip()) {
            refund(payment, part(), SUCCEEDED);
        }
    }

    private void severalRefunds() {
        StripePayment payment = paid();
        long each = part();
        refund(payment, each, SUCCEEDED);
        refund(payment, each, SUCCEEDED);
        if (stage.flip()) {
            refund(payment, payment.refundable(), SUCCEEDED);
        }
    }

    private StripePayment refundThatTurns(BalanceMovement.Status first, BalanceMovement.Status last) {
        StripePayment payment = paid();
        Transfer refund = refund(payment, stage.flip() ? stage.price : part(), first);
        stage.later();
        stripe.settleRefund(payment, refund, last);
        return payment;
    }

    private void refundReplaced() {
        StripePayment payment = refundThatTurns(SUCCEEDED, FAILED);
        stage.later();
        refund(payment, payment.refunds.get(0).amount, SUCCEEDED);
    }

    private void disputeEnding(String status) {
        StripePayment payment = paid();
        StripeDispute dispute = dispute(payment);
        stage.later();
        merchant().submitEvidence(payment, dispute);
        stage.later();
        stripe.closeDispute(payment, dispute, status);
    }

    private void refundedThenDisputed() {
        StripePayment payment = paid();
        refund(payment, part(), SUCCEEDED);
        dispute(payment);
    }

    private void inquiry(boolean escalates) {
        StripePayment payment = paid();
        stage.later();
        StripeDispute inquiry = stripe.openInquiry(payment, stage.price);
        stage.later();
        if (escalates) {
            stripe.escalate(payment, inquiry);
        } else {
            stripe.closeDispute(payment, inquiry, "warning_closed");
        }
    }

    private StripePayment create(boolean manualCapture, Consumer<StripePayment> options) {
        String orderId = stage.ids.merchant("order");
        Labels labels = new Labels("", Map.of("order_id", orderId), "");
        StripePayment payment = merchant()
                .create(
                        new SimulatedPayment.Terms("", stage.price, stage.currency, manualCapture, labels),
                        options.andThen(intent -> {
                            intent.customer = stage.ids.stripe("cus");
                            intent.description = "Payment for " + orderId;
                        }));
        created.add(payment);
        return payment;
    }

    private void capture(StripePayment payment, long amount, boolean last) {
        stage.nowOrLater();
        merchant().capture(payment, amount, last);
    }

    private void cancel(StripePayment payment) {
        stage.nowOrLater();
        merchant().cancel(payment, "requested_by_customer");
    }

    private Transfer refund(StripePayment payment, long amount, BalanceMovement.Status status) {
        stage.nowOrLater();
        return merchant().refund(payment, amount, Map.of(), status);
    }

    private StripeDispute dispute(StripePayment payment) {
        stage.later();
        return stripe.openDispute(payment, payment.refundable());
    }

    private long part() {
        return stage.partOf(stage.price);
    }

    /** Stripe acting on a fresh API call from the merchant. */
    private StripeLifecycle merchant() {
        return new StripeLifecycle(stage.ids, stage, this::keep, stage.ids.stripe("req"), stage.ids.merchant("key"));
    }

    private void keep(SimulatedStripeEvent event) {
        stage.webhooks.add(event.webhook());
    }
}

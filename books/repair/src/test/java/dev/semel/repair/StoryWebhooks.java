package dev.semel.repair;

import dev.semel.core.Movement;
import dev.semel.repair.Story.Feature;
import dev.semel.repair.Story.Kind;
import dev.semel.repair.Story.Step;
import dev.semel.testing.AdyenRows;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Tells a story in each provider's webhooks. The first webhook of a step is the one that reports the step itself. */
enum StoryWebhooks {
    STRIPE("stripe", Feature.SEVERAL_CAPTURES, Feature.PENDING_REFUNDS, Feature.FAILING_REFUNDS),
    /** Charges and refunds do not name their intent, so they are booked apart or wait, and are then merged. */
    STRIPE_UNLINKED("rival-stripe", Feature.SEVERAL_CAPTURES, Feature.PENDING_REFUNDS, Feature.FAILING_REFUNDS),
    ADYEN_MANUAL("adyen-manual", Feature.SEVERAL_CAPTURES, Feature.FAILING_CAPTURES, Feature.FAILING_REFUNDS),
    ADYEN_AUTOMATIC("adyen-automatic", Feature.FAILING_REFUNDS),
    PADDLE("paddle", Feature.PENDING_REFUNDS),
    RAZORPAY("razorpay", Feature.PENDING_REFUNDS, Feature.FAILING_REFUNDS),
    SQUARE("square", Feature.PENDING_REFUNDS, Feature.FAILING_REFUNDS),
    CHECKOUT("checkout", Feature.SEVERAL_CAPTURES, Feature.PENDING_REFUNDS, Feature.FAILING_REFUNDS),
    MOLLIE("mollie", Feature.SEVERAL_CAPTURES, Feature.PENDING_REFUNDS, Feature.FAILING_REFUNDS),
    PAYPAL("paypal", Feature.PENDING_REFUNDS, Feature.FAILING_REFUNDS),
    /** Refunds and disputes name a capture, and are merged into its authorisation once the capture's event has come. */
    PAYPAL_HELD(
            "paypal-held",
            Feature.SEVERAL_CAPTURES,
            Feature.FAILING_CAPTURES,
            Feature.PENDING_REFUNDS,
            Feature.FAILING_REFUNDS);

    final String source;

    @SuppressWarnings("ImmutableEnumChecker") // Set.of is immutable.
    final Set<Feature> features;

    StoryWebhooks(String source, Feature... features) {
        this.source = source;
        this.features = Set.of(features);
    }

    List<String> of(Story story, Step step, String payment) {
        List<String> bodies = switch (this) {
            case STRIPE, STRIPE_UNLINKED -> stripe(story, step, payment);
            case ADYEN_MANUAL, ADYEN_AUTOMATIC -> List.of(adyen(step, payment));
            case PADDLE -> List.of(paddle(step, payment));
            case RAZORPAY -> List.of(razorpay(story, step, payment));
            case SQUARE -> square(story, step, payment);
            case PAYPAL, PAYPAL_HELD -> paypal(step, payment);
            case MOLLIE -> mollie(story, step, payment);
            case CHECKOUT -> checkout(story, step, payment);
        };
        return bodies.stream().map(body -> body.replace('\'', '"')).toList();
    }

    private List<String> stripe(Story story, Step step, String payment) {
        long at = step.at().getEpochSecond();
        long begun = step.begunAt().getEpochSecond();
        long captured = story.balance(Movement.CAPTURE, step.at());
        String intent = this == STRIPE ? "'" + payment + "'" : "null";
        String owned = "'id': '%s', 'charge': 'ch_%s', 'payment_intent': %s, 'amount': %d, 'created': %d"
                .formatted(payment + step.id(), payment, intent, step.amount(), begun);
        String charge = """
                'object': 'charge', 'id': 'ch_%s', 'payment_intent': %s, 'status': 'succeeded', 'captured': true,
                'amount': %d, 'amount_captured': %d, 'amount_refunded': %d, 'created': %d""".formatted(
                        payment,
                        intent,
                        story.amount,
                        captured,
                        story.refundedOrPending(step.at()),
                        Story.START.getEpochSecond());
        String movement =
                "{'id': 'txn_%s%d', 'object': 'balance_transaction', 'type': 'adjustment', 'currency': 'eur', 'amount': %d, 'created': %2$d}";
        String dispute = "'object': 'dispute', %s, 'status': '%s', 'balance_transactions': [%s]";
        String taken = movement.formatted(payment, begun, -step.amount());
        List<String> typesAndObjects = new ArrayList<>();
        switch (step.kind()) {
            case CAPTURE -> {
                boolean last = captured == story.amount;
                typesAndObjects.addAll(List.of(
                        last ? "payment_intent.succeeded" : "payment_intent.amount_capturable_updated",
                        """
                        'object': 'payment_intent', 'id': '%s', 'latest_charge': 'ch_%1$s', 'status': '%s', 'amount': %d,
                        'amount_received': %d, 'amount_capturable': %d""".formatted(
                                        payment,
                                        last ? "succeeded" : "requires_capture",
                                        story.amount,
                                        captured,
                                        story.amount - captured),
                        last ? "charge.captured" : "charge.updated",
                        charge));
            }
            case REFUND_PENDS, REFUND, REFUND_FAILS -> {
                typesAndObjects.addAll(List.of(
                        at == begun ? "refund.created" : "refund.updated",
                        "'object': 'refund', %s, 'status': '%s'"
                                .formatted(owned, refundStatus(step, "pending", "succeeded", "failed"))));
                if (at == begun) {
                    typesAndObjects.addAll(List.of("charge.refunded", charge));
                }
            }
            case DISPUTE -> {
                String object = dispute.formatted(owned, "needs_response", taken);
                typesAndObjects.addAll(
                        List.of("charge.dispute.funds_withdrawn", object, "charge.dispute.created", object));
            }
            case DISPUTE_WON -> {
                String object =
                        dispute.formatted(owned, "won", taken + ", " + movement.formatted(payment, at, step.amount()));
                typesAndObjects.addAll(
                        List.of("charge.dispute.funds_reinstated", object, "charge.dispute.closed", object));
            }
            case CAPTURE_FAILS -> throw new IllegalArgumentException(step.toString());
        }
        List<String> bodies = new ArrayList<>();
        for (int i = 0; i < typesAndObjects.size(); i += 2) {
            bodies.add("""
                    {'id': 'evt_%s_%d', 'object': 'event', 'api_version': '2025-09-30.clover', 'livemode': false,
                    'created': %2$d, 'type': '%s', 'data': {'object': {'currency': 'eur', %s}}}""".formatted(payment, at + i, typesAndObjects.get(i), typesAndObjects.get(i + 1)));
        }
        return bodies;
    }

    private String adyen(Step step, String payment) {
        if (this == ADYEN_AUTOMATIC && step.kind() == Kind.CAPTURE) {
            return AdyenRows.event("AUTHORISATION", payment, payment, step.amount(), step.at());
        }
        String code = switch (step.kind()) {
            case CAPTURE -> "CAPTURE";
            case CAPTURE_FAILS -> "CAPTURE_FAILED";
            case REFUND -> "REFUND";
            case REFUND_FAILS -> "REFUND_FAILED";
            case DISPUTE -> "CHARGEBACK";
            case DISPUTE_WON -> "CHARGEBACK_REVERSED";
            case REFUND_PENDS -> throw new IllegalArgumentException(step.toString());
        };
        return AdyenRows.event(code, payment, payment + step.id(), step.amount(), step.at());
    }

    private static String paddle(Step step, String payment) {
        String event =
                "{'event_id': 'evt_%s_%d', 'occurred_at': '%s', 'event_type': '%%s', 'data': {'currency_code': 'EUR', %%s}}"
                        .formatted(payment, step.at().getEpochSecond(), step.at());
        if (step.kind() == Kind.CAPTURE) {
            return event.formatted(
                    "transaction.completed",
                    "'id': '%s', 'status': 'completed', 'details': {'totals': {'grand_total': '%d'}}"
                            .formatted(payment, step.amount()));
        }
        // A chargeback's reversal is an adjustment of its own.
        boolean reversal = step.kind() == Kind.DISPUTE_WON;
        Instant createdAt = reversal ? step.at() : step.begunAt();
        return event.formatted(
                createdAt.equals(step.at()) ? "adjustment.created" : "adjustment.updated",
                "'id': '%s', 'transaction_id': '%s', 'action': '%s', 'status': '%s', 'created_at': '%s', 'totals': {'total': '%d'}"
                        .formatted(
                                payment + step.id() + (reversal ? "back" : ""),
                                payment,
                                reversal ? "chargeback_reverse" : step.kind() == Kind.DISPUTE ? "chargeback" : "refund",
                                step.kind() == Kind.REFUND_PENDS ? "pending_approval" : "approved",
                                createdAt,
                                step.amount()));
    }

    private static String razorpay(Story story, Step step, String payment) {
        String entity =
                ", '%%s': {'entity': {'id': '%s', 'payment_id': '%s', 'currency': 'EUR', 'amount': %d, 'created_at': %d, 'status': '%%s', 'amount_deducted': %%d}}"
                        .formatted(
                                payment + step.id(),
                                payment,
                                step.amount(),
                                step.begunAt().getEpochSecond());
        List<String> typeAndEntity = switch (step.kind()) {
            case CAPTURE, CAPTURE_FAILS -> List.of("payment.captured", "");
            case REFUND_PENDS, REFUND, REFUND_FAILS ->
                List.of(
                        "refund." + refundStatus(step, "created", "processed", "failed"),
                        entity.formatted("refund", refundStatus(step, "pending", "processed", "failed"), 0));
            case DISPUTE -> List.of("payment.dispute.lost", entity.formatted("dispute", "lost", step.amount()));
            case DISPUTE_WON -> List.of("payment.dispute.won", entity.formatted("dispute", "won", 0));
        };
        return """
                {'entity': 'event', 'event': '%s', 'created_at': %d, 'payload': {'payment': {'entity': {'id': '%s',
                'status': 'captured', 'captured': true, 'currency': 'EUR', 'amount': %d, 'amount_refunded': %d,
                'created_at': %d}}%s}}""".formatted(
                        typeAndEntity.get(0),
                        step.at().getEpochSecond(),
                        payment,
                        story.amount,
                        story.refundedOrPending(step.at()),
                        story.steps.get(0).at().getEpochSecond(),
                        typeAndEntity.get(1));
    }

    private static List<String> square(Story story, Step step, String payment) {
        String event =
                "{'event_id': '%s_%d_%%1$s', 'created_at': '%s', 'type': '%%2$s', 'data': {'object': {'%%1$s': {%%3$s}}}}"
                        .formatted(payment, step.at().getEpochSecond(), step.at());
        String money = "{'amount': %d, 'currency': 'EUR'}";
        String own = "'id': '%s', 'created_at': '%s', 'amount_money': %s"
                .formatted(payment + step.id(), step.begunAt(), money.formatted(step.amount()));
        String updated = event.formatted(
                "payment",
                "payment.updated",
                "'id': '%s', 'status': 'COMPLETED', 'created_at': '%s', 'total_money': %s, 'refunded_money': %s"
                        .formatted(
                                payment,
                                story.steps.get(0).at(),
                                money.formatted(story.amount),
                                money.formatted(story.refundedOrPending(step.at()))));
        return switch (step.kind().movement) {
            case CAPTURE -> List.of(updated);
            case REFUND ->
                List.of(
                        event.formatted(
                                "refund",
                                "refund.updated",
                                "%s, 'payment_id': '%s', 'status': '%s'"
                                        .formatted(own, payment, refundStatus(step, "PENDING", "COMPLETED", "FAILED"))),
                        updated);
            case CHARGEBACK ->
                List.of(event.formatted(
                        "dispute",
                        "dispute.state.updated",
                        "%s, 'disputed_payment': {'payment_id': '%s'}, 'state': '%s'"
                                .formatted(own, payment, step.kind() == Kind.DISPUTE ? "EVIDENCE_REQUIRED" : "WON")));
        };
    }

    private static List<String> checkout(Story story, Step step, String payment) {
        String event =
                "{'id': 'evt_%s_%d_%%1$s', 'type': '%%1$s', 'created_on': '%s', 'data': {'amount': %d, 'currency': 'EUR', %%2$s}}"
                        .formatted(payment, step.at().getEpochSecond(), step.at(), step.amount());
        String action = "'id': '%s', 'action_id': '%s', 'balances': {'total_captured': %d, 'total_refunded': %d}"
                .formatted(
                        payment,
                        payment + step.id(),
                        story.balance(Movement.CAPTURE, step.at()),
                        story.balance(Movement.REFUND, step.at()));
        String dispute = "'id': 'dsp_%s', 'payment_id': '%1$s'".formatted(payment);
        return switch (step.kind().movement) {
            case CAPTURE -> List.of(event.formatted("payment_captured", action));
            case REFUND ->
                List.of(event.formatted(
                        "payment_" + refundStatus(step, "refund_pending", "refunded", "refund_declined"), action));
            case CHARGEBACK ->
                step.kind() == Kind.DISPUTE
                        ? List.of(
                                event.formatted("dispute_received", dispute),
                                event.formatted("dispute_evidence_required", dispute))
                        : List.of(event.formatted("dispute_won", dispute));
        };
    }

    private static List<String> mollie(Story story, Step step, String payment) {
        String event =
                "{'resource': 'event', 'id': 'event_%s_%d_%%1$s', 'type': '%%1$s', 'createdAt': '%s', '_embedded': {'entity': {%%2$s}}}"
                        .formatted(payment, step.at().getEpochSecond(), step.at());
        String money = "{'currency': 'EUR', 'value': '%s'}";
        String part = "'id': '%s', 'paymentId': '%s', 'createdAt': '%s', 'amount': %s"
                .formatted(
                        payment + step.id(),
                        payment,
                        step.begunAt(),
                        money.formatted(BigDecimal.valueOf(step.amount(), 2)));
        String paid =
                "'id': '%s', 'status': 'paid', 'captureMode': 'manual', 'paidAt': '%s', 'amount': %s, 'amountCaptured': %3$s"
                        .formatted(payment, step.at(), money.formatted(BigDecimal.valueOf(story.amount, 2)));
        return switch (step.kind().movement) {
            case CAPTURE ->
                story.balance(Movement.CAPTURE, step.at()) == story.amount
                        ? List.of(event.formatted("capture.succeeded", part), event.formatted("payment.paid", paid))
                        : List.of(event.formatted("capture.succeeded", part));
            case REFUND ->
                List.of(event.formatted("refund." + refundStatus(step, "pending", "refunded", "failed"), part));
            case CHARGEBACK ->
                List.of(
                        step.kind() == Kind.DISPUTE
                                ? event.formatted("chargeback.received", part)
                                : event.formatted("chargeback.reversed", part + ", 'reversedAt': '" + step.at() + "'"));
        };
    }

    private List<String> paypal(Step step, String payment) {
        String event =
                "{'id': 'WH-%s-%d-%%1$s', 'event_type': '%%1$s', 'resource': {'create_time': '%s', 'update_time': '%s', %%2$s}}"
                        .formatted(payment, step.at().getEpochSecond(), step.begunAt(), step.at());
        String money = "{'currency_code': 'EUR', 'value': '%s'}".formatted(BigDecimal.valueOf(step.amount(), 2));
        String own = "'id': '%s', 'status': '%s', 'amount': " + money
                + ", 'links': [{'rel': 'up', 'href': 'https://api.paypal.com/v2/%s'}]";
        String lastCapture = this == PAYPAL ? payment : payment + "c0";
        String ofCapture = "payments/captures/" + lastCapture;
        String dispute =
                "'dispute_id': 'PP-%s', 'dispute_amount': %s, 'disputed_transactions': [{'seller_transaction_id': '%s'}], 'status': 'RESOLVED', 'dispute_outcome': {'outcome_code': 'RESOLVED_%%s_FAVOUR'}"
                        .formatted(payment, money, lastCapture);
        return switch (step.kind()) {
            case CAPTURE, CAPTURE_FAILS -> {
                String status = step.kind() == Kind.CAPTURE ? "COMPLETED" : "DECLINED";
                yield List.of(event.formatted(
                        "PAYMENT.CAPTURE." + status,
                        this == PAYPAL
                                ? own.formatted(payment, status, "checkout/orders/O" + payment)
                                : own.formatted(payment + step.id(), status, "payments/authorizations/" + payment)));
            }
            case REFUND_PENDS, REFUND, REFUND_FAILS ->
                List.of(event.formatted(
                        "PAYMENT." + refundStatus(step, "REFUND.PENDING", "CAPTURE.REFUNDED", "REFUND.FAILED"),
                        own.formatted(
                                payment + step.id(), refundStatus(step, "PENDING", "COMPLETED", "FAILED"), ofCapture)));
            case DISPUTE ->
                List.of(
                        event.formatted(
                                "PAYMENT.CAPTURE.REVERSED", own.formatted(payment + step.id(), "COMPLETED", ofCapture)),
                        event.formatted("CUSTOMER.DISPUTE.RESOLVED", dispute.formatted("BUYER")));
            case DISPUTE_WON -> List.of(event.formatted("CUSTOMER.DISPUTE.RESOLVED", dispute.formatted("SELLER")));
        };
    }

    private static String refundStatus(Step step, String pending, String paid, String failed) {
        return step.kind() == Kind.REFUND_PENDS ? pending : step.kind() == Kind.REFUND ? paid : failed;
    }
}

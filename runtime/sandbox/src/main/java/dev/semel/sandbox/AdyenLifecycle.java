package dev.semel.sandbox;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.sandbox.BalanceMovement.Status;
import java.time.InstantSource;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Every change to an Adyen payment, with the webhook that it causes. Callers check that the change is allowed. */
record AdyenLifecycle(IdGenerator ids, InstantSource clock, Consumer<Webhook> webhooks) {
    private static final DateTimeFormatter EVENT_DATE = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd'T'HH:mm:ssxxx", Locale.ROOT)
            .withZone(ZoneId.of("Europe/Amsterdam"));

    AdyenPayment create(Gateway gateway, SimulatedPayment.Terms terms) {
        return new AdyenPayment(gateway, ids.adyen(), terms, clock.instant());
    }

    /** A modification or dispute with a pspReference of its own, and no outcome yet. */
    Transfer operation(long amount, Labels labels) {
        return new Transfer(ids.adyen(), amount, clock.instant(), labels, Status.PENDING);
    }

    void authorise(AdyenPayment payment) {
        payment.status = AdyenPayment.Status.AUTHORISED;
        Transfer whole = whole(payment);
        payment.holds.add(whole);
        if (!payment.terms.manualCapture()) {
            payment.captures.add(whole);
        }
        ObjectNode item = item("AUTHORISATION", payment, whole).put("reason", "065696:1111:03/2030");
        item.withObjectProperty("additionalData")
                .put("authCode", "065696")
                .put("cardSummary", "1111")
                .put("expiryDate", "03/2030");
        item.putArray("operations").add("CANCEL").add("CAPTURE").add("REFUND");
        send(item);
    }

    void refuse(AdyenPayment payment, String reason) {
        payment.status = AdyenPayment.Status.REFUSED;
        reject("AUTHORISATION", payment, whole(payment), reason);
    }

    void capture(AdyenPayment payment, Transfer capture) {
        capture.status = Status.SUCCEEDED;
        payment.captures.add(capture);
        report("CAPTURE", payment, capture);
    }

    void failCapture(AdyenPayment payment, Transfer capture) {
        capture.status = Status.FAILED;
        send(item("CAPTURE_FAILED", payment, capture).put("reason", "Rejected by the card scheme"));
    }

    /** The code is CANCELLATION or TECHNICAL_CANCEL. */
    void cancel(String eventCode, AdyenPayment payment, Transfer cancellation) {
        payment.status = AdyenPayment.Status.CANCELLED;
        report(eventCode, payment, cancellation);
    }

    /** Shows the whole authorised amount, however much of it was captured. */
    void expire(AdyenPayment payment) {
        payment.status = AdyenPayment.Status.CANCELLED;
        report("EXPIRE", payment, whole(payment));
    }

    /** The shopper never finished the payment. */
    void closeOffer(AdyenPayment payment) {
        payment.status = AdyenPayment.Status.CANCELLED;
        report("OFFER_CLOSED", payment, whole(payment));
    }

    void reserveRefund(AdyenPayment payment, Transfer refund) {
        payment.refunds.add(refund);
    }

    void completeRefund(AdyenPayment payment, Transfer refund) {
        refund.status = Status.SUCCEEDED;
        report("REFUND", payment, refund);
    }

    /** The code is REFUND_FAILED or REFUNDED_REVERSED. Both say success "true". */
    void undoRefund(String eventCode, AdyenPayment payment, Transfer refund) {
        refund.status = Status.FAILED;
        send(item(eventCode, payment, refund).put("reason", "The card account is closed"));
    }

    /** Cancels a held payment, or refunds a captured one in full. */
    void cancelOrRefund(AdyenPayment payment, Transfer reversal) {
        ObjectNode item = item("CANCEL_OR_REFUND", payment, reversal);
        item.withObjectProperty("additionalData").put("modification.action", payment.isHeld() ? "cancel" : "refund");
        if (payment.isHeld()) {
            payment.status = AdyenPayment.Status.CANCELLED;
        } else {
            reversal.status = Status.SUCCEEDED;
            payment.refunds.add(reversal);
        }
        send(item);
    }

    void chargeBack(AdyenPayment payment, Transfer dispute) {
        payment.moveDisputedMoney(Settled.Type.CHARGEBACK, dispute.id, dispute.amount, clock.instant());
        report("CHARGEBACK", payment, dispute);
    }

    void reverseChargeback(AdyenPayment payment, Transfer dispute, boolean namesPayment) {
        payment.moveDisputedMoney(Settled.Type.CHARGEBACK_RETURNED, dispute.id, dispute.amount, clock.instant());
        reportLateDisputeStage("CHARGEBACK_REVERSED", payment, dispute, namesPayment);
    }

    void chargeBackAgain(AdyenPayment payment, Transfer dispute, boolean namesPayment) {
        payment.moveDisputedMoney(Settled.Type.SECOND_CHARGEBACK, dispute.id, dispute.amount, clock.instant());
        reportLateDisputeStage("SECOND_CHARGEBACK", payment, dispute, namesPayment);
    }

    /** These events name their payment only if the merchant has switched that on. */
    void reportLateDisputeStage(String eventCode, AdyenPayment payment, Transfer dispute, boolean namesPayment) {
        ObjectNode item = item(eventCode, payment, dispute);
        if (!namesPayment) {
            item.remove("originalReference");
        }
        send(item);
    }

    /** Sends a webhook and leaves the books alone. */
    void report(String eventCode, AdyenPayment payment, Transfer operation) {
        send(item(eventCode, payment, operation));
    }

    void reject(String eventCode, AdyenPayment payment, Transfer operation, String reason) {
        send(item(eventCode, payment, operation).put("success", "false").put("reason", reason));
    }

    private Transfer whole(AdyenPayment payment) {
        return new Transfer(
                payment.id, payment.terms.amount(), clock.instant(), payment.terms.labels(), Status.SUCCEEDED);
    }

    private ObjectNode item(String eventCode, AdyenPayment payment, Transfer operation) {
        ObjectNode item = SandboxJson.object();
        ObjectNode additionalData = item.putObject("additionalData");
        operation.labels.metadata().forEach((key, value) -> additionalData.put("metadata." + key, value));
        item.putObject("amount").put("currency", payment.terms.currency()).put("value", operation.amount);
        String reference = operation.labels.reference();
        item.put("eventCode", eventCode)
                .put("eventDate", EVENT_DATE.format(clock.instant()))
                .put("merchantAccountCode", payment.terms.account())
                .put(
                        "merchantReference",
                        reference.isEmpty() ? payment.terms.labels().reference() : reference);
        if (!operation.id.equals(payment.id)) {
            item.put("originalReference", payment.id);
        }
        return item.put("paymentMethod", "visa")
                .put("pspReference", operation.id)
                .put("reason", "")
                .put("success", "true");
    }

    private void send(ObjectNode item) {
        String eventId = Stream.of("pspReference", "originalReference", "eventCode", "success")
                .map(field -> item.path(field).asText())
                .collect(Collectors.joining(":"));
        ObjectNode envelope = SandboxJson.object().put("live", "false");
        envelope.putArray("notificationItems").addObject().set("NotificationRequestItem", item);
        webhooks.accept(new Webhook(eventId, envelope.toString()));
    }
}

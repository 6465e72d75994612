package dev.semel.sandbox;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.sandbox.StripePayment.Status;
import java.time.InstantSource;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Every change to a Stripe payment, with the events that it causes. Callers check that the change is allowed. */
record StripeLifecycle(
        IdGenerator ids,
        InstantSource clock,
        Consumer<SimulatedStripeEvent> events,
        @Nullable String requestId,
        String idempotencyKey) {

    /** For changes that no API call caused. */
    StripeLifecycle(IdGenerator ids, InstantSource clock, Consumer<SimulatedStripeEvent> events) {
        this(ids, clock, events, null, "");
    }

    StripePayment create(SimulatedPayment.Terms terms, Consumer<StripePayment> options) {
        StripePayment payment = new StripePayment(ids.stripe("pi"), terms, clock.instant());
        options.accept(payment);
        if (payment.paymentMethod != null) {
            payment.status = Status.REQUIRES_CONFIRMATION;
        }
        intentEvent("created", payment);
        return payment;
    }

    void requireAction(StripePayment payment) {
        payment.declineCode = null;
        payment.status = Status.REQUIRES_ACTION;
        intentEvent("requires_action", payment);
    }

    void startProcessing(StripePayment payment) {
        payment.declineCode = null;
        payment.status = Status.PROCESSING;
        intentEvent("processing", payment);
    }

    void decline(StripePayment payment, String declineCode) {
        addCharge(payment, declineCode);
        payment.paymentMethod = null;
        payment.status = Status.REQUIRES_PAYMENT_METHOD;
        chargeEvent("failed", payment);
        intentEvent("payment_failed", payment);
    }

    /** The bank says yes: a hold, and with automatic capture the debit too. */
    void approve(StripePayment payment) {
        addCharge(payment, null);
        payment.holds.add(transfer(payment, payment.terms.amount()));
        if (payment.terms.manualCapture()) {
            payment.status = Status.REQUIRES_CAPTURE;
            chargeEvent("succeeded", payment);
            intentEvent("amount_capturable_updated", payment);
            return;
        }
        payment.captures.add(transfer(payment, payment.terms.amount()));
        payment.status = Status.SUCCEEDED;
        payment.balanceTransactionKnown = !payment.asynchronousCapture;
        chargeEvent("succeeded", payment);
        intentEvent("succeeded", payment);
        if (payment.asynchronousCapture) {
            payment.balanceTransactionKnown = true;
            chargeEvent("updated", payment);
        }
    }

    /** The last capture releases whatever is left of the hold. */
    void capture(StripePayment payment, long amount, boolean last) {
        payment.captures.add(transfer(payment, amount));
        payment.balanceTransactionKnown = true;
        if (!last && payment.capturable() > 0) {
            chargeEvent("updated", payment);
            intentEvent("amount_capturable_updated", payment);
            return;
        }
        payment.releasedAsRefund = payment.onOldVersion() ? payment.capturable() : 0;
        payment.status = Status.SUCCEEDED;
        chargeEvent("captured", payment);
        intentEvent("succeeded", payment);
        if (payment.releasedAsRefund > 0) {
            chargeEvent("refunded", payment);
        }
    }

    void cancel(StripePayment payment, @Nullable String reason) {
        if (payment.onOldVersion() && payment.capturable() > 0) {
            payment.releasedAsRefund = payment.capturable();
            chargeEvent("refunded", payment);
        }
        payment.status = Status.CANCELED;
        payment.declineCode = null;
        payment.cancellationReason = reason;
        payment.canceledAt = clock.instant().getEpochSecond();
        intentEvent("canceled", payment);
    }

    void expire(StripePayment payment) {
        chargeEvent("expired", payment);
        cancel(payment, "expired");
    }

    Transfer refund(StripePayment payment, long amount, Map<String, String> metadata, BalanceMovement.Status status) {
        Transfer refund = new Transfer(
                ids.stripe("re"), amount, clock.instant(), new Labels("", metadata, idempotencyKey), status);
        payment.refunds.add(refund);
        if (!payment.onOldVersion()) {
            emit("refund.created", payment, StripeJson.refund(payment, refund));
        }
        chargeEvent("refunded", payment);
        return refund;
    }

    void settleRefund(StripePayment payment, Transfer refund, BalanceMovement.Status status) {
        refund.status = status;
        ObjectNode json = StripeJson.refund(payment, refund);
        emit("refund.updated", payment, json);
        emit("charge.refund.updated", payment, json);
        if (status == BalanceMovement.Status.FAILED) {
            emit("refund.failed", payment, json);
        }
    }

    StripeDispute openInquiry(StripePayment payment, long amount) {
        StripeDispute inquiry = addDispute(payment, amount, "warning_needs_response");
        disputeEvent("created", payment, inquiry);
        return inquiry;
    }

    StripeDispute openDispute(StripePayment payment, long amount) {
        StripeDispute dispute = addDispute(payment, amount, "needs_response");
        withdraw(payment, dispute, "created");
        return dispute;
    }

    void escalate(StripePayment payment, StripeDispute inquiry) {
        inquiry.status = "needs_response";
        withdraw(payment, inquiry, "updated");
    }

    void submitEvidence(StripePayment payment, StripeDispute dispute) {
        dispute.status = "under_review";
        disputeEvent("updated", payment, dispute);
    }

    /** The status is won, lost or warning_closed. */
    void closeDispute(StripePayment payment, StripeDispute dispute, String status) {
        dispute.status = status;
        if (status.equals("won")) {
            moveDisputedMoney(payment, dispute, dispute.amount);
            disputeEvent("funds_reinstated", payment, dispute);
        }
        disputeEvent("closed", payment, dispute);
    }

    private StripeDispute addDispute(StripePayment payment, long amount, String status) {
        StripeDispute dispute = new StripeDispute(ids.stripe("du"), amount, clock.instant(), status);
        payment.disputes.add(dispute);
        return dispute;
    }

    private void withdraw(StripePayment payment, StripeDispute dispute, String announcement) {
        moveDisputedMoney(payment, dispute, -dispute.amount);
        disputeEvent(announcement, payment, dispute);
        disputeEvent("funds_withdrawn", payment, dispute);
    }

    private void moveDisputedMoney(StripePayment payment, StripeDispute dispute, long toMerchant) {
        payment.moveDisputedMoney(
                toMerchant > 0 ? Settled.Type.CHARGEBACK_RETURNED : Settled.Type.CHARGEBACK,
                dispute.id,
                Math.abs(toMerchant),
                clock.instant());
        dispute.balanceChanges.add(new StripeDispute.BalanceChange(
                ids.stripe("txn"), toMerchant, clock.instant().getEpochSecond()));
    }

    private void addCharge(StripePayment payment, @Nullable String declineCode) {
        if (payment.paymentMethod == null) {
            payment.paymentMethod = ids.stripe("pm");
        }
        payment.declineCode = declineCode;
        payment.charges.add(new StripePayment.Charge(
                ids.stripe("ch"), clock.instant().getEpochSecond(), payment.paymentMethod, declineCode));
    }

    private Transfer transfer(StripePayment payment, long amount) {
        Labels labels = new Labels("", Map.copyOf(payment.metadata), idempotencyKey);
        return new Transfer(
                payment.latestCharge().id(), amount, clock.instant(), labels, BalanceMovement.Status.SUCCEEDED);
    }

    private void intentEvent(String change, StripePayment payment) {
        emit("payment_intent." + change, payment, StripeJson.intent(payment));
    }

    private void chargeEvent(String change, StripePayment payment) {
        emit("charge." + change, payment, StripeJson.charge(payment, payment.latestCharge()));
    }

    private void disputeEvent(String change, StripePayment payment, StripeDispute dispute) {
        emit("charge.dispute." + change, payment, StripeJson.dispute(payment, dispute));
    }

    private void emit(String type, StripePayment payment, ObjectNode object) {
        String id = ids.stripe("evt");
        String account = payment.terms.account();
        long created = clock.instant().getEpochSecond();
        ObjectNode event = SandboxJson.object().put("id", id).put("object", "event");
        if (!account.isEmpty()) {
            event.put("account", account);
        }
        event.put("api_version", payment.apiVersion)
                .put("created", created)
                .putObject("data")
                .set("object", object);
        event.put("livemode", false).put("pending_webhooks", 1);
        event.putObject("request")
                .put("id", requestId)
                .put("idempotency_key", idempotencyKey.isEmpty() ? null : idempotencyKey);
        events.accept(
                new SimulatedStripeEvent(id, type, created, SandboxJson.indented(event.put("type", type)), payment));
    }
}

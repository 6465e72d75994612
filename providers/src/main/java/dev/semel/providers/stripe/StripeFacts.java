package dev.semel.providers.stripe;

import dev.semel.core.Fact;
import dev.semel.core.Fact.Basis;
import dev.semel.core.Fact.Outcome;
import dev.semel.core.Fact.ReferenceKind;
import dev.semel.core.Fact.Stage;
import dev.semel.core.Money;
import dev.semel.core.OperationKind;
import dev.semel.core.Subject;
import dev.semel.core.Subject.Link;
import dev.semel.providers.UnreadableException;
import dev.semel.providers.support.Fields;
import dev.semel.providers.support.MinorUnits;
import dev.semel.providers.support.Texts;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Gathers the facts in Stripe's objects, as they stood at one moment. Each reader answers with the payment named. */
final class StripeFacts {
    static final MinorUnits UNITS = new MinorUnits(Map.of("ISK", 2, "UGX", 2, "MGA", 0));

    private static final int CHARGE_METADATA = 0;
    private static final int OWN_METADATA = 1;
    private static final int CLIENT_REFERENCE = 2;

    private final String type;
    private final Instant at;
    private final String orderKey;
    private final boolean releasesAreRefunds;
    private final List<Fact> facts = new ArrayList<>();
    private final List<String> aliases = new ArrayList<>();

    /** @param releasesAreRefunds whether the API version reports money never captured as refunded */
    StripeFacts(String type, Instant at, String orderKey, boolean releasesAreRefunds) {
        this.type = type;
        this.at = at;
        this.orderKey = orderKey;
        this.releasesAreRefunds = releasesAreRefunds;
    }

    List<Fact> list() {
        return List.copyOf(facts);
    }

    Subject intent(Fields intent) {
        String status = intent.id("status");
        Money amount = money(intent, "amount");
        Money received = status.equals("succeeded") || intent.has("amount_received")
                ? money(intent, "amount_received")
                : amount.withMinorUnits(0);
        facts.add(new Fact.Requested(amount, false, at));
        boolean declined = type.equals("payment_intent.payment_failed") || intent.has("last_payment_error");
        Stage stage = switch (status) {
            case "requires_payment_method", "requires_source" -> declined ? Stage.FAILED : Stage.CREATED;
            case "requires_confirmation" -> Stage.CREATED;
            case "requires_action", "requires_source_action", "processing" -> Stage.PROCESSING;
            case "requires_capture", "succeeded" -> Stage.AUTHORIZED;
            case "canceled" -> Stage.CANCELED;
            default -> throw intent.unknown("status");
        };
        progress(stage);
        if (received.minorUnits() > 0 && (stage == Stage.AUTHORIZED || stage == Stage.CANCELED)) {
            facts.add(new Fact.CapturedTotal(received, Basis.STATED, at));
        }
        if (stage == Stage.CANCELED) {
            holdEnded(amount);
        } else if (received.minorUnits() > 0 && received.minorUnits() < amount.minorUnits()) {
            if (type.equals("payment_intent.succeeded")) {
                holdEnded(amount);
            } else if (status.equals("requires_capture") && intent.has("amount_capturable")) {
                facts.add(new Fact.Held(money(intent, "amount_capturable"), at));
            }
        }
        // Embedded charges are not snapshots of this moment, so only their IDs are taken.
        intent.at("charges")
                .list("data")
                .forEach(charge -> charge.optionalId("id").ifPresent(aliases::add));
        intent.optionalId("latest_charge").ifPresent(aliases::add);
        intent.at("last_payment_error").optionalId("charge").ifPresent(aliases::add);
        references(intent, OWN_METADATA);
        return madeBy(
                new Subject(intent.id("id"), Link.NAMED, aliases), operationOn(intent, OperationKind::makesPayment));
    }

    Subject madeBy(Subject payment, @Nullable String operation) {
        if (operation != null && OperationKind.isCheckout(operation) && payment.operation() == null) {
            facts.add(new Fact.Progress(Stage.CHECKOUT, Instant.EPOCH));
        }
        return payment.madeBy(operation);
    }

    Subject charge(Fields charge) {
        Money amount = money(charge, "amount");
        facts.add(new Fact.Requested(amount, charge.has("payment_intent"), at));
        // A pending or failed bank debit also says that it is captured, so the status comes first.
        switch (charge.id("status")) {
            case "pending" -> facts.add(new Fact.Progress(Stage.PROCESSING, at));
            case "failed" -> failedCharge(charge, amount);
            case "succeeded", "paid" -> succeededCharge(charge, amount);
            default -> throw charge.unknown("status");
        }
        if (type.equals("charge.expired")) {
            progress(Stage.CANCELED);
            holdEnded(amount);
        }
        references(charge, CHARGE_METADATA);
        String id = charge.id("id");
        aliases.add(id);
        return charge.optionalId("payment_intent")
                .map(intent -> madeBy(
                        new Subject(intent, Link.NAMED, aliases), operationOn(charge, OperationKind::makesPayment)))
                .orElseGet(() -> new Subject(id, Link.STANDALONE, aliases));
    }

    /** Stripe reports most late failures of a debit as disputes. Older kinds of debit fail the charge itself. */
    private void failedCharge(Fields charge, Money amount) {
        if (!type.equals("charge.failed")) {
            // This repeats an earlier failure, and says nothing of a hold that another attempt has made since.
            facts.add(new Fact.Progress(Stage.FAILED, at));
            return;
        }
        progress(Stage.FAILED);
        if (charge.has("failure_balance_transaction")
                || charge.flag("captured").orElse(false)
                || charge.at("payment_method_details").text("type").endsWith("_debit")) {
            facts.add(new Fact.Bounced(amount, true, at));
        }
    }

    private void succeededCharge(Fields charge, Money amount) {
        progress(Stage.AUTHORIZED);
        // Between captures the flag is still false, though amount_captured has grown.
        boolean isFinal = charge.flag("captured")
                .orElseThrow(() -> new UnreadableException(charge.pathOf("captured") + " is missing"));
        Money none = amount.withMinorUnits(0);
        Money captured = charge.has("amount_captured") ? money(charge, "amount_captured") : isFinal ? amount : none;
        Money refunded = charge.has("amount_refunded") ? money(charge, "amount_refunded") : none;
        long uncaptured = amount.minorUnits() - captured.minorUnits();
        boolean announcesRefund = type.equals("charge.refunded");
        if (captured.minorUnits() == 0) {
            if (uncaptured > 0 && refunded.minorUnits() >= uncaptured) {
                progress(Stage.CANCELED);
                holdEnded(amount);
            }
        } else if (uncaptured > 0 && isFinal) {
            capturedTotal(charge, captured, true);
            facts.add(new Fact.RefundedOrReleased(refunded, uncaptured, releasesAreRefunds, announcesRefund, at));
            if (type.equals("charge.captured")) {
                holdEnded(amount);
            }
        } else {
            capturedTotal(charge, captured, uncaptured > 0);
            if (uncaptured > 0) {
                facts.add(new Fact.Held(amount.withMinorUnits(uncaptured), at));
            }
            if (refunded.minorUnits() > 0) {
                facts.add(new Fact.RefundedTotal(refunded, announcesRefund, at));
            }
        }
        charge.at("refunds").list("data").forEach(this::addRefund);
    }

    /** Any later event repeats a capture that lies in the past, and the charge's own time is then the nearest known. */
    private void capturedTotal(Fields charge, Money captured, boolean partial) {
        boolean announcesCapture = type.equals("charge.succeeded")
                || type.equals("charge.captured")
                || type.equals("payment.created")
                || (partial && type.equals("charge.updated"));
        facts.add(
                announcesCapture
                        ? new Fact.CapturedTotal(captured, Basis.STATED, at)
                        : new Fact.CapturedTotal(
                                captured,
                                Basis.RESTATED,
                                charge.unixTime("created").orElse(at)));
    }

    Subject refund(Fields refund) {
        addRefund(refund);
        return ownerOf(refund);
    }

    private void addRefund(Fields refund) {
        Outcome outcome = switch (type.equals("refund.failed") ? "failed" : refund.id("status")) {
            case "pending", "requires_action" -> Outcome.PENDING;
            case "succeeded" -> Outcome.SUCCEEDED;
            case "failed", "canceled" -> Outcome.UNDONE;
            default -> throw refund.unknown("status");
        };
        Instant createdAt = refund.unixTime("created").orElse(at);
        aliases.add(refund.id("id"));
        if (refund.text("reason").equals("expired_uncaptured_charge")) {
            facts.add(new Fact.Progress(Stage.CANCELED, createdAt));
            facts.add(new Fact.Held(money(refund, "amount").withMinorUnits(0), createdAt));
            return;
        }
        if (refund.at("balance_transaction").text("reporting_category").equals("partial_capture_reversal")) {
            facts.add(new Fact.Released(money(refund, "amount"), createdAt));
        }
        facts.add(new Fact.Refund(
                refund.id("id"),
                operationOn(refund, OperationKind.REFUND::equals),
                money(refund, "amount"),
                outcome,
                createdAt,
                at));
    }

    Subject dispute(Fields dispute) {
        facts.addAll(new StripeDisputeFacts(dispute, type, at).facts());
        aliases.add(dispute.id("id"));
        return ownerOf(dispute);
    }

    Subject checkout(Fields session) {
        Money total = money(session, "amount_total");
        facts.add(new Fact.Requested(total, true, at));
        if (session.text("payment_status").equals("paid")) {
            facts.add(new Fact.CapturedTotal(total, Basis.INDIRECT, at));
        } else {
            Stage stage = switch (type) {
                case "checkout.session.async_payment_failed" -> Stage.FAILED;
                case "checkout.session.expired" -> Stage.ABANDONED;
                default -> Stage.PROCESSING;
            };
            facts.add(new Fact.Progress(stage, at));
        }
        references(session, CHARGE_METADATA);
        order(session.text("client_reference_id"), CLIENT_REFERENCE);
        reference(ReferenceKind.SUBSCRIPTION, session.optionalId("subscription"));
        return new Subject(session.id("payment_intent"), Link.NAMED, List.of(session.id("id")));
    }

    /** An event that a capture or a cancellation caused carries that call's key. */
    void causedBy(String idempotencyKey) {
        OperationKind.ofId(idempotencyKey)
                .filter(kind -> kind == OperationKind.CAPTURE || kind == OperationKind.CANCEL)
                .filter(kind -> type.equals("payment_intent.succeeded") || type.equals("payment_intent.canceled"))
                .ifPresent(kind -> facts.add(new Fact.Answer(idempotencyKey, Outcome.SUCCEEDED, at)));
    }

    private static @Nullable String operationOn(Fields object, Predicate<OperationKind> fits) {
        String operation = object.at("metadata").text(StripeCalls.OPERATION_KEY);
        return OperationKind.ofId(operation).filter(fits).isPresent() ? operation : null;
    }

    void reference(ReferenceKind kind, Optional<String> id) {
        id.ifPresent(value -> facts.add(new Fact.Reference(kind, value, 0, at)));
    }

    /** A refund or a dispute may name its intent, only its charge, or neither. */
    private Subject ownerOf(Fields object) {
        Optional<String> charge = object.optionalId("charge");
        charge.ifPresent(aliases::add);
        return object.optionalId("payment_intent")
                .map(intent -> new Subject(intent, Link.NAMED, aliases))
                .orElseGet(() -> new Subject(charge.orElse(object.id("id")), Link.MENTIONED, aliases));
    }

    private void references(Fields object, int orderRank) {
        order(object.at("metadata").text(orderKey), orderRank);
        reference(ReferenceKind.INVOICE, object.optionalId("invoice"));
        reference(ReferenceKind.CUSTOMER, object.optionalId("customer"));
    }

    private void order(String value, int rank) {
        if (!value.isEmpty()) {
            facts.add(new Fact.Reference(ReferenceKind.ORDER, Texts.reference(value), rank, at));
        }
    }

    private void progress(Stage stage) {
        facts.add(new Fact.Progress(stage, at));
        if (stage == Stage.FAILED) {
            // A failure ends any earlier hold. One from the same second belongs to the next attempt.
            facts.add(new Fact.Progress(Stage.RELEASED, at.minusMillis(1)));
        }
    }

    private void holdEnded(Money amount) {
        facts.add(new Fact.Held(amount.withMinorUnits(0), at));
    }

    static Money money(Fields object, String field) {
        return UNITS.toIso(object.integer(field), object.currency("currency"), object.pathOf(field));
    }
}

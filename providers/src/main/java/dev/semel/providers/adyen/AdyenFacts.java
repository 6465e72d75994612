package dev.semel.providers.adyen;

import dev.semel.core.Fact;
import dev.semel.core.Fact.CaveatKind;
import dev.semel.core.Fact.Funds;
import dev.semel.core.Fact.Outcome;
import dev.semel.core.Fact.ReferenceKind;
import dev.semel.core.Fact.Stage;
import dev.semel.core.Money;
import dev.semel.core.OperationKind;
import dev.semel.core.Reading;
import dev.semel.core.Subject;
import dev.semel.core.Subject.Link;
import dev.semel.providers.UnreadableException;
import dev.semel.providers.adapter.EventTypes;
import dev.semel.providers.support.MinorUnits;
import dev.semel.providers.support.Texts;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The facts in one item. Dates are unsigned and can change between retries, so a dispute is ordered by its event codes. */
final class AdyenFacts {
    static final MinorUnits UNITS = new MinorUnits(Map.of("ISK", 2, "CLP", 2, "CVE", 0, "IDR", 0));

    private final Item item;
    private final CaptureRules captureRules;
    private final Reference reference;
    private final Instant at;
    private final List<Fact> facts = new ArrayList<>();

    AdyenFacts(Item item, CaptureRules captureRules, Instant receivedAt) {
        this.item = item;
        this.reference = Reference.parse(item.text(Item.MERCHANT_REFERENCE));
        this.at = eventDate(item).orElse(receivedAt);
        this.captureRules = captureRules;
    }

    static Optional<Subject> paymentNamedBy(Item item) {
        String code = item.eventCode();
        String own = item.pspReference();
        Optional<String> original = code.equals("AUTHORISATION") ? Optional.empty() : item.originalReference();
        if (EventCodes.OF_PAYMENT.contains(code)) {
            return Optional.of(new Subject(original.orElse(own), Link.NAMED, List.of()));
        }
        if (!EventCodes.OF_MODIFICATION.contains(code)
                && !EventCodes.OF_DISPUTE.containsKey(code)
                && !code.equals("NOTIFICATION_OF_FRAUD")) {
            return original.map(payment -> new Subject(payment, Link.MENTIONED, List.of()));
        }
        return Optional.of(original.map(payment -> new Subject(payment, Link.NAMED, List.of(own)))
                .orElseGet(() -> new Subject(own, Link.MENTIONED, List.of())));
    }

    Reading read() {
        Optional<Subject> named = paymentNamedBy(item);
        if (EventCodes.TYPES.openingCases().contains(item.eventCode()) && !item.success()) {
            return EventTypes.REFUSED;
        }
        if (named.isEmpty()) {
            return new Reading.Ignored("an event type that moves no payment's money");
        }
        addFacts();
        if (facts.isEmpty()) {
            // It belongs in the payment's history, but does not show that the payment exists.
            return new Reading.AboutPayment(new Subject(named.get().id(), Link.MENTIONED, List.of()), facts, at, null);
        }
        item.optionalId(Item.MERCHANT_ACCOUNT)
                .ifPresent(account -> facts.add(new Fact.Reference(ReferenceKind.SUB_ACCOUNT, account, rank(), at)));
        // An order ID that was too long for an API call's reference went along as metadata.
        String order = reference.order().isEmpty() && reference.operation().isPresent()
                ? item.text(Item.ORDER_METADATA)
                : reference.order();
        if (!order.isEmpty()) {
            facts.add(new Fact.Reference(ReferenceKind.ORDER, Texts.reference(order), rank(), at));
        }
        Subject subject = named.get();
        if (EventCodes.OF_PAYMENT.contains(item.eventCode())) {
            subject = subject.madeBy(reference
                    .operation(OperationKind.PAYMENT, OperationKind.AUTHORIZATION)
                    // A session can have many attempts. Those that failed stand alone.
                    .filter(operation -> !OperationKind.isCheckout(operation)
                            || (item.eventCode().equals("AUTHORISATION") && item.success()))
                    .orElse(null));
        } else if (item.eventCode().equals("TECHNICAL_CANCEL")) {
            subject = cancelledByReference(subject);
        }
        Long providerAmount = hasAmount() && UNITS.differ(amount().currency()) ? value() : null;
        return new Reading.AboutPayment(subject, List.copyOf(facts), at, providerAmount);
    }

    /** This may be the first event to name the payment. A refusal names none that Adyen is sure to have. */
    private Subject cancelledByReference(Subject named) {
        return reference
                .cancelled()
                .or(() -> reference.operation(OperationKind.PAYMENT, OperationKind.AUTHORIZATION))
                .map(payment -> item.success() && named.link() == Link.NAMED
                        ? named.madeBy(payment)
                        : Subject.ofOperation(payment))
                .orElse(named);
    }

    /** A modification can have a reference of its own, so the payment's outranks it. */
    private int rank() {
        return EventCodes.OF_PAYMENT.contains(item.eventCode()) ? 1 : 0;
    }

    private void addFacts() {
        boolean success = item.success();
        switch (item.eventCode()) {
            case "AUTHORISATION" -> authorisation(success);
            case "CAPTURE" -> capture(success ? Outcome.SUCCEEDED : Outcome.REJECTED);
            case "CANCELLATION", "TECHNICAL_CANCEL" -> cancellation(success);
            case "REFUND" -> refund(success ? Outcome.SUCCEEDED : Outcome.REJECTED);
            default -> {
                if (success) {
                    addFactsOfSuccess();
                }
            }
        }
    }

    /** With {@code success: "false"}, these codes say that nothing happened. */
    private void addFactsOfSuccess() {
        switch (item.eventCode()) {
            case "AUTHORISATION_ADJUSTMENT" -> {
                facts.add(new Fact.Progress(Stage.AUTHORIZED, at));
                // Adyen adjusts only an authorisation that the merchant captures.
                facts.add(new Fact.Progress(Stage.AWAITS_CAPTURE, at));
                facts.add(new Fact.Requested(amount(), Fact.Priority.ADJUSTED, at));
            }
            case "CAPTURE_FAILED" -> captureFailed();
            case "EXPIRE" -> progress(Stage.CANCELED, true);
            case "OFFER_CLOSED" -> progress(Stage.ABANDONED, true);
            case "CANCEL_OR_REFUND" -> cancelOrRefund();
            case "REFUND_FAILED", "REFUNDED_REVERSED" -> {
                refund(Outcome.UNDONE);
                caveat(CaveatKind.REFUND_REVERSAL);
            }
            default ->
                Optional.ofNullable(EventCodes.OF_DISPUTE.get(item.eventCode())).ifPresent(this::dispute);
        }
    }

    private void authorisation(boolean success) {
        progress(success ? Stage.AUTHORIZED : Stage.FAILED, !success);
        if (!success) {
            return;
        }
        answer(OperationKind.PAYMENT, Outcome.SUCCEEDED);
        CaptureRules.Authorisation authorisation = new CaptureRules.Authorisation(
                item.text(Item.METHOD),
                item.operations(),
                reference.operation(OperationKind.AUTHORIZATION).isPresent(),
                at);
        if (captureRules.capturesAtOnce(authorisation)) {
            facts.add(new Fact.CapturedTotal(amount(), Fact.Basis.ASSUMED, at));
        } else if (captureRules.captureOf(authorisation).isEmpty()) {
            caveat(CaveatKind.PERHAPS_CAPTURED);
        }
        if (CaptureRules.holdsNothing(authorisation.method())) {
            // The event of a failed capture need not repeat the method.
            facts.add(new Fact.Progress(Stage.NOTHING_RESERVED, at));
        }
    }

    private void cancelOrRefund() {
        switch (item.text(Item.MODIFICATION_ACTION)) {
            case "cancel" -> progress(Stage.CANCELED, true);
            case "refund" -> refund(Outcome.SUCCEEDED);
            default -> throw new UnreadableException(Item.MODIFICATION_ACTION + " says neither cancel nor refund");
        }
    }

    private void progress(Stage stage, boolean amountIsIncidental) {
        facts.add(new Fact.Progress(stage, at));
        if (hasAmount() || !amountIsIncidental) {
            facts.add(new Fact.Requested(amount(), amountIsIncidental, at));
        }
    }

    private void cancellation(boolean success) {
        if (success) {
            progress(Stage.CANCELED, true);
        }
        answer(OperationKind.CANCEL, success ? Outcome.SUCCEEDED : Outcome.REJECTED);
    }

    private void answer(OperationKind kind, Outcome outcome) {
        reference.operation(kind).ifPresent(operation -> facts.add(new Fact.Answer(operation, outcome, at)));
    }

    private void capture(Outcome outcome) {
        answer(OperationKind.CAPTURE, outcome);
        facts.add(new Fact.Capture(item.pspReference(), amount(), outcome, at));
        if (outcome == Outcome.SUCCEEDED && item.isRecapture()) {
            caveat(CaveatKind.RECAPTURE);
        }
    }

    /** A card's authorisation outlives a failed capture. A debit or a transfer has none to fall back on. */
    private void captureFailed() {
        capture(Outcome.UNDONE);
        if (CaptureRules.holdsNothing(item.text(Item.METHOD))) {
            facts.add(new Fact.Progress(Stage.BOUNCED, at));
        }
    }

    private void caveat(CaveatKind kind) {
        facts.add(new Fact.Caveat(kind, item.pspReference(), at));
    }

    private void refund(Outcome outcome) {
        facts.add(new Fact.Refund(
                item.pspReference(),
                reference.operation(OperationKind.REFUND).orElse(null),
                amount(),
                outcome,
                at,
                at));
    }

    private void dispute(EventCodes.DisputeStep report) {
        boolean idMayBePayments = item.originalReference().isEmpty();
        facts.add(new Fact.Dispute(
                item.pspReference(), amount(), report.state(), report.funds(), report.step(), idMayBePayments, at));
        if (report.funds() == Funds.RETURNED && !idMayBePayments) {
            caveat(CaveatKind.CHARGEBACK_REVERSAL);
        } else if (EventCodes.OF_LOST_ARBITRATION.contains(item.eventCode())) {
            caveat(CaveatKind.DISPUTE_LOST);
        }
    }

    private boolean hasAmount() {
        return !item.text(Item.VALUE).isEmpty();
    }

    private Money amount() {
        return UNITS.toIso(value(), Texts.currency(item.text(Item.CURRENCY), Item.CURRENCY), Item.VALUE);
    }

    private long value() {
        try {
            return Long.parseLong(item.text(Item.VALUE));
        } catch (NumberFormatException e) {
            throw new UnreadableException(Item.VALUE + " is not a whole number");
        }
    }

    private static Optional<Instant> eventDate(Item item) {
        try {
            return Optional.of(OffsetDateTime.parse(item.text(Item.EVENT_DATE)))
                    .filter(date -> date.getYear() >= 1970 && date.getYear() < 9999)
                    .map(date -> date.toInstant().truncatedTo(ChronoUnit.MILLIS));
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }
}

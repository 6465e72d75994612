package dev.semel.providers.stripe;

import static dev.semel.providers.support.Statement.ignored;

import dev.semel.core.Fact.ReferenceKind;
import dev.semel.core.Reading;
import dev.semel.core.Subject;
import dev.semel.core.Subject.Link;
import dev.semel.providers.UnreadableException;
import dev.semel.providers.support.Fields;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads an event by the object that it carries: one object means the same under every event type. */
final class StripeEvent {
    private static final Pattern THIN_PAYMENT_TYPE =
            Pattern.compile("v1\\.(payment_intent|charge|refund|checkout\\.session)\\..*");
    private static final Pattern PAYMENT_TYPE =
            Pattern.compile("(payment_intent|charge|refund|checkout\\.session)\\..*");
    /** From this API version on, letting go of uncaptured money no longer makes a Refund. */
    private static final String FIRST_VERSION_WITHOUT_RELEASE_REFUNDS = "2025-03-31";

    private final Fields event;
    private final Fields object;
    private final String type;
    private final Instant at;
    private final StripeFacts facts;

    StripeEvent(Fields event, String orderKey, Instant receivedAt) {
        this.event = event;
        this.object = event.at("data").at("object");
        this.type = event.id("type");
        this.at = event.unixTime("created").orElse(receivedAt);
        boolean releasesAreRefunds = event.text("api_version").compareTo(FIRST_VERSION_WITHOUT_RELEASE_REFUNDS) < 0;
        this.facts = new StripeFacts(type, at, orderKey, releasesAreRefunds);
    }

    /** {@code completable} is whether the source has an API key, with which a thin event can be completed. */
    List<Reading> read(boolean completable) {
        if (THIN_PAYMENT_TYPE.matcher(type).matches()) {
            if (completable) {
                return List.of(new Reading.Incomplete());
            }
            throw new UnreadableException(
                    "a thin event carries no amounts; give the source an API key, or send it snapshot events");
        }
        Optional<Reading> transfer = StripeConnect.transferToSeller(
                object, event.optionalId("account").orElse(null));
        if (transfer.isPresent()) {
            return List.of(transfer.get());
        }
        return switch (object.text("object")) {
            case "payment_intent" -> about(facts.intent(object), "amount");
            case "charge" -> about(facts.charge(object), "amount");
            case "refund" -> about(facts.refund(object), "amount");
            case "dispute" -> about(facts.dispute(object), "amount");
            case "checkout.session" -> checkout();
            case "invoice" -> invoice();
            case "invoice_payment" -> invoicePayment();
            // Its charge is on the connected account, where it may be a transfer and no payment.
            case "application_fee" -> ignored("a platform's fee is no payment");
            default -> other();
        };
    }

    private List<Reading> checkout() {
        if (object.optionalId("payment_intent").isEmpty()) {
            return invoiceLink(object.optionalId("invoice"), object.optionalId("subscription"))
                    .orElse(ignored("a checkout without a payment intent moves no money itself"));
        }
        return about(facts.checkout(object), "amount_total");
    }

    /** An invoice may be paid outside Stripe, so it only lends its references to the payments that it names. */
    private List<Reading> invoice() {
        Optional<String> invoice = object.optionalId("id");
        Optional<String> subscription = object.optionalId("subscription")
                .or(() -> object.at("parent").at("subscription_details").optionalId("subscription"));
        List<Reading> readings =
                new ArrayList<>(invoiceLink(invoice, subscription).orElse(List.of()));
        Stream.concat(
                        Stream.of(object),
                        object.at("payments").list("data").stream().map(paid -> paid.at("payment")))
                .flatMap(payment -> paymentNamedBy(payment).stream())
                .findFirst()
                .ifPresent(payment -> {
                    facts.reference(ReferenceKind.INVOICE, invoice);
                    facts.reference(ReferenceKind.CUSTOMER, object.optionalId("customer"));
                    readings.addAll(mention(payment));
                });
        return readings.isEmpty() ? ignored("an invoice that names no payment or subscription") : readings;
    }

    private List<Reading> invoicePayment() {
        facts.reference(ReferenceKind.INVOICE, object.optionalId("invoice"));
        return paymentNamedBy(object.at("payment"))
                .map(this::mention)
                .orElse(ignored("an invoice paid outside Stripe"));
    }

    private List<Reading> other() {
        if (PAYMENT_TYPE.matcher(type).matches()) {
            throw new UnreadableException(
                    "data.object is missing, or is not the object that the event's type promises");
        }
        return paymentNamedBy(object).map(this::mention).orElse(ignored("an event type that moves no payment's money"));
    }

    private static Optional<String> paymentNamedBy(Fields object) {
        return object.optionalId("payment_intent").or(() -> object.optionalId("charge"));
    }

    private static Optional<List<Reading>> invoiceLink(Optional<String> invoice, Optional<String> subscription) {
        return invoice.flatMap(id -> subscription.map(owner -> List.of(new Reading.AboutInvoice(id, owner))));
    }

    private List<Reading> mention(String id) {
        return List.of(new Reading.AboutPayment(new Subject(id, Link.MENTIONED, List.of()), facts.list(), at, null));
    }

    private List<Reading> about(Subject subject, String amountField) {
        facts.reference(ReferenceKind.SUB_ACCOUNT, event.optionalId("account"));
        facts.causedBy(event.at("request").text("idempotency_key"));
        Long providerAmount =
                StripeFacts.UNITS.differ(object.currency("currency")) ? object.integer(amountField) : null;
        return List.of(new Reading.AboutPayment(subject, facts.list(), at, providerAmount));
    }
}

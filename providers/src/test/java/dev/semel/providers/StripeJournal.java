package dev.semel.providers;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.core.Derivation;
import dev.semel.core.Fact;
import dev.semel.core.JournalEntry;
import dev.semel.core.Payment;
import dev.semel.core.Reading;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** What Stripe's events about pi_1 come to, with each movement's day. */
record StripeJournal(Payment payment, List<String> movements) {
    static final int DAY = 86_400;

    private static final Endpoint STRIPE = Endpoint.stripe();

    static StripeJournal of(ObjectNode... events) {
        return of(List.of(events));
    }

    static StripeJournal of(List<ObjectNode> events) {
        List<Fact> facts = new ArrayList<>();
        events.forEach(
                event -> facts.addAll(((Reading.AboutPayment) STRIPE.read(event).get(0)).facts()));
        Derivation derived = Derivation.of("pi_1", facts);
        return new StripeJournal(
                derived.payment(),
                derived.entries().stream()
                        .sorted(Comparator.comparing(JournalEntry::occurredAt).thenComparing(JournalEntry::movement))
                        .map(entry -> "day %d %s %d"
                                .formatted(
                                        Duration.between(Endpoint.NOW, entry.occurredAt())
                                                .toDays(),
                                        entry.movement().name().toLowerCase(Locale.ROOT),
                                        entry.signedAmount()))
                        .toList());
    }
}

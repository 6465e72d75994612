package dev.semel.console;

import static java.util.Objects.requireNonNullElse;

import dev.semel.common.Json;
import dev.semel.ledger.Books;
import dev.semel.ledger.cases.CaseEvidence;
import dev.semel.ledger.cases.CaseKind;
import dev.semel.ledger.cases.Cases;
import dev.semel.ledger.cases.EvidenceField;
import dev.semel.ledger.events.ProviderKey;
import dev.semel.ledger.query.PaymentHistory;
import dev.semel.ledger.query.PaymentView;
import dev.semel.repair.cases.CaseResolver;
import dev.semel.topics.Cluster;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A case with its evidence, to be read beside what the ledger holds.
 *
 * @param evidence the case's own, by label
 * @param payload of the delivery that the case is about, if it is about one
 * @param booked the ledger's events on the case's subject
 * @param bookedPayload of the version that the ledger has, where two versions conflict
 */
public record CaseFile(
        Cases.Case found,
        Map<String, String> evidence,
        @Nullable Payload payload,
        List<PaymentView> payments,
        List<PaymentHistory.Event> booked,
        @Nullable Payload bookedPayload) {
    private static final int MOST_EVENTS = 20;

    public record Choice(CaseResolver.Decision decision, String label) {}

    static CaseFile read(Books books, Cluster cluster, Cases.Case found) {
        ProviderKey key = new ProviderKey(found.account(), requireNonNullElse(found.eventId(), ""));
        List<PaymentHistory.Event> booked = books.database()
                .snapshot(sql -> found.eventId() != null
                        ? PaymentHistory.event(sql, key).stream().toList()
                        : found.paymentId() == null ? List.of() : PaymentHistory.eventsOf(sql, found.paymentId()));
        List<PaymentView> payments = books.database()
                .snapshot(sql -> Stream.concat(
                                Stream.ofNullable(found.paymentId()),
                                found.evidence() instanceof CaseEvidence.PaidOrder order
                                        ? order.payments().stream()
                                        : Stream.empty())
                        .flatMap(id ->
                                books.payments().find(sql, books.accounts().of(null), id).stream())
                        .distinct()
                        .toList());
        String place = found.evidence() instanceof CaseEvidence.ReceivedEvent event ? event.place() : null;
        return new CaseFile(
                found,
                labelled(found.evidence()),
                place == null ? null : Payload.fetch(cluster, place, key),
                payments,
                booked.subList(Math.max(0, booked.size() - MOST_EVENTS), booked.size()),
                found.kind() == CaseKind.CONFLICTING_EVENT && !booked.isEmpty()
                        ? Payload.fetch(cluster, booked.get(0).place(), key)
                        : null);
    }

    private static Map<String, String> labelled(CaseEvidence evidence) {
        Map<String, String> fields = new LinkedHashMap<>();
        for (EvidenceField field : EvidenceField.of(evidence)) {
            String label = Words.label(field.name());
            if (field.currency() != null) {
                fields.put(label, Words.money(((Number) field.value()).longValue(), field.currency()));
            } else if (field.name().endsWith("_at")) {
                fields.put(label, Words.time(Instant.parse(field.value().toString())));
            } else if (!field.name().endsWith("_currency")) {
                fields.put(label, Words.text(Json.tree(field.value())));
            }
        }
        return fields;
    }

    /** Whether an operator's outcome still holds its place in the books. */
    public boolean canUndo() {
        return found.kind() == CaseKind.UNRESOLVED_PAYMENT
                && booked.stream()
                        .anyMatch(event ->
                                event.id().equals(found.id()) && !event.facts().isEmpty());
    }

    public boolean canRetry() {
        return CaseResolver.canRetry(found.kind());
    }

    /** What resolving this case can say about money. */
    public List<Choice> choices() {
        Choice nothing = new Choice(CaseResolver.Decision.NONE, "Book nothing");
        return switch (found.kind()) {
            case CONFLICTING_EVENT ->
                List.of(
                        new Choice(CaseResolver.Decision.NONE, "Keep the version that is booked"),
                        new Choice(CaseResolver.Decision.TAKE_REPEAT, "Take the repeat: book it instead"));
            case UNRESOLVED_PAYMENT ->
                List.of(
                        nothing,
                        new Choice(CaseResolver.Decision.SUCCEEDED, "The call succeeded"),
                        new Choice(CaseResolver.Decision.FAILED, "The call failed"));
            case MISSING_IN_LEDGER, AMOUNT_MISMATCH, REFUND_MISMATCH ->
                found.evidence() instanceof CaseEvidence.Mismatch mismatch && mismatch.lineId() != null
                        ? List.of(
                                nothing, new Choice(CaseResolver.Decision.ACCEPT, "Accept the report's line: book it"))
                        : List.of(nothing);
            default -> List.of(nothing);
        };
    }
}

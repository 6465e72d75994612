package dev.semel.console.view;

import static java.util.Objects.requireNonNullElse;

import dev.semel.admin.CaseDetail;
import dev.semel.ledger.Books;
import dev.semel.ledger.cases.CaseEvidence;
import dev.semel.ledger.cases.CaseKind;
import dev.semel.ledger.cases.Cases;
import dev.semel.ledger.cases.EvidenceField;
import dev.semel.ledger.events.ProviderKey;
import dev.semel.ledger.query.PaymentHistory;
import dev.semel.ledger.query.PaymentView;
import dev.semel.repair.cases.CaseResolver;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A case with its evidence, to be read beside what the ledger holds.
 *
 * @param evidence the text of each field, by its label
 * @param payload of the delivery that the case is about, if it is about one
 * @param booked the ledger's events on the case's subject
 * @param bookedPayload of the version that the ledger has, where two versions conflict
 */
public record CaseView(
        Cases.Case found,
        Map<String, String> evidence,
        @Nullable PayloadView payload,
        List<PaymentView> payments,
        List<PaymentHistory.Event> booked,
        @Nullable PayloadView bookedPayload) {
    private static final int MOST_EVENTS = 20;

    public static CaseView read(Books books, PayloadView.Viewer payloads, Cases.Case found) {
        ProviderKey key = new ProviderKey(found.account(), requireNonNullElse(found.eventId(), ""));
        var booked = books.snapshot(sql -> CaseDetail.of(sql, found).booked());
        Set<String> ids =
                new LinkedHashSet<>(Stream.ofNullable(found.paymentId()).toList());
        if (found.evidence() instanceof CaseEvidence.PaidOrder order) {
            ids.addAll(order.payments());
        }
        List<PaymentView> payments = books.snapshot(sql -> ids.stream()
                .flatMap(id -> books.payments().find(sql, books.accounts().of(null), id).stream())
                .distinct()
                .toList());
        String place = found.evidence() instanceof CaseEvidence.ReceivedEvent event ? event.place() : null;
        return new CaseView(
                found,
                labelled(found.evidence()),
                place == null ? null : payloads.of(place, key),
                payments,
                booked.subList(Math.max(0, booked.size() - MOST_EVENTS), booked.size()),
                found.kind() == CaseKind.CONFLICTING_EVENT && !booked.isEmpty()
                        ? payloads.of(booked.get(0).place(), key)
                        : null);
    }

    private static Map<String, String> labelled(CaseEvidence evidence) {
        Map<String, String> fields = new LinkedHashMap<>();
        for (EvidenceField field : EvidenceField.of(evidence)) {
            String label = DisplayFormat.label(field.name());
            if (field.currency() != null) {
                fields.put(label, DisplayFormat.money(((Number) field.value()).longValue(), field.currency()));
            } else if (field.name().endsWith("_at")) {
                fields.put(label, DisplayFormat.time(Instant.parse(field.value().toString())));
            } else if (!field.name().endsWith("_currency")) {
                fields.put(label, DisplayFormat.text(field.value()));
            }
        }
        return fields;
    }

    /** Whether the case was resolved with an outcome that can still be undone. */
    public boolean canUndo() {
        return found.kind() == CaseKind.UNRESOLVED_PAYMENT
                && booked.stream()
                        .anyMatch(event ->
                                event.id().equals(found.id()) && !event.facts().isEmpty());
    }

    public boolean canRetry() {
        return CaseResolver.canRetry(found.kind());
    }
}

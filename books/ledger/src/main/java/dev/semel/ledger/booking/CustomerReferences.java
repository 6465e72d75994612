package dev.semel.ledger.booking;

import dev.semel.common.LostRaceException;
import dev.semel.core.Fact;
import dev.semel.core.Fact.ReferenceKind;
import dev.semel.core.Fingerprint;
import dev.semel.core.Payment;
import dev.semel.core.Subject;
import dev.semel.database.Sql;
import dev.semel.ledger.events.Cause;
import dev.semel.ledger.events.Evidence;
import dev.semel.ledger.events.FactCodec;
import dev.semel.ledger.events.ProviderKey;
import dev.semel.ledger.events.StoredFacts;
import dev.semel.ledger.query.PaymentRow;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds one customer's ID in the stored facts and the payments, and takes it out. */
public record CustomerReferences(Sql sql, Ledger ledger, String customer) {
    /** What the published changes carry in place of an event's ID. */
    private static final String CAUSE = "erasure";

    /** The account of each payment that an event names the customer for, even where a later one names another. */
    public Map<String, String> accountsByPayment(List<String> accounts) {
        return sql.map(
                "SELECT DISTINCT payment_id, account FROM events WHERE strpos(facts, ?) > 0 AND account = ANY(?)",
                String.class,
                String.class,
                FactCodec.mentionOf(customer),
                accounts);
    }

    /** Locks the payments until the caller's transaction ends. */
    public List<PaymentRow> lock(Set<String> paymentIds) {
        List<PaymentRow> payments = PaymentRow.lock(sql, paymentIds);
        if (payments.size() < paymentIds.size() || payments.stream().anyMatch(row -> row.mergedInto() != null)) {
            throw new LostRaceException("A payment was merged meanwhile");
        }
        return payments;
    }

    /** Publishes a change of each locked payment that showed the customer. Answers with the number of events rewritten. */
    public int removeFrom(List<PaymentRow> payments) {
        List<EventRow> events = sql.stream(
                        EventRow.SELECT + "WHERE payment_id = ANY(?) AND strpos(facts, ?) > 0",
                        EventRow.class,
                        payments.stream().map(PaymentRow::id).toList(),
                        FactCodec.mentionOf(customer))
                .map(event -> event.withFacts(without(customer, event.facts())))
                .toList();
        EventRow.COLUMNS.replace(sql, events, "event_id, account");
        republish(payments.stream()
                .filter(row -> customer.equals(row.reference(ReferenceKind.CUSTOMER)))
                .toList());
        return events.size();
    }

    static List<Fact> without(String customer, @Nullable String storedFacts) {
        return FactCodec.decode(storedFacts).stream()
                .filter(fact -> !Fact.customerIn(fact).equals(Optional.of(customer)))
                .toList();
    }

    /** Only the customer is derived again: today's rules could move the money of a payment that an earlier version booked. */
    private void republish(List<PaymentRow> payments) {
        Postings postings = ledger.begin(sql);
        postings.invoices().readFor(payments.stream());
        Map<String, List<Fact>> facts =
                StoredFacts.of(sql, payments.stream().map(PaymentRow::id).toList());
        List<PaymentRow> changed = new ArrayList<>();
        for (PaymentRow before : payments) {
            Payment derived = Payment.derive(before.providerId(), facts.getOrDefault(before.id(), List.of()));
            PaymentRow after = new PaymentRow(
                    before.id(),
                    before.account(),
                    before.providerId(),
                    before.link(),
                    before.listed(),
                    null,
                    before.payment()
                            .with(ReferenceKind.CUSTOMER, derived.references().get(ReferenceKind.CUSTOMER)),
                    before.aliases(),
                    before.doubtfulSince(),
                    postings.versionAfter(before.version(), true),
                    before.createdAt(),
                    postings.now());
            changed.add(after);
            if (before.link() != Subject.Link.MENTIONED) {
                ProviderKey key = new ProviderKey(before.account(), CAUSE);
                postings.post(
                        before,
                        after,
                        new Evidence(
                                key, CAUSE, Cause.OPERATOR, Fingerprint.of(1, CAUSE), postings.now(), null, List.of()));
            }
        }
        DraftStore.PAYMENTS.replace(sql, changed, "id");
        postings.write(sql);
    }
}

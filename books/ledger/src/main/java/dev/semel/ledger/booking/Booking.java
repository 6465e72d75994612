package dev.semel.ledger.booking;

import static java.util.Objects.requireNonNull;

import dev.semel.common.LostRaceException;
import dev.semel.core.Fingerprint;
import dev.semel.core.Reading;
import dev.semel.database.Sql;
import dev.semel.ledger.cases.Cases;
import dev.semel.ledger.cases.NewCase;
import dev.semel.ledger.events.Evidence;
import dev.semel.ledger.events.ProviderKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Books one batch of evidence: read and lock, decide in memory, then write in sets. */
final class Booking {

    private final Sql sql;
    private final RepeatPolicy policy;
    private final Postings postings;
    private final PaymentListener listener;
    private final Map<ProviderKey, EventRow> stored = new HashMap<>();
    private final Map<ProviderKey, Evidence> taken = new TreeMap<>();
    private final Map<ProviderKey, PaymentDraft> paymentOf = new HashMap<>();
    private final Repeats repeats = new Repeats();
    private int unreadable;

    Booking(Sql sql, RepeatPolicy policy, Postings postings, PaymentListener listener) {
        this.listener = listener;
        this.sql = sql;
        this.policy = policy;
        this.postings = postings;
    }

    BookingResult run(List<Evidence> batch) {

        stored.putAll(EventRow.find(sql, batch.stream().map(Evidence::key).toList()));
        List<Evidence> admitted = batch.stream().filter(this::admit).toList();

        Set<ProviderKey> names =
                admitted.stream().flatMap(PaymentDrafts::namesIn).collect(Collectors.toSet());
        InvoiceLinks invoices = postings.invoices();
        Set<String> touched = new HashSet<>(invoices.take(admitted));
        admitted.forEach(evidence -> formerPayment(evidence).ifPresent(touched::add));
        DraftStore store = new DraftStore(sql, names, touched);
        PaymentDrafts drafts = store.drafts();
        invoices.readFor(drafts.all().stream().map(PaymentDraft::row));
        drafts.all().forEach(draft -> invoices.newLinkOf(draft.row()).ifPresent(draft::reconsider));
        admitted.forEach(evidence -> apply(evidence, drafts));
        drafts.all().forEach(draft -> draft.derive(postings));

        store.write(listener);
        int fresh = writeEvents();
        repeats.write(sql, postings.now());
        announceChanges(drafts);
        postings.write(sql);
        return new BookingResult(fresh, unreadable, postings.redated(), postings.changes());
    }

    private boolean admit(Evidence evidence) {
        EventRow known = stored.get(evidence.key());
        Evidence earlier = taken.get(evidence.key());
        Fingerprint first = earlier != null ? earlier.fingerprint() : known != null ? known.fingerprint() : null;
        if (first != null && policy != RepeatPolicy.REPLACE) {
            if (first.conflictsWith(evidence.fingerprint())) {
                repeats.conflict(evidence);
                return false;
            }
            boolean sameDelivery =
                    earlier == null && requireNonNull(known).receivedAt().equals(evidence.receivedAt());
            if (policy == RepeatPolicy.FIRST_WINS && !sameDelivery) {
                repeats.duplicate(evidence.key(), evidence.receivedAt());
            }
            if (policy == RepeatPolicy.FIRST_WINS || !sameDelivery) {
                return false;
            }
        }
        if (evidence.reading(Reading.Unreadable.class).isPresent()) {
            unreadable++;
        }
        if (known != null && known.isKeptOver(evidence)) {
            return false;
        }
        taken.put(evidence.key(), evidence);
        return true;
    }

    private Optional<String> formerPayment(Evidence evidence) {
        return Optional.ofNullable(stored.get(evidence.key())).map(EventRow::paymentId);
    }

    private void apply(Evidence evidence, PaymentDrafts drafts) {
        Optional<PaymentDraft> former = formerPayment(evidence).map(drafts::withId);
        if (former.isPresent() && !former.get().holds(evidence.key().id())) {
            throw new LostRaceException("An event was read again meanwhile");
        }
        former.ifPresent(draft -> draft.withdraw(evidence));
        evidence.reading(Reading.AboutPayment.class).ifPresent(reading -> {
            PaymentDraft payment = drafts.resolve(evidence, reading.subject());
            payment.add(evidence, reading.facts());
            paymentOf.put(evidence.key(), payment);
            // Readings that replace others are applied together, so that no half-corrected version is booked.
            if (!payment.isBusy() && former.isEmpty()) {
                payment.derive(postings);
            }
        });
    }

    private int writeEvents() {
        List<EventRow> added = new ArrayList<>();
        List<EventRow> replaced = new ArrayList<>();
        List<NewCase> opened = new ArrayList<>();
        List<String> mended = new ArrayList<>();
        List<EventRow> incomplete = new ArrayList<>();
        UnknownTypes unknownTypes = new UnknownTypes();
        taken.forEach((key, evidence) -> {
            PaymentDraft payment = paymentOf.get(key);
            EventRow row = EventRow.of(
                    evidence, payment == null ? null : payment.survivor().id());
            EventRow before = stored.get(key);
            unknownTypes.count(before, row);
            if (before == null) {
                added.add(row);
            } else if (!before.hasSameReading(row)) {
                replaced.add(row);
            }
            if (row.outcome() == EventRow.Outcome.INCOMPLETE) {
                incomplete.add(row);
            }
            if (row.outcome() == EventRow.Outcome.UNREADABLE) {
                opened.add(NewCase.unreadable(evidence, requireNonNull(row.note())));
            } else if (before != null && before.outcome() == EventRow.Outcome.UNREADABLE) {
                mended.add(NewCase.unreadableId(key));
            }
        });
        EventRow.COLUMNS.copy(sql, added);
        EventRow.COLUMNS.replace(sql, replaced, "event_id, account");
        IncompleteEvents.add(sql, incomplete);
        unknownTypes.write(sql);
        Cases.open(sql, opened, postings.now());
        Cases.closeByItself(sql, mended, "The event was read again, and understood", postings.now());
        return added.size();
    }

    private void announceChanges(PaymentDrafts drafts) {
        List<String> known = drafts.all().stream()
                .filter(draft -> draft.stored() != null)
                .map(PaymentDraft::id)
                .toList();
        if (!known.isEmpty()) {
            listener.changed(sql, known);
        }
    }
}

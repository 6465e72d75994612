package dev.semel.ledger.booking;

import static java.util.Objects.requireNonNull;

import dev.semel.core.Derivation;
import dev.semel.core.Fact;
import dev.semel.core.MissedBeginning;
import dev.semel.core.Payment;
import dev.semel.core.Reading;
import dev.semel.core.Subject;
import dev.semel.core.Subject.Link;
import dev.semel.ledger.events.Evidence;
import dev.semel.ledger.query.PaymentRow;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A payment while a batch works on it: all of its facts, and the last version derived from them. */
final class PaymentDraft {
    /** With more evidence than this, a payment is derived once a batch rather than once an event. */
    private static final int BUSY = 64;

    private final String id;
    private final String account;
    private final @Nullable Instant start;
    private final @Nullable PaymentRow stored;
    private final Map<String, List<Fact>> factsByEvent = new HashMap<>();
    private final Set<String> aliases = new LinkedHashSet<>();
    private final BookedEntries booked = new BookedEntries();
    private @Nullable PaymentRow current;
    private @Nullable Evidence lastEvidence;
    private @Nullable String providerId;
    private @Nullable Evidence noteOfStart;
    private @Nullable PaymentDraft mergedInto;
    private Link link;

    PaymentDraft(String id, String account, @Nullable Instant start, @Nullable String providerId, Link link) {
        this.start = start;
        this.id = id;
        this.account = account;
        this.stored = null;
        this.providerId = providerId;
        this.link = link;
    }

    PaymentDraft(PaymentRow stored, @Nullable Instant start) {
        this.start = start;
        this.id = stored.id();
        this.account = stored.account();
        this.stored = stored;
        this.current = stored;
        this.providerId = stored.providerId();
        this.link = stored.link();
        this.aliases.addAll(stored.aliases());
    }

    String id() {
        return id;
    }

    Link link() {
        return link;
    }

    @Nullable
    String providerId() {
        return providerId;
    }

    @Nullable
    PaymentRow stored() {
        return stored;
    }

    Set<String> aliases() {
        return aliases;
    }

    /** Itself, or the payment that it has become part of. */
    PaymentDraft survivor() {
        return mergedInto == null ? this : mergedInto.survivor();
    }

    boolean isMerged() {
        return mergedInto != null;
    }

    boolean isBusy() {
        return factsByEvent.size() > BUSY;
    }

    boolean holds(String eventId) {
        return factsByEvent.containsKey(eventId);
    }

    void load(String eventId, List<Fact> facts) {
        factsByEvent.put(eventId, facts);
    }

    BookedEntries booked() {
        return booked;
    }

    void name(String name, Link atLeast) {
        providerId = name;
        link = link.compareTo(atLeast) < 0 ? atLeast : link;
    }

    void add(Evidence evidence, List<Fact> facts) {
        factsByEvent.put(evidence.key().id(), facts);
        lastEvidence = evidence;
    }

    void withdraw(Evidence evidence) {
        factsByEvent.remove(evidence.key().id());
        lastEvidence = evidence;
    }

    /** Has the next {@link #derive} derive the payment again from the facts that it already has. */
    void reconsider(Evidence cause) {
        lastEvidence = cause;
    }

    void mergeInto(PaymentDraft other, Evidence evidence) {
        other.factsByEvent.putAll(factsByEvent);
        other.aliases.addAll(aliases);
        other.lastEvidence = evidence;
        factsByEvent.clear();
        aliases.clear();
        mergedInto = other;
        lastEvidence = evidence;
    }

    /** Derives the payment again, and records how it and its journal differ from before. */
    void derive(Postings postings) {
        if (lastEvidence == null) {
            return;
        }
        List<Fact> facts = new ArrayList<>();
        factsByEvent.values().forEach(facts::addAll);
        noteStartIfMissed(facts, postings.now());
        Derivation derived = Derivation.of(providerId, facts);
        Payment payment = derived.payment();
        boolean listed = link != Link.MENTIONED
                && facts.stream().anyMatch(fact -> !(fact instanceof Fact.Start note) || note.paymentIsOlder());
        PaymentRow before = current;
        boolean changed = before == null
                || !payment.equals(before.payment())
                || listed != before.listed()
                || (before.equals(stored)
                        && postings.invoices().newLinkOf(before).isPresent())
                || !Objects.equals(providerId, before.providerId());
        long version = postings.versionAfter(before == null ? 0 : before.version(), changed);
        PaymentRow after = new PaymentRow(
                id,
                account,
                providerId,
                link,
                listed,
                mergedInto == null ? null : mergedInto.id(),
                payment,
                List.copyOf(aliases),
                doubtfulSince(payment, postings.now()),
                version,
                before == null ? firstKnown(facts, lastEvidence.receivedAt()) : before.createdAt(),
                changed || before == null ? postings.now() : before.updatedAt());
        if (link != Link.MENTIONED) {
            if (changed) {
                postings.post(before, after, lastEvidence);
            }
            // A better date changes the journal even where it leaves the payment as it was.
            postings.book(after, booked, derived.entries(), lastEvidence);
        }
        current = after;
        lastEvidence = null;
    }

    /** Marks a payment from before the account's start in this same version, so that downstream services never see it unmarked. */
    private void noteStartIfMissed(List<Fact> facts, Instant now) {
        if (start == null
                || link == Link.MENTIONED
                || facts.stream().anyMatch(fact -> fact instanceof Fact.Start || fact instanceof Fact.Opening)
                || !MissedBeginning.wasMissed(facts, start)) {
            return;
        }
        noteOfStart = PreexistingPayments.start(account, id, new Subject(id, link, List.of()), start, now);
        List<Fact> noted =
                noteOfStart.reading(Reading.AboutPayment.class).orElseThrow().facts();
        factsByEvent.put(noteOfStart.key().id(), noted);
        facts.addAll(noted);
    }

    /** The fact about the account's start that this batch added to it, which is still to be stored. */
    Optional<EventRow> noteOfStart() {
        return Optional.ofNullable(noteOfStart)
                .map(note -> EventRow.of(note, survivor().id()));
    }

    /** An imported payment keeps its own date, or years of them would bury today's in every list. */
    private static Instant firstKnown(List<Fact> facts, Instant receivedAt) {
        return facts.stream()
                .filter(Fact.Opening.class::isInstance)
                .map(Fact::at)
                .min(Comparator.naturalOrder())
                .orElse(receivedAt);
    }

    private @Nullable Instant doubtfulSince(Payment payment, Instant now) {
        boolean moneyWaitsForLink = link == Link.MENTIONED
                && (payment.totals().captured() > 0
                        || !payment.refunds().isEmpty()
                        || !payment.disputes().isEmpty());
        if (payment.doubts().isEmpty() && !moneyWaitsForLink) {
            return null;
        }
        return current == null || current.doubtfulSince() == null ? now : current.doubtfulSince();
    }

    PaymentRow row() {
        return requireNonNull(current);
    }
}

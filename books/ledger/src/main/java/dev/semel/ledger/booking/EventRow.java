package dev.semel.ledger.booking;

import dev.semel.core.Fact;
import dev.semel.core.Fingerprint;
import dev.semel.core.Reading;
import dev.semel.database.Columns;
import dev.semel.database.Sql;
import dev.semel.ledger.events.Cause;
import dev.semel.ledger.events.Evidence;
import dev.semel.ledger.events.FactCodec;
import dev.semel.ledger.events.ProviderKey;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jdbi.v3.core.mapper.Nested;
import org.jspecify.annotations.Nullable;

/** A row of {@code events}. */
public record EventRow(
        @Nested ProviderKey key,
        String type,
        Cause origin,
        String fingerprintText,
        Outcome outcome,
        @Nullable String note,
        @Nullable String paymentId,
        @Nullable String facts,
        @Nullable Long providerAmount,
        @Nullable Instant occurredAt,
        Instant receivedAt,
        @Nullable String place) {

    public enum Outcome {
        BOOKED,
        IGNORED,
        /** It waits for the provider's API to supply its amounts. */
        INCOMPLETE,
        UNREADABLE
    }

    static final String SELECT = """
            SELECT event_id AS id, account, type, origin, fingerprint AS fingerprint_text, outcome, note, payment_id, facts,
                   provider_amount, occurred_at, received_at, place
            FROM events
            """;

    public static final Columns<EventRow> COLUMNS = new Columns<EventRow>("events")
            .text("event_id", row -> row.key().id())
            .text("account", row -> row.key().account())
            .text("type", EventRow::type)
            .text("origin", EventRow::origin)
            .text("fingerprint", EventRow::fingerprintText)
            .text("outcome", EventRow::outcome)
            .text("note", EventRow::note)
            .text("payment_id", EventRow::paymentId)
            .text("facts", EventRow::facts)
            .number("provider_amount", EventRow::providerAmount)
            .time("occurred_at", EventRow::occurredAt)
            .time("received_at", EventRow::receivedAt)
            .text("place", EventRow::place);

    public Fingerprint fingerprint() {
        return Fingerprint.parse(fingerprintText);
    }

    public static EventRow of(Evidence evidence, @Nullable String paymentId) {
        Optional<Reading.AboutPayment> about = evidence.reading(Reading.AboutPayment.class);
        Optional<String> unreadable = evidence.reading(Reading.Unreadable.class).map(Reading.Unreadable::cause);
        Optional<String> ignored = evidence.reading(Reading.UnknownType.class)
                .map(unknown -> UnknownTypes.NOTE)
                .or(() -> evidence.reading(Reading.Ignored.class).map(Reading.Ignored::reason));
        return new EventRow(
                evidence.key(),
                evidence.type(),
                evidence.cause() == Cause.REPLAY ? Cause.WEBHOOK : evidence.cause(),
                evidence.fingerprint().toString(),
                outcomeOf(evidence),
                unreadable.or(() -> ignored).orElse(null),
                paymentId,
                about.map(reading -> FactCodec.encode(reading.facts())).orElse(null),
                about.map(Reading.AboutPayment::providerAmount).orElse(null),
                about.map(reading -> reading.at().truncatedTo(ChronoUnit.MILLIS))
                        .orElse(null),
                evidence.receivedAt(),
                evidence.place());
    }

    EventRow withFacts(List<Fact> others) {
        return new EventRow(
                key,
                type,
                origin,
                fingerprintText,
                outcome,
                note,
                paymentId,
                FactCodec.encode(others),
                providerAmount,
                occurredAt,
                receivedAt,
                place);
    }

    /** Whether the other row says the same, wherever its payload was read from. */
    public boolean hasSameReading(EventRow other) {
        return outcome == other.outcome
                && fingerprintText.equals(other.fingerprintText)
                && Objects.equals(note, other.note)
                && Objects.equals(paymentId, other.paymentId)
                && Objects.equals(facts, other.facts);
    }

    private static Outcome outcomeOf(Evidence evidence) {
        if (evidence.reading(Reading.Unreadable.class).isPresent()) {
            return Outcome.UNREADABLE;
        }
        if (evidence.reading(Reading.Incomplete.class).isPresent()) {
            return Outcome.INCOMPLETE;
        }
        boolean ignored = evidence.reading(Reading.Ignored.class).isPresent()
                || evidence.readings().equals(List.of(new Reading.UnknownType()));
        return ignored ? Outcome.IGNORED : Outcome.BOOKED;
    }

    /** Whether this row is kept in place of a new reading of its event, because that reading failed or is incomplete. */
    public boolean isKeptOver(Evidence again) {
        return switch (outcomeOf(again)) {
            case UNREADABLE ->
                (outcome == Outcome.BOOKED || outcome == Outcome.IGNORED)
                        && !again.reading(Reading.Unreadable.class)
                                .orElseThrow()
                                .understood();
            case INCOMPLETE -> outcome == Outcome.BOOKED;
            case BOOKED, IGNORED -> false;
        };
    }

    public static Map<ProviderKey, EventRow> find(Sql sql, Collection<ProviderKey> keys) {
        Map<ProviderKey, EventRow> found = new HashMap<>();
        sql.list(SELECT + "WHERE event_id = ANY(?)", EventRow.class, ProviderKey.ids(keys))
                .forEach(row -> found.put(row.key(), row));
        return found;
    }
}

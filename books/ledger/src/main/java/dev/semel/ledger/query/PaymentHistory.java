package dev.semel.ledger.query;

import dev.semel.core.LedgerAccount;
import dev.semel.core.Movement;
import dev.semel.database.Sql;
import dev.semel.ledger.events.Cause;
import dev.semel.ledger.events.FactCodec;
import dev.semel.ledger.events.FactWording;
import dev.semel.ledger.events.ProviderKey;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A payment with all that led to it. */
public record PaymentHistory(
        PaymentView payment, List<Event> events, List<Transition> transitions, List<Entry> journal) {

    /**
     * One piece of evidence.
     *
     * @param duplicates how often it was delivered again
     * @param providerAmount the provider's own integer, where its minor unit is not ISO's
     */
    public record Event(
            String id,
            String type,
            Cause origin,
            Instant receivedAt,
            @Nullable Instant occurredAt,
            long duplicates,
            List<String> facts,
            @Nullable Long providerAmount,
            @Nullable String place) {}

    public record Transition(long version, @Nullable String from, String to, Cause cause, String eventId, Instant at) {}

    /** {@code paymentId} is another payment's where that one was merged into this. */
    public record Entry(
            String paymentId,
            long version,
            Movement movement,
            boolean reversal,
            LedgerAccount debit,
            LedgerAccount credit,
            long amount,
            String currency,
            @Nullable String subAccount,
            Cause cause,
            String eventId,
            Instant occurredAt,
            Instant bookedAt) {

        public static final String FIELDS =
                "payment_id, version, movement, reversal, debit, credit, amount, currency, sub_account, cause, event_id, occurred_at, booked_at";
    }

    private static final String EVENTS = """
            SELECT event_id, type, origin, received_at, occurred_at, facts, provider_amount, place,
                   (SELECT duplicates FROM repeats r WHERE r.event_id = e.event_id AND r.account = e.account) AS duplicates
            FROM events e
            """;

    public static PaymentHistory of(Sql sql, PaymentView payment) {
        return new PaymentHistory(
                payment,
                eventsOf(sql, payment.id()),
                sql.list(
                        "SELECT version, from_state AS from, to_state AS to, cause, event_id, booked_at AS at FROM transitions WHERE payment_id = ? ORDER BY version",
                        Transition.class,
                        payment.id()),
                sql.list("SELECT " + Entry.FIELDS + """
                         FROM journal WHERE payment_id = ANY(ARRAY(SELECT id FROM payments WHERE id = ? OR merged_into = ?))
                        ORDER BY booked_at, payment_id, version, line
                        """, Entry.class, payment.id(), payment.id()));
    }

    public static List<Event> eventsOf(Sql sql, String paymentId) {
        return events(sql, "WHERE payment_id = ? ORDER BY received_at, event_id", paymentId);
    }

    public static Optional<Event> event(Sql sql, ProviderKey key) {
        return events(sql, "WHERE event_id = ? AND account = ?", key.id(), key.account()).stream()
                .findFirst();
    }

    private static List<Event> events(Sql sql, String condition, Object... arguments) {
        record Stored(
                String eventId,
                String type,
                Cause origin,
                Instant receivedAt,
                @Nullable Instant occurredAt,
                long duplicates,
                @Nullable String facts,
                @Nullable Long providerAmount,
                @Nullable String place) {}
        return sql.stream(EVENTS + condition, Stored.class, arguments)
                .map(row -> new Event(
                        row.eventId,
                        row.type,
                        row.origin,
                        row.receivedAt,
                        row.occurredAt,
                        row.duplicates,
                        FactWording.of(FactCodec.decode(row.facts)),
                        row.providerAmount,
                        row.place))
                .toList();
    }
}

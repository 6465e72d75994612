package dev.semel.ledger.query;

import dev.semel.database.Sql;
import dev.semel.ledger.events.ProviderKey;
import java.util.List;
import org.jdbi.v3.core.mapper.Nested;
import org.jspecify.annotations.Nullable;

/** What the ledger did with an event. {@code note} says why it was not booked. */
public record EventOutcome(
        @Nested ProviderKey key,
        String type,
        String outcome,
        @Nullable String note,
        @Nullable String paymentId) {
    /** The events with this ID, in any account. */
    public static List<EventOutcome> find(Sql sql, String id) {
        return sql.list(
                "SELECT account, event_id AS id, type, outcome, note, payment_id FROM events WHERE event_id = ? ORDER BY account",
                EventOutcome.class,
                id);
    }
}

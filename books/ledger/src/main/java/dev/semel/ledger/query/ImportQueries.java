package dev.semel.ledger.query;

import static java.util.stream.Collectors.toMap;

import dev.semel.core.Fact;
import dev.semel.core.Fingerprint;
import dev.semel.core.Payment;
import dev.semel.database.Sql;
import dev.semel.ledger.events.FactCodec;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.mapper.Nested;
import org.jspecify.annotations.Nullable;

/** What an import needs to know of one account's books. */
public record ImportQueries(Sql sql, String account) {
    /** Evidence as it was booked. */
    public record Stored(Fingerprint fingerprint, List<Fact> facts) {}

    /** By event ID. */
    public Map<String, Stored> evidence(Collection<String> eventIds) {
        record Event(
                String eventId,
                String fingerprint,
                @Nullable String facts) {}
        return sql.stream(
                        "SELECT event_id, fingerprint, facts FROM events WHERE event_id = ANY(?) AND account = ?",
                        Event.class,
                        eventIds,
                        account)
                .collect(toMap(
                        Event::eventId,
                        row -> new Stored(Fingerprint.parse(row.fingerprint), FactCodec.decode(row.facts))));
    }

    /** The payments that these IDs of the provider's lead to. */
    public Map<String, Payment> payments(Collection<String> names) {
        record Named(String alias, @Nested PaymentRow.Stored payment) {}
        String query = "SELECT alias, p.* FROM aliases a, LATERAL (" + PaymentRow.SELECT
                + "WHERE id = a.payment_id OFFSET 0) p WHERE alias = ANY(?) AND a.account = ? AND listed";
        return sql.stream(query, Named.class, names, account)
                .collect(toMap(Named::alias, named -> named.payment.row().payment()));
    }
}

package dev.semel.ledger.query;

import dev.semel.core.Fact;
import dev.semel.core.Fingerprint;
import dev.semel.core.Payment;
import dev.semel.database.Sql;
import dev.semel.ledger.events.FactCodec;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What an import needs to know of one account's books. */
public record ImportQueries(Sql sql, String account) {
    /** Evidence as it was booked. */
    public record Stored(Fingerprint fingerprint, List<Fact> facts) {}

    public static ImportQueries in(Sql sql, String account) {
        // An import fills tables that were empty when their plans were made.
        sql.update("SET LOCAL enable_seqscan = off");
        return new ImportQueries(sql, account);
    }

    /** By event ID. */
    public Map<String, Stored> evidence(Collection<String> eventIds) {
        Map<String, Stored> found = new HashMap<>();
        sql.each(
                "SELECT event_id, fingerprint, facts FROM events WHERE event_id = ANY(?) AND account = ?",
                row -> found.put(
                        row.text("event_id"),
                        new Stored(
                                Fingerprint.parse(row.text("fingerprint")),
                                FactCodec.decode(row.optionalText("facts")))),
                eventIds,
                account);
        return found;
    }

    /** The payments that these IDs of the provider's lead to. */
    public Map<String, Payment> payments(Collection<String> names) {
        Map<String, Payment> found = new HashMap<>();
        sql.each(
                "SELECT alias, p.* FROM aliases a, LATERAL (" + PaymentRow.SELECT
                        + "WHERE id = a.payment_id OFFSET 0) p WHERE alias = ANY(?) AND a.account = ? AND listed",
                row -> found.put(row.text("alias"), PaymentRow.read(row).payment()),
                names,
                account);
        return found;
    }
}

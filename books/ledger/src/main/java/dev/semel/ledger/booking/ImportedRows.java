package dev.semel.ledger.booking;

import dev.semel.core.Fingerprint;
import dev.semel.database.Sql;
import dev.semel.ledger.events.Evidence;
import dev.semel.ledger.events.FactCodec;
import dev.semel.ledger.events.ProviderKey;
import dev.semel.ledger.query.ImportQueries;
import java.util.List;
import org.jdbi.v3.core.mapper.Nested;

/** What each import of payments has replaced, so that it can be undone. */
public record ImportedRows(Sql sql) {
    private static final int LOCK_CLASS = 0x5E71A9;

    /** {@code superseded} says that a later import holds the same payment. */
    public record ImportedRow(
            @Nested ProviderKey key, String earlierFingerprint, String earlierFacts, boolean superseded) {
        public ImportQueries.Stored earlier() {
            return new ImportQueries.Stored(Fingerprint.parse(earlierFingerprint), FactCodec.decode(earlierFacts));
        }
    }

    /** Imports and their undoing take turns, a transaction at a time. */
    public static ImportedRows lock(Sql sql) {
        // An import fills tables that were empty when their plans were made, so those plans would scan them whole.
        sql.exists("SELECT pg_advisory_xact_lock(?, 0), set_config('enable_seqscan', 'off', true)", LOCK_CLASS);
        return new ImportedRows(sql);
    }

    /** Records the account's events as they were before the job wrote them. */
    public void add(String job, String account, List<Evidence> earlier) {
        List<EventRow> rows = ErasedCustomers.leftOutOf(sql, earlier).stream()
                .map(evidence -> EventRow.of(evidence, null))
                .toList();
        sql.update(
                """
                INSERT INTO imported_rows (event_id, account, turn, job, earlier_fingerprint, earlier_facts)
                SELECT id, ?, 1 + coalesce((SELECT max(turn) FROM imported_rows WHERE event_id = id AND account = ?), 0), ?, fingerprint, facts
                FROM unnest(?::text[], ?::text[], ?::text[]) AS earlier (id, fingerprint, facts)
                """,
                account,
                account,
                job,
                rows.stream().map(row -> row.key().id()).toList(),
                rows.stream().map(EventRow::fingerprintText).toList(),
                rows.stream().map(EventRow::facts).toList());
    }

    public long count(String job) {
        return sql.number("SELECT count(*) FROM imported_rows WHERE job = ?", job);
    }

    public boolean hasAny(String job) {
        return sql.exists("SELECT FROM imported_rows WHERE job = ? ORDER BY event_id LIMIT 1", job);
    }

    /** In the order of their events' IDs. */
    public List<ImportedRow> after(String job, String eventId, int most) {
        return sql.list("""
                SELECT account, event_id AS id, earlier_fingerprint, earlier_facts,
                       turn < (SELECT max(turn) FROM imported_rows WHERE event_id = own.event_id AND account = own.account) AS superseded
                FROM imported_rows own WHERE job = ? AND event_id > ? ORDER BY event_id LIMIT ?
                """, ImportedRow.class, job, eventId, most);
    }

    /** The next import of the same payment takes the job's place, so that undoing it cannot bring the job's totals back. */
    public void remove(String job, List<ImportedRow> rows) {
        List<String> eventIds = rows.stream().map(row -> row.key().id()).toList();
        sql.update("""
                WITH successors AS (
                    DELETE FROM imported_rows next USING imported_rows own
                    WHERE own.job = ? AND own.event_id = ANY(?) AND next.event_id = own.event_id AND next.account = own.account
                      AND next.turn = (SELECT min(turn) FROM imported_rows WHERE event_id = own.event_id AND account = own.account AND turn > own.turn)
                    RETURNING own.event_id, own.account, own.turn, next.job)
                UPDATE imported_rows own SET job = s.job FROM successors s
                WHERE (own.event_id, own.account, own.turn) = (s.event_id, s.account, s.turn)
                """, job, eventIds);
        sql.update("DELETE FROM imported_rows WHERE job = ? AND event_id = ANY(?)", job, eventIds);
    }

    public void removeCustomer(List<String> accounts, String customer) {
        record Naming(String eventId, String account, int turn, String earlierFacts) {}
        for (Naming row : sql.list(
                "SELECT event_id, account, turn, earlier_facts FROM imported_rows WHERE strpos(earlier_facts, ?) > 0 AND account = ANY(?)",
                Naming.class,
                FactCodec.mentionOf(customer),
                accounts)) {
            sql.update(
                    "UPDATE imported_rows SET earlier_facts = ? WHERE event_id = ? AND account = ? AND turn = ?",
                    FactCodec.encode(CustomerReferences.without(customer, row.earlierFacts)),
                    row.eventId,
                    row.account,
                    row.turn);
        }
    }
}

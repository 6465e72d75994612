package dev.semel.ledger.cases;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.semel.common.Json;
import dev.semel.database.Columns;
import dev.semel.database.Cursor;
import dev.semel.database.Page;
import dev.semel.database.Sql;
import dev.semel.database.Where;
import dev.semel.ledger.accounts.Accounts;
import java.time.Instant;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The one queue of whatever needs a person. */
public record Cases(Accounts accounts) {
    public record Case(
            String id,
            CaseKind kind,
            CaseState state,
            @JsonIgnore String account,
            String source,
            @Nullable String eventId,
            @Nullable String paymentId,
            String summary,
            CaseEvidence evidence,
            String nextStep,
            Instant openedAt,
            @Nullable Instant closedAt,
            @Nullable String closedBy,
            @Nullable String reason) {}

    private record Stored(
            String id,
            CaseKind kind,
            CaseState state,
            String account,
            @Nullable String eventId,
            @Nullable String paymentId,
            String summary,
            String evidence,
            Instant openedAt,
            @Nullable Instant closedAt,
            @Nullable String closedBy,
            @Nullable String reason) {}

    private static final String ITSELF = "semel";
    // An event's payment can change by a merge, and a conflict can be noted before the event itself is booked.
    private static final String SELECT = """
            SELECT id, kind, state, account, event_id, summary, evidence, opened_at, closed_at, closed_by, reason,
                   coalesce(payment_id, (SELECT e.payment_id FROM events e WHERE e.event_id = c.event_id AND e.account = c.account)) AS payment_id
            FROM cases c
            """;

    /** Opens those that are new, and those that had closed by themselves. An operator's decision stands. */
    public static void open(Sql sql, Collection<NewCase> cases, Instant now) {
        open(sql, cases, now, "WHERE stored.state = 'CLOSED'");
    }

    /** For a case that has a new cause, so that it opens even if an operator has resolved it. */
    public static void reopen(Sql sql, NewCase again, Instant now) {
        open(sql, List.of(again), now, "");
    }

    private static void open(Sql sql, Collection<NewCase> cases, Instant now, String unlessResolved) {
        Map<String, NewCase> distinct = new TreeMap<>();
        cases.forEach(opened -> distinct.putIfAbsent(opened.id(), opened));
        new Columns<NewCase>("cases")
                .text("id", NewCase::id)
                .text("kind", NewCase::kind)
                .text("account", NewCase::account)
                .text("event_id", NewCase::eventId)
                .text("payment_id", NewCase::paymentId)
                .text("summary", NewCase::summary)
                .text("evidence", opened -> Json.text(opened.evidence()))
                .time("opened_at", opened -> now)
                .insert(sql, distinct.values(), """
                        ON CONFLICT (id) DO UPDATE
                        SET state = 'OPEN', summary = excluded.summary, evidence = excluded.evidence,
                            opened_at = excluded.opened_at, closed_at = NULL, closed_by = NULL, reason = NULL
                        """ + unlessResolved);
    }

    public static void closeByItself(Sql sql, Collection<String> ids, String reason, Instant now) {
        close(sql, ids, CaseState.CLOSED, ITSELF, reason, now);
    }

    /** Closes cases whose subject has gone, resolved ones too, so that they open again if it comes back. */
    public static int withdraw(Sql sql, Collection<String> ids, String reason, Instant now) {
        return sql.update(
                "UPDATE cases SET state = 'CLOSED', closed_at = ?, closed_by = ?, reason = ? WHERE id = ANY(?) AND state <> 'CLOSED'",
                now,
                ITSELF,
                reason,
                ids);
    }

    /** Returns the number of cases that were open. */
    public static int close(Sql sql, Collection<String> ids, CaseState state, String by, String reason, Instant now) {
        if (ids.isEmpty()) {
            return 0;
        }
        return sql.update(
                "UPDATE cases SET state = ?, closed_at = ?, closed_by = ?, reason = ? WHERE id = ANY(?) AND state = 'OPEN'",
                state,
                now,
                by,
                reason,
                ids);
    }

    public static void linkToPayment(Sql sql, String id, String paymentId) {
        sql.update("UPDATE cases SET payment_id = ? WHERE id = ?", paymentId, id);
    }

    /** Gives open cases the summary that their cause has now. */
    public static void reword(Sql sql, List<NewCase> cases) {
        sql.update(
                """
                UPDATE cases SET summary = given.summary FROM unnest(?::text[], ?::text[]) AS given (case_id, summary)
                WHERE id = given.case_id AND state = 'OPEN' AND cases.summary <> given.summary
                """,
                cases.stream().map(NewCase::id).toList(),
                cases.stream().map(NewCase::summary).toList());
    }

    /** A case whose payment has turned up shows that payment's history from now on. */
    public static void relink(Sql sql, List<NewCase> cases) {
        if (!cases.isEmpty()) {
            List<String> ids = cases.stream().map(NewCase::id).toList();
            sql.update(
                    """
                    UPDATE cases SET payment_id = given.payment_id, summary = given.summary
                    FROM unnest(?, ?, ?) AS given (case_id, payment_id, summary) WHERE id = given.case_id AND id = ANY(?) AND state = 'OPEN'
                    """,
                    ids,
                    cases.stream().map(NewCase::paymentId).toList(),
                    cases.stream().map(NewCase::summary).toList(),
                    ids);
        }
    }

    /**
     * Adds report lines that the ledger lacks to the open case of a call whose outcome is unknown: they may be its answer.
     *
     * @param lines JSON, by payment ID
     */
    public static void attachSettlementLines(Sql sql, Map<String, String> lines) {
        if (!lines.isEmpty()) {
            sql.update("""
                    UPDATE cases SET evidence = (evidence::jsonb || jsonb_build_object('settlement_lines', offer.lines::jsonb))::text
                    FROM unnest(?, ?) AS offer (payment, lines)
                    WHERE payment_id = offer.payment AND payment_id = ANY(?) AND kind = 'UNRESOLVED_PAYMENT' AND state = 'OPEN'
                      AND evidence::jsonb -> 'settlement_lines' IS DISTINCT FROM offer.lines::jsonb
                    """, lines.keySet(), lines.values(), lines.keySet());
        }
    }

    public static Map<CaseKind, Long> countOpen(Sql sql) {
        Map<CaseKind, Long> counts = new EnumMap<>(CaseKind.class);
        counts.putAll(sql.map(
                "SELECT kind, count(*) FROM cases WHERE state = 'OPEN' GROUP BY kind", CaseKind.class, Long.class));
        return counts;
    }

    /** The IDs, in order, of the cases that were open by a time and still are. */
    public static List<String> openIds(
            Sql sql, @Nullable CaseKind kind, @Nullable String account, Instant openedBy, String after, int limit) {
        Where where = new Where()
                .and("state = 'OPEN' AND opened_at <= ? AND id > ?", openedBy, after)
                .given(kind, "kind = ?")
                .given(account, "account = ?");
        return sql.list("SELECT id FROM cases" + where + "ORDER BY id LIMIT " + limit, String.class, where.arguments());
    }

    public Optional<Case> find(Sql sql, String id) {
        return select(sql, SELECT + "WHERE id = ?", id).stream().findFirst();
    }

    /** The newest cases on a payment or on one of its events. */
    public List<Case> ofPayment(Sql sql, String account, String paymentId) {
        return newest(sql, """
                SELECT id FROM cases WHERE payment_id = ? UNION SELECT id FROM cases
                WHERE event_id = ANY(ARRAY(SELECT event_id FROM events WHERE payment_id = ?)) AND account = ?
                """, paymentId, paymentId, account);
    }

    /** The newest cases with this ID, or on an event with it. */
    public List<Case> search(Sql sql, String id) {
        return newest(sql, "SELECT id FROM cases WHERE id = ? OR event_id = ?", id, id);
    }

    private List<Case> newest(Sql sql, String ids, Object... arguments) {
        String query = SELECT + "WHERE id = ANY(ARRAY(" + ids + ")) ORDER BY opened_at DESC, id DESC LIMIT 51";
        return select(sql, query, arguments);
    }

    public Page<Case> list(
            Sql sql,
            @Nullable CaseState state,
            @Nullable CaseKind kind,
            @Nullable List<String> within,
            @Nullable Cursor after,
            int limit) {
        Where where = matching(state, kind, within).olderThan(after, "opened_at");
        List<Case> found = select(
                sql, SELECT + where + "ORDER BY opened_at DESC, id DESC LIMIT " + (limit + 1), where.arguments());
        return Page.of(found, limit, last -> new Cursor(last.openedAt(), last.id()));
    }

    public static long count(Sql sql, CaseState state, @Nullable CaseKind kind, @Nullable List<String> within) {
        Where where = matching(state, kind, within);
        return sql.number("SELECT count(*) FROM cases" + where, where.arguments());
    }

    private static Where matching(@Nullable CaseState state, @Nullable CaseKind kind, @Nullable List<String> within) {
        Where where = new Where().given(state, "state = ?").given(kind, "kind = ?");
        if (within != null && within.size() == 1) {
            // Only an equality lets the index give the order.
            where.and("account = ?", within.get(0));
        } else if (within != null) {
            where.and("account = ANY(?)", within);
        }
        return where;
    }

    private List<Case> select(Sql sql, String query, Object... arguments) {
        return sql.stream(query, Stored.class, arguments)
                .map(row -> new Case(
                        row.id,
                        row.kind,
                        row.state,
                        row.account,
                        accounts.sourceOf(row.account),
                        row.eventId,
                        row.paymentId,
                        row.summary,
                        Json.read(row.evidence, CaseEvidence.class),
                        row.kind.nextStep(),
                        row.openedAt,
                        row.closedAt,
                        row.closedBy,
                        row.reason))
                .toList();
    }
}

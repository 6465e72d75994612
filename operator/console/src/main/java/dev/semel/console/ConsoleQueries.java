package dev.semel.console;

import dev.semel.database.Sql;
import dev.semel.database.jobs.Job;
import dev.semel.ledger.cases.Cases;
import dev.semel.ledger.events.ProviderKey;
import dev.semel.ledger.query.PaymentView;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The ways in which the console finds cases, events and jobs. Each reads a bounded stretch of an index. */
public final class ConsoleQueries {
    private static final int MOST = 50;

    /** What became of an event. {@code outcome} is in capitals, and {@code note} says why it was not booked. */
    public record Fate(
            ProviderKey key,
            String type,
            String outcome,
            @Nullable String note,
            @Nullable String paymentId,
            Instant receivedAt) {}

    private ConsoleQueries() {}

    /** The newest cases on a payment or on one of its events. */
    public static List<Cases.Case> casesOf(Sql sql, Cases cases, PaymentView payment) {
        return newest(sql, cases, """
                (SELECT id, opened_at FROM cases WHERE payment_id = ?
                 UNION SELECT id, opened_at FROM cases
                 WHERE event_id = ANY(ARRAY(SELECT event_id FROM events WHERE payment_id = ?)) AND account = ?) found
                """, payment.id(), payment.id(), payment.account());
    }

    /** The newest cases with this ID, or on an event with it. */
    public static List<Cases.Case> casesNamed(Sql sql, Cases cases, String id) {
        return newest(
                sql, cases, "(SELECT id, opened_at FROM cases WHERE id = ? OR event_id = ? OFFSET 0) found ", id, id);
    }

    /** The events with this ID, in any account. */
    public static List<Fate> events(Sql sql, String id) {
        return sql.list(
                "SELECT account, type, outcome, note, payment_id, received_at FROM events WHERE event_id = ? ORDER BY account",
                row -> new Fate(
                        new ProviderKey(row.text("account"), id),
                        row.text("type"),
                        row.text("outcome"),
                        row.optionalText("note"),
                        row.optionalText("payment_id"),
                        row.time("received_at")),
                id);
    }

    /** The job that confirmed a preview. The preview stays locked, so that only one can. */
    public static Optional<String> lockConfirmation(Sql sql, Job<?, ?> preview) {
        sql.exists("SELECT FROM jobs WHERE id = ? FOR UPDATE", preview.id());
        return sql.first(
                "SELECT id FROM jobs WHERE kind = ? AND created_at >= ? AND strpos(request, ?) > 0 AND request::json ->> 'preview' = ?",
                row -> row.text("id"),
                preview.kind(),
                preview.createdAt(),
                preview.id(),
                preview.id());
    }

    private static List<Cases.Case> newest(Sql sql, Cases cases, String from, Object... arguments) {
        return sql
                .list(
                        "SELECT id FROM " + from + "ORDER BY opened_at DESC, id DESC LIMIT " + (MOST + 1),
                        row -> row.text("id"),
                        arguments)
                .stream()
                .flatMap(id -> cases.find(sql, id).stream())
                .toList();
    }
}

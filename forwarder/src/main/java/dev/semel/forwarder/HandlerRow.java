package dev.semel.forwarder;

import dev.semel.database.LeasedTable;
import dev.semel.database.Sql;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What senders keep in a handler's row: which of them holds its lease, and how the handler has been answering. */
record HandlerRow(long id) {
    private static final LeasedTable LEASES = new LeasedTable("handlers", "sender");

    boolean isDown(Sql sql) {
        return sql.exists("SELECT FROM handlers WHERE id = ? AND down", id);
    }

    /** Paused by an operator, or asked by the handler to wait. */
    boolean isHeld(Sql sql, Instant now) {
        return sql.exists("SELECT FROM handlers WHERE id = ? AND (paused_at IS NOT NULL OR held_until > ?)", id, now);
    }

    /** Takes or renews the lease, or ends it if the length is zero. False while another sender has it. */
    boolean lease(Sql sql, String sender, Duration length) {
        return LEASES.holdAs(sql, id, sender, length);
    }

    void note(
            Sql sql,
            boolean down,
            @Nullable Instant heldUntil,
            @Nullable Instant deliveredAt,
            @Nullable DeliveryAttempt failure) {
        sql.update(
                """
                UPDATE handlers SET down = ?, held_until = greatest(held_until, ?::timestamptz),
                    last_delivered_at = coalesce(?::timestamptz, last_delivered_at),
                    last_error = coalesce(?, last_error), last_error_at = coalesce(?::timestamptz, last_error_at)
                WHERE id = ?
                """,
                down,
                heldUntil,
                deliveredAt,
                failure == null ? null : failure.error(),
                failure == null ? null : failure.end(),
                id);
    }
}

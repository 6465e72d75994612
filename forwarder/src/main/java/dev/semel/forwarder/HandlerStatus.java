package dev.semel.forwarder;

import dev.semel.database.Sql;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How forwarding to one handler stands.
 *
 * @param source the source, or a merchant and its webhook as in {@code shop:shipping}
 * @param running whether a forward role has lately been at work on it
 * @param down whether several events have failed in a row, so that it is only probed
 * @param unread offsets of its topic, of any source, that are yet to be looked at; null if unknown
 * @param backlog queued events that are not delivered, the next two counts among them
 * @param failing events that have failed and will be tried again
 * @param givenUp events that have become cases
 * @param oldestWaiting when the oldest of the backlog was queued
 * @param heldSince when a restore was noticed, while nothing is sent until an operator chooses where to resume
 * @param logged whether the forward role can keep its log in Kafka, by which it recovers from a restore
 */
public record HandlerStatus(
        String source,
        boolean running,
        boolean paused,
        boolean down,
        @Nullable Long unread,
        long backlog,
        long failing,
        long givenUp,
        @Nullable Instant oldestWaiting,
        @Nullable Instant lastDeliveredAt,
        @Nullable String lastError,
        @Nullable Instant lastErrorAt,
        @Nullable Instant heldSince,
        boolean logged) {
    static HandlerStatus of(Sql sql, Handler handler, @Nullable Long unread) {
        return sql.first("""
                SELECT source, ?::bigint AS unread, lease_until BETWEEN now() AND now() + interval '3 minutes' AS running,
                       paused_at IS NOT NULL AS paused, down,
                       last_delivered_at, last_error, last_error_at, queued.*,
                       (SELECT since FROM handler_holds WHERE handler = id AND NOT failover) AS held_since,
                       log_topic_id IS NOT NULL OR checked_on IS NULL AS logged
                FROM handlers, LATERAL (
                    SELECT count(*) AS backlog, count(*) FILTER (WHERE state = 'WAITING' AND failures > 0) AS failing,
                           count(*) FILTER (WHERE state = 'FAILED') AS given_up, min(queued_at) AS oldest_waiting
                    FROM deliveries WHERE handler = handlers.id AND state IN ('WAITING', 'FAILED')) queued
                WHERE source = ? AND account = ?
                """, HandlerStatus.class, unread, handler.source(), handler.account())
                .orElseGet(() -> new HandlerStatus(
                        handler.source(), false, false, false, null, 0, 0, 0, null, null, null, null, null, true));
    }
}

package dev.semel.ledger.booking;

import dev.semel.database.Columns;
import dev.semel.database.Sql;
import dev.semel.ledger.events.ProviderKey;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Counts the stored events whose type no adapter lists. The counts commit with the events, so each event counts once,
 * and it stops counting when a replay reads it as a known type.
 */
public final class UnknownTypes {
    /** An account's further types are counted together, so that a sender cannot grow the table or the metrics. */
    static final int MOST_TYPES = 100;

    static final String OTHER_TYPES = "(other types)";
    /** The note on such an event's row. Rows are recognised by it, so it must not change. */
    static final String NOTE = "an event type that Semel does not know";

    /** The events of one type at one source. */
    public record Count(String source, String type, long events, String lastEventId, Instant lastAt) {}

    private record Change(ProviderKey type, long events, String lastEventId, Instant lastAt) {
        Change plus(Change other) {
            Change latest = lastAt.isAfter(other.lastAt) ? this : other;
            return new Change(type, events + other.events, latest.lastEventId, latest.lastAt);
        }
    }

    private static final Columns<Change> COLUMNS = new Columns<Change>("unknown_event_types")
            .text("account", change -> change.type().account())
            .text("type", change -> change.type().id())
            .number("events", Change::events)
            .text("last_event_id", Change::lastEventId)
            .time("last_at", Change::lastAt);

    private final List<Change> changes = new ArrayList<>();

    UnknownTypes() {}

    public static List<Count> all(Sql sql) {
        return sql.list("""
                SELECT coalesce(source, account) AS source, type, events, last_event_id, last_at
                FROM unknown_event_types LEFT JOIN accounts USING (account) WHERE events > 0 ORDER BY 1, 2
                """, Count.class);
    }

    /** {@code before} is the row that this one replaces, if any. */
    void count(@Nullable EventRow before, EventRow row) {
        if (before != null) {
            add(before, -1);
        }
        add(row, 1);
    }

    private void add(EventRow row, int events) {
        if (NOTE.equals(row.note())) {
            ProviderKey type = new ProviderKey(row.key().account(), row.type());
            changes.add(new Change(type, events, row.key().id(), row.receivedAt()));
        }
    }

    void write(Sql sql) {
        Map<String, Set<String>> typesByAccount = new HashMap<>();
        // Sorted, so that two transactions lock the rows in one order.
        Map<ProviderKey, Change> sums = new TreeMap<>();
        for (Change change : changes) {
            Set<String> types =
                    typesByAccount.computeIfAbsent(change.type().account(), account -> typesOf(sql, account));
            if (types.size() < MOST_TYPES) {
                types.add(change.type().id());
            }
            ProviderKey type = types.contains(change.type().id())
                    ? change.type()
                    : new ProviderKey(change.type().account(), OTHER_TYPES);
            sums.merge(type, new Change(type, change.events(), change.lastEventId(), change.lastAt()), Change::plus);
        }
        COLUMNS.insert(sql, sums.values(), """
                ON CONFLICT (account, type) DO UPDATE SET events = stored.events + excluded.events,
                    last_event_id = CASE WHEN excluded.last_at > stored.last_at THEN excluded.last_event_id ELSE stored.last_event_id END,
                    last_at = greatest(stored.last_at, excluded.last_at)
                """);
    }

    private static Set<String> typesOf(Sql sql, String account) {
        return new HashSet<>(sql.list("SELECT type FROM unknown_event_types WHERE account = ?", String.class, account));
    }
}

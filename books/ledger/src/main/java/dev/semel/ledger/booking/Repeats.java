package dev.semel.ledger.booking;

import dev.semel.database.Columns;
import dev.semel.database.Sql;
import dev.semel.ledger.cases.Cases;
import dev.semel.ledger.cases.NewCase;
import dev.semel.ledger.events.Evidence;
import dev.semel.ledger.events.ProviderKey;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Deliveries of events that were already known: duplicates are counted, and conflicts become cases. */
public final class Repeats {
    private record Count(ProviderKey key, long duplicates, Instant lastAt) {
        Count plus(Count other) {
            return new Count(key, duplicates + other.duplicates, lastAt.isAfter(other.lastAt) ? lastAt : other.lastAt);
        }
    }

    private static final Columns<Count> COLUMNS = new Columns<Count>("repeats")
            .text("event_id", row -> row.key().id())
            .text("account", row -> row.key().account())
            .number("duplicates", Count::duplicates)
            .time("last_at", Count::lastAt);

    private final Map<ProviderKey, Count> counts = new TreeMap<>();
    private final List<NewCase> conflicts = new ArrayList<>();

    public void duplicate(ProviderKey key, Instant receivedAt) {
        counts.merge(key, new Count(key, 1, receivedAt), Count::plus);
    }

    public void conflict(Evidence evidence) {
        conflicts.add(NewCase.conflict(evidence));
    }

    public void write(Sql sql, Instant now) {
        COLUMNS.insert(sql, counts.values(), """
                ON CONFLICT (event_id, account) DO UPDATE
                SET duplicates = stored.duplicates + excluded.duplicates, last_at = greatest(stored.last_at, excluded.last_at)
                """);
        Cases.open(sql, conflicts, now);
    }
}

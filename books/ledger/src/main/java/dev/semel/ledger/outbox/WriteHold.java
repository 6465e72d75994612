package dev.semel.ledger.outbox;

import dev.semel.common.Json;
import dev.semel.database.Sql;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The one row that says whether API writes are held because the books may lack payments.
 *
 * @param since null while writes are taken. Each new cause renews it, so that a check of an older hold cannot lift it
 * @param restored whether the database went back in time
 * @param skipped whether the ledger was moved past records that it had not read
 * @param topicEnds as they were when this database was last known to be current
 * @param copied whether this is a copy of the database, such as a restored dump, for which no hold has begun yet
 */
public record WriteHold(
        @Nullable Instant since,
        boolean restored,
        boolean skipped,
        @Nullable String waitsFor,
        @Nullable TopicEnds topicEnds,
        boolean copied) {

    /** Offsets by partition. */
    public record TopicEnds(String rawId, List<Long> raw, String changesId, List<Long> changes) {}

    private static final String OBJECT_IDS =
            "(SELECT oid FROM pg_database WHERE datname = current_database()) || '/' || tableoid";

    public static WriteHold read(Sql sql) {
        return sql.first(
                        "SELECT since, restored, skipped, waits_for, topic_ends, coalesce(object_ids <> " + OBJECT_IDS
                                + ", false) AS copied FROM write_hold",
                        WriteHold.class)
                .orElseThrow();
    }

    public boolean holds() {
        return since != null || copied;
    }

    public static void afterRestore(Sql sql) {
        sql.update("UPDATE write_hold SET since = clock_timestamp(), restored = true, waits_for = NULL, object_ids = "
                + OBJECT_IDS);
    }

    /** Belongs in the transaction that moves the ledger's position. */
    public static void afterSkip(Sql sql) {
        sql.update("UPDATE write_hold SET since = clock_timestamp(), skipped = true, waits_for = NULL");
    }

    /** Does nothing under a hold, which needs the ends that the backup had. */
    public static void noteCurrent(Sql sql, TopicEnds ends) {
        sql.update(
                "UPDATE write_hold SET topic_ends = ?, object_ids = %1$s WHERE since IS NULL AND coalesce(object_ids = %1$s, true)"
                        .formatted(OBJECT_IDS),
                Json.text(ends));
    }

    public void explain(Sql sql, String what) {
        if (!what.equals(waitsFor)) {
            sql.update("UPDATE write_hold SET waits_for = ? WHERE since = ?", what, since);
        }
    }

    /** False if the hold has been lifted or renewed since it was read. */
    public boolean lift(Sql sql) {
        return 1
                == sql.update(
                        "UPDATE write_hold SET since = NULL, restored = false, skipped = false, waits_for = NULL WHERE since = ?",
                        since);
    }
}

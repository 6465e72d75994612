package dev.semel.ledger.outbox;

import dev.semel.common.Json;
import dev.semel.database.Sql;
import java.time.Instant;
import java.util.List;

/**
 * The one row that says how far the relay has come.
 *
 * @param catchingUpTo after a restore, the clean topic's ends at the time, by partition
 */
public record RelayState(long rounds, long versionFloor, List<Long> catchingUpTo) {
    public static RelayState read(Sql sql) {
        record Stored(long rounds, long versionFloor, String ends) {}
        Stored row = sql.one(
                "SELECT rounds, version_floor, coalesce(catching_up_to, '[]') AS ends FROM relay", Stored.class);
        return new RelayState(row.rounds, row.versionFloor, List.of(Json.read(row.ends, Long[].class)));
    }

    /** False if another relay has counted this round, or the database was swapped meanwhile. */
    public boolean countRound(Sql sql) {
        return 1 == sql.update("UPDATE relay SET rounds = rounds + 1 WHERE rounds = ?", rounds);
    }

    /** Uses the time in milliseconds as the lowest new version: no payment's published version can be that high. */
    public void restored(Sql sql, long publishedRounds, List<Long> cleanEnds, Instant now) {
        WriteHold.afterRestore(sql);
        sql.update(
                "UPDATE relay SET rounds = ?, version_floor = greatest(version_floor, ?), catching_up_to = ? WHERE rounds = ?",
                publishedRounds,
                now.toEpochMilli(),
                Json.text(cleanEnds),
                rounds);
    }

    public static void caughtUp(Sql sql) {
        sql.update("UPDATE relay SET catching_up_to = NULL");
    }
}

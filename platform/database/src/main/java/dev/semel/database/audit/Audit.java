package dev.semel.database.audit;

import dev.semel.common.Json;
import dev.semel.common.RawJson;
import dev.semel.database.Cursor;
import dev.semel.database.Page;
import dev.semel.database.Sql;
import dev.semel.database.Where;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The append-only record of what operators and merchants' keys did. The database chains each entry as it commits. */
public final class Audit {
    /** For the reason that an operator gives, which the log keeps for good. */
    public static final int LONGEST_REASON = 2_000;

    public record Entry(String id, Instant at, String operator, String action, RawJson details) {}

    private Audit() {}

    /** Call it in the transaction that makes the change, so that both commit or neither does. */
    public static void record(Sql sql, String operator, String action, Object details) {
        sql.update(
                "INSERT INTO audit (at, operator, action, details) VALUES (date_trunc('milliseconds', clock_timestamp()), ?, ?, ?)",
                operator,
                action,
                Json.text(details));
    }

    public static Page<Entry> list(Sql sql, AuditFilter filter, @Nullable Cursor after, int limit) {
        Where where = filter.where();
        if (after != null) {
            where.and("at <= ? AND (at, id::text) < (?, ?)", after.time(), after.time(), after.id());
        }
        List<Entry> found = sql.list(
                "SELECT id, at, operator, action, details FROM audit" + where + "ORDER BY at DESC, id::text DESC LIMIT "
                        + (limit + 1),
                Entry.class,
                where.arguments());
        return Page.of(found, limit, last -> new Cursor(last.at(), last.id()));
    }
}

package dev.semel.database.jobs;

import dev.semel.common.Json;
import dev.semel.database.Sql;

/** Takes an erased value out of the requests of jobs that have ended. A running job still needs its own. */
public final class JobErasure {
    private JobErasure() {}

    /** Answers with the number of jobs whose request had that value in that field. */
    public static int remove(Sql sql, JobKind<?, ?> kind, String field, String value) {
        String member = Json.text(field) + ":" + Json.text(value);
        return sql.update(
                "UPDATE jobs SET request = replace(request, ?, ?) WHERE kind = ? AND state <> 'RUNNING' AND strpos(request, ?) > 0",
                member,
                Json.text(field) + ":" + Json.text("[erased]"),
                kind.name(),
                member);
    }
}

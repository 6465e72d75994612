package dev.semel.admin;

import dev.semel.database.audit.AuditFilter;
import io.micronaut.http.annotation.QueryValue;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Which entries of the audit log.
 *
 * @param operator an operator's name, or a merchant's key as in shop/reports
 * @param since a date in UTC, a time, or a span before now
 * @param until like since. A date runs through its end
 */
public record AuditQuery(
        @QueryValue @Nullable String operator,
        @QueryValue @Nullable String action,
        @QueryValue @Nullable String since,
        @QueryValue @Nullable String until) {
    public AuditFilter filter(Instant now) {
        TimeRange range = TimeRange.of(since, until, "UTC", now);
        return new AuditFilter(operator, action, range.since(), range.until());
    }
}

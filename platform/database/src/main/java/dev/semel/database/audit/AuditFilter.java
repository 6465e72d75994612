package dev.semel.database.audit;

import dev.semel.database.Where;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Which entries to read. {@code until} is exclusive. */
public record AuditFilter(
        @Nullable String operator,
        @Nullable String action,
        @Nullable Instant since,
        @Nullable Instant until) {
    public static final AuditFilter NONE = new AuditFilter(null, null, null, null);

    Where where() {
        return new Where()
                .given(operator, "operator = ?")
                .given(action, "action = ?")
                .given(since, "at >= ?")
                .given(until, "at < ?");
    }
}

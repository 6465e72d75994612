package dev.semel.admin;

import dev.semel.web.Query;
import io.micronaut.http.annotation.QueryValue;
import org.jspecify.annotations.Nullable;

record UndoQuery(@QueryValue @Nullable String reason) {
    @Nullable
    String checkedReason() {
        return reason == null ? null : Query.text("reason", reason);
    }
}

package dev.semel.admin;

import dev.semel.admin.change.Reasons;
import io.micronaut.http.annotation.QueryValue;
import org.jspecify.annotations.Nullable;

record UndoQuery(@QueryValue @Nullable String reason) {
    @Nullable
    String checkedReason() {
        return Reasons.checked(reason);
    }
}

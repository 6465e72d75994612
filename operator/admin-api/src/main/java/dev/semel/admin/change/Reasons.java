package dev.semel.admin.change;

import dev.semel.database.audit.Audit;
import dev.semel.web.Problem;
import dev.semel.web.Query;
import org.jspecify.annotations.Nullable;

/** The reason that an operator may give for a change. */
public final class Reasons {
    private Reasons() {}

    /** None is allowed, but one that is given must be fit for the audit log. */
    public static @Nullable String checked(@Nullable String given) {
        if (given == null) {
            return null;
        }
        if (given.isBlank() || given.length() > Audit.LONGEST_REASON) {
            throw Problem.badField("reason", "must have 1 to 2,000 characters");
        }
        return Query.text("reason", given);
    }

    /** The end of a change's summary. */
    static String because(@Nullable String reason) {
        return reason == null ? "" : ": " + reason;
    }
}

package dev.semel.admin.change;

import dev.semel.common.BadInputException;
import dev.semel.database.Sql;
import dev.semel.database.jobs.RunningJob;
import org.jspecify.annotations.Nullable;

/** A change as it was asked for. It is a record, which is stored as JSON while it waits. */
public interface Change {
    /** Notes the approval in the transaction that makes the change, so that neither commits without the other. */
    interface Completion {
        void record(Sql sql, @Nullable Object result, @Nullable String job);
    }

    /** One sentence, which the audit log keeps for good. */
    String summary();

    /** The only merchant whom it concerns, if so. */
    default @Nullable String merchant(ChangeTools tools) {
        return null;
    }

    /** Keeps nothing. Throws {@link BadInputException} for a change that cannot be made. */
    Effect preview(ChangeTools tools, String operator, RunningJob job);

    /** Throws {@link BadInputException}, and changes nothing, unless the effect is still the one that was shown. */
    void makeIfAsShown(Effect shown, ChangeTools tools, String operator, RunningJob job, Completion completion);

    static void requireSame(Effect shown, Effect now) {
        if (!now.equals(shown)) {
            throw new BadInputException(
                    "Its effect has changed since it was asked for, so nothing was done. %s. Ask again if it is still wanted"
                            .formatted(
                                    now.money().equals(shown.money())
                                            ? now.notes().stream()
                                                    .filter(note ->
                                                            !shown.notes().contains(note))
                                                    .findFirst()
                                                    .map(note -> "Now: " + note)
                                                    .orElse("It would now do less")
                                            : "Now: " + now.inBrief()));
        }
    }
}

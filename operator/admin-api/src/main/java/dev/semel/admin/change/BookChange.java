package dev.semel.admin.change;

import dev.semel.database.Sql;
import dev.semel.database.jobs.RunningJob;
import dev.semel.ledger.general.JournalWatch;
import java.util.List;

/** A change that is made in one transaction, which commits only if it booked what was shown. */
public interface BookChange<R> extends Change {
    R apply(Sql sql, ChangeTools tools, String operator);

    /** What the result says beside the money. */
    default List<String> notes(R result) {
        return List.of();
    }

    @Override
    default Effect preview(ChangeTools tools, String operator, RunningJob job) {
        return tools.books().database().rehearse(sql -> effectOf(watch(sql, tools, operator), tools));
    }

    @Override
    default void makeIfAsShown(
            Effect shown, ChangeTools tools, String operator, RunningJob job, Completion completion) {
        tools.books().run(sql -> {
            JournalWatch.Watched<R> made = watch(sql, tools, operator);
            Change.requireSame(shown, effectOf(made, tools));
            completion.record(sql, made.result(), null);
        });
    }

    private JournalWatch.Watched<R> watch(Sql sql, ChangeTools tools, String operator) {
        return JournalWatch.during(sql, () -> apply(sql, tools, operator));
    }

    private Effect effectOf(JournalWatch.Watched<R> watched, ChangeTools tools) {
        return Effect.of(watched, tools.books().accounts(), notes(watched.result()));
    }
}

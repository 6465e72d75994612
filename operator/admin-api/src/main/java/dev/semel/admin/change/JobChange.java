package dev.semel.admin.change;

import dev.semel.database.Sql;
import dev.semel.database.jobs.Job;
import dev.semel.database.jobs.RunningJob;

/** A change that a job makes. It is previewed again, and its job starts only if that shows the same. */
public interface JobChange<Q, R> extends Change {
    Job<Q, R> submit(Sql sql, String operator);

    @Override
    default void makeIfAsShown(
            Effect shown, ChangeTools tools, String operator, RunningJob job, Completion completion) {
        Change.requireSame(shown, preview(tools, operator, job));
        tools.books()
                .run(sql -> completion.record(sql, null, submit(sql, operator).id()));
    }
}

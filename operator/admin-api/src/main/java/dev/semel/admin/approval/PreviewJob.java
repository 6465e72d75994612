package dev.semel.admin.approval;

import static java.util.Objects.requireNonNull;

import dev.semel.admin.change.Change;
import dev.semel.admin.change.ChangeKind;
import dev.semel.admin.change.ChangeTools;
import dev.semel.admin.change.Effect;
import dev.semel.common.RawJson;
import dev.semel.database.jobs.JobHandler;
import dev.semel.database.jobs.JobKind;
import dev.semel.database.jobs.RunningJob;
import dev.semel.database.jobs.Upload;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The jobs behind {@link Previews}: one works out an effect, and the other makes the change if that still holds. */
public record PreviewJob(ChangeTools tools) implements JobHandler {
    public static final JobKind<Planned, Effect> PREVIEW = new JobKind<>(Upload.PREVIEW, Planned.class, Effect.class);
    public static final JobKind<Planned, Made> CONFIRM = new JobKind<>("confirm", Planned.class, Made.class);

    /** {@code shown} is null in the preview itself. */
    public record Planned(
            ChangeKind kind,
            RawJson change,
            String summary,
            @Nullable Effect shown) {}

    /** {@code job} makes a longer change. */
    public record Made(@Nullable String job) {}

    @Override
    public Object run(RunningJob job) {
        Planned planned = job.request(Planned.class);
        Change change = planned.kind().read(planned.change().text());
        String operator = job.job().operator();
        if (planned.shown() == null) {
            return change.preview(tools, operator, job);
        }
        return job.checkpoint(Made.class).orElseGet(() -> {
            AtomicReference<Made> made = new AtomicReference<>(new Made(null));
            change.makeIfAsShown(requireNonNull(planned.shown()), tools, operator, job, (sql, result, started) -> {
                made.set(new Made(started));
                job.save(sql, new Made(started));
            });
            return requireNonNull(made.get());
        });
    }
}

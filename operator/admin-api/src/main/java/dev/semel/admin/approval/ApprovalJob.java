package dev.semel.admin.approval;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.semel.admin.change.Change;
import dev.semel.admin.change.ChangeTools;
import dev.semel.admin.change.Effect;
import dev.semel.common.BadInputException;
import dev.semel.database.jobs.JobHandler;
import dev.semel.database.jobs.JobKind;
import dev.semel.database.jobs.RunningJob;
import org.jspecify.annotations.Nullable;

/** The jobs behind a request: one works out its effect, and the other checks that again and makes the change. */
public record ApprovalJob(ChangeTools tools) implements JobHandler {
    public static final JobKind<Step, Step> ASK = new JobKind<>("ask-approval", Step.class, Step.class);
    public static final JobKind<Step, Step> APPROVE = new JobKind<>("approve", Step.class, Step.class);

    /** It is also what the audit log keeps of the asking and of the approving. */
    public record Step(
            String approval,
            String summary,
            String askedBy,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Effect effect) {}

    @Override
    public Step run(RunningJob job) {
        Step step = job.request(Step.class);
        Approval approval = tools.books()
                .snapshot(sql -> new ApprovalStore(sql).find(step.approval()))
                .orElseThrow();
        if (approval.state() != (job.job().is(ASK) ? ApprovalState.PREPARING : ApprovalState.CHECKING)) {
            return step;
        }
        Change change = approval.kind().read(requireNonNull(approval.request()).text());
        if (job.job().is(ASK)) {
            Effect effect = change.preview(tools, approval.askedBy(), job);
            tools.books().run(sql -> {
                job.save(sql, step);
                new ApprovalStore(sql).show(approval.id(), effect);
            });
        } else {
            change.makeIfAsShown(
                    requireNonNull(approval.effect()), tools, approval.askedBy(), job, (sql, result, started) -> {
                        job.save(sql, step);
                        if (!new ApprovalStore(sql).complete(approval.id(), result, started)) {
                            throw new BadInputException("The request has ended meanwhile, so nothing was done");
                        }
                    });
        }
        return step;
    }
}

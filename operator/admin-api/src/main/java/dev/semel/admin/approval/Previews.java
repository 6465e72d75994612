package dev.semel.admin.approval;

import dev.semel.admin.access.Operator;
import dev.semel.admin.change.Change;
import dev.semel.admin.change.ChangeKind;
import dev.semel.admin.change.Effect;
import dev.semel.common.Json;
import dev.semel.common.OperatorException;
import dev.semel.common.RawJson;
import dev.semel.database.jobs.Job;
import dev.semel.database.jobs.Jobs;

/** Lets one operator see a change's effect and then confirm it. Where a second person is needed, confirming asks for one. */
public record Previews(Approvals approvals) {
    public Job<?, ?> begin(Operator operator, Change change) {
        var step =
                new PreviewJob.Planned(ChangeKind.of(change), new RawJson(Json.text(change)), change.summary(), null);
        return approvals
                .tools()
                .books()
                .transaction(sql -> Jobs.submit(sql, PreviewJob.PREVIEW, operator.name(), step));
    }

    /** Confirming again gives the same job. */
    public Job<?, ?> confirm(Operator operator, Job<PreviewJob.Planned, Effect> preview) {
        PreviewJob.Planned planned = preview.request();
        if (!preview.operator().equals(operator.name())) {
            throw approvals
                    .operators()
                    .refusal(
                            operator,
                            "confirming " + preview.id(),
                            "Only the operator who made a preview can confirm it");
        }
        if (preview.result() == null) {
            throw new OperatorException("Only a finished preview can be confirmed");
        }
        Change change = planned.kind().read(planned.change().text());
        approvals
                .operators()
                .require(
                        operator,
                        planned.kind().permission(),
                        change.merchant(approvals.tools()),
                        "confirming " + preview.id());
        approvals.holdOnce(operator, change, preview.id());
        var confirmed = new PreviewJob.Planned(planned.kind(), planned.change(), planned.summary(), preview.result());
        return approvals
                .tools()
                .books()
                .transaction(
                        sql -> Jobs.submitOnceFor(sql, PreviewJob.CONFIRM, operator.name(), preview.id(), confirmed));
    }
}

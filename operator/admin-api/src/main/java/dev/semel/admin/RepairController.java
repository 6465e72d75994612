package dev.semel.admin;

import static dev.semel.admin.access.Operators.OPERATOR;
import static dev.semel.web.Authenticator.CALLER;

import dev.semel.admin.access.Operator;
import dev.semel.admin.approval.Approvals;
import dev.semel.admin.change.LedgerRepairs;
import dev.semel.api.http.PaymentService;
import dev.semel.api.http.Reads;
import dev.semel.common.RoleName;
import dev.semel.database.audit.Audit;
import dev.semel.database.jobs.Job;
import dev.semel.database.jobs.JobKind;
import dev.semel.database.jobs.Jobs;
import dev.semel.ledger.Books;
import dev.semel.ledger.query.PaymentView;
import dev.semel.providers.source.Sources;
import dev.semel.repair.PositionReset;
import dev.semel.repair.backfill.BackfillJob;
import dev.semel.repair.mend.MendJob;
import dev.semel.repair.mend.MendResult;
import dev.semel.repair.replay.ReplayJob;
import dev.semel.repair.replay.ReplayRequest;
import dev.semel.repair.verify.VerifyJob;
import dev.semel.topics.Cluster;
import dev.semel.web.Problem;
import dev.semel.web.WorkerPool;
import dev.semel.web.access.Permission;
import io.micronaut.http.HttpStatus;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Post;
import io.micronaut.http.annotation.QueryValue;
import io.micronaut.http.annotation.RequestAttribute;
import io.micronaut.http.annotation.RequestBean;
import io.micronaut.http.annotation.Status;
import io.micronaut.scheduling.annotation.ExecuteOn;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The routes that repair the books after an incident. */
@OperatorApi
@Controller(value = "/admin", produces = MediaType.ALL, consumes = MediaType.ALL)
@ExecuteOn(WorkerPool.OPERATE)
public record RepairController(
        Books books, Reads reads, Sources sources, Cluster cluster, PaymentService payments, Approvals approvals) {

    record MendQuery(@QueryValue boolean dryRun, @QueryValue boolean amounts) {}

    public record ResetQuery(
            @QueryValue
            @Schema(
                    implementation = String.class,
                    type = "string",
                    allowableValues = {"dedup", "ledger"})
            @Nullable
            RoleName stage,

            @QueryValue boolean dryRun) {}

    /** Start a job that processes stored events again. */
    @Post("/replay")
    @Status(HttpStatus.ACCEPTED)
    Job<ReplayRequest, ReplayJob.Result> startReplay(
            @RequestAttribute(OPERATOR) Operator operator, @RequestBean ReplayQuery query) {
        ReplayRequest request = query.request(cluster.topics(), sources, books.now());
        if (request.changesLedger()) {
            approvals.holdIfRequired(operator, new LedgerRepairs.Replay(request.confirming(null, books.now())));
        }
        return submit(ReplayJob.KIND, operator.name(), request);
    }

    /** Start a job that fetches missed events from the provider. */
    @Post("/sources/{name}/backfill")
    @Status(HttpStatus.ACCEPTED)
    public Job<BackfillJob.Request, BackfillJob.Result> startBackfill(
            @RequestAttribute(CALLER) String operator, String name, @RequestBean BackfillQuery query) {
        return submit(BackfillJob.KIND, operator, query.request(books, sources.require(name)));
    }

    /** Start a job that checks that the ledger is complete and consistent. */
    @Post("/verify")
    @Status(HttpStatus.ACCEPTED)
    Job<VerifyJob.Request, VerifyJob.Result> startVerify(@RequestAttribute(CALLER) String operator) {
        return submit(VerifyJob.KIND, operator, new VerifyJob.Request());
    }

    /** Start a job that corrects journal entries which today's rules would date or book differently. */
    @Post("/journal/mend")
    @Status(HttpStatus.ACCEPTED)
    Job<MendJob.Request, MendResult> startMend(
            @RequestAttribute(OPERATOR) Operator operator, @RequestBean MendQuery query) {
        return query.dryRun()
                ? submit(MendJob.KIND, operator.name(), new MendJob.Request(true, query.amounts()))
                : approvals.start(operator, new LedgerRepairs.MendJournal(query.amounts()));
    }

    /** Ask the provider about a payment now, and book its answer. */
    @Post("/payments/{id}/refresh")
    public RefreshedPayment refreshPayment(@RequestAttribute(OPERATOR) Operator operator, String id) {
        List<String> within = operator.accounts(Permission.RETRY, books.accounts());
        PaymentView before = reads.payment(id, within);
        books.run(sql -> Audit.record(sql, operator.name(), "refresh", Map.of("payment", before.id())));
        payments.refresh(before);
        PaymentView after = reads.payment(id, within);
        return new RefreshedPayment(after, after.version() != before.version());
    }

    /** Let a stage continue after it has lost its position in Kafka. Without a stage, both are reset. */
    @Post("/positions/reset")
    public ResetPositions resetPositions(@RequestAttribute(CALLER) String operator, @RequestBean ResetQuery query) {
        RoleName stage = query.stage();
        if (stage != null && stage != RoleName.DEDUP && stage != RoleName.LEDGER) {
            throw Problem.badField("stage", "must be dedup or ledger");
        }
        PositionReset reset = new PositionReset(cluster);
        reset.awaitTopics();
        List<PositionReset.Step> steps = new ArrayList<>();
        if (stage != RoleName.LEDGER) {
            steps.addAll(reset.dedup(query.dryRun()));
        }
        if (stage != RoleName.DEDUP) {
            steps.addAll(reset.ledger(books.database(), query.dryRun()));
        }
        if (!query.dryRun()) {
            books.run(sql -> Audit.record(sql, operator, "reset positions", steps));
        }
        return new ResetPositions(query.dryRun(), steps);
    }

    private <Q, R> Job<Q, R> submit(JobKind<Q, R> kind, String operator, Q request) {
        return books.transaction(sql -> Jobs.submit(sql, kind, operator, request));
    }
}

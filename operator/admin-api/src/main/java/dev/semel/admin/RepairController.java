package dev.semel.admin;

import dev.semel.api.http.PaymentService;
import dev.semel.common.Json;
import dev.semel.common.RoleName;
import dev.semel.config.Values;
import dev.semel.database.Sql;
import dev.semel.database.audit.Audit;
import dev.semel.database.jobs.JobKind;
import dev.semel.database.jobs.Jobs;
import dev.semel.ledger.Books;
import dev.semel.ledger.query.PaymentView;
import dev.semel.providers.source.Sources;
import dev.semel.repair.PositionReset;
import dev.semel.repair.backfill.BackfillJob;
import dev.semel.repair.cases.CaseJob;
import dev.semel.repair.mend.MendJob;
import dev.semel.repair.replay.ReplayJob;
import dev.semel.repair.verify.VerifyJob;
import dev.semel.topics.Cluster;
import dev.semel.web.Problem;
import dev.semel.web.Query;
import dev.semel.web.Requests;
import dev.semel.web.Responses;
import dev.semel.web.WorkerPool;
import io.micronaut.context.annotation.Requires;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.PathVariable;
import io.micronaut.http.annotation.Post;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/** Starts the jobs for after an incident, and takes the decisions that need none. */
@Controller(value = "/admin", produces = MediaType.ALL)
@Requires(beans = Operators.class)
final class RepairController {
    private final Operators operators;
    private final WorkerPool workers;
    private final Books books;
    private final Sources sources;
    private final Cluster cluster;
    private final PaymentService payments;

    RepairController(
            Operators operators,
            WorkerPool workers,
            Books books,
            Sources sources,
            Cluster cluster,
            PaymentService payments) {
        this.operators = operators;
        this.workers = workers;
        this.books = books;
        this.sources = sources;
        this.cluster = cluster;
        this.payments = payments;
    }

    @Post(value = "/replay", consumes = MediaType.ALL)
    CompletableFuture<HttpResponse<byte[]>> replay(HttpRequest<?> request) {
        String operator = operators.acting(request);
        Query query = new Query(request, RepairRequests.REPLAY_PARAMETERS);
        return submit(
                ReplayJob.KIND,
                operator,
                () -> RepairRequests.replay(
                        query, cluster.topics(), sources, books.clock().instant()));
    }

    @Post(value = "/sources/{name}/backfill", consumes = MediaType.ALL)
    CompletableFuture<HttpResponse<byte[]>> backfill(HttpRequest<?> request, @PathVariable String name) {
        String operator = operators.acting(request);
        Query query = new Query(request, "since", "until", "zone", "sub_accounts", "dry_run");
        return submit(
                BackfillJob.KIND,
                operator,
                () -> RepairRequests.backfill(
                        query, name, sources, books.clock().instant()));
    }

    @Post(value = "/verify", consumes = MediaType.ALL)
    CompletableFuture<HttpResponse<byte[]>> verify(HttpRequest<?> request) {
        return submit(VerifyJob.KIND, operators.acting(request), VerifyJob.Request::new);
    }

    @Post(value = "/journal/mend", consumes = MediaType.ALL)
    CompletableFuture<HttpResponse<byte[]>> mend(HttpRequest<?> request) {
        String operator = operators.acting(request);
        Query query = new Query(request, "dry_run", "amounts");
        return submit(MendJob.KIND, operator, () -> new MendJob.Request(query.flag("dry_run"), query.flag("amounts")));
    }

    @Post(value = "/cases/{action}", consumes = MediaType.ALL)
    CompletableFuture<HttpResponse<byte[]>> cases(HttpRequest<?> request, @PathVariable String action) {
        String operator = operators.acting(request);
        return Requests.body(request)
                .thenCompose(
                        body -> submit(CaseJob.KIND, operator, () -> CaseRequests.parse(action, body, books, sources)));
    }

    @Post(value = "/payments/{id}/refresh", consumes = MediaType.ALL)
    CompletableFuture<HttpResponse<byte[]>> refresh(HttpRequest<?> request, @PathVariable String id) {
        String operator = operators.acting(request);
        Function<Sql, PaymentView> find = sql -> books.payments()
                .find(sql, books.accounts().of(null), Query.text("id", id))
                .orElseThrow(() -> new Problem(404, "No such payment"));
        return workers.answer(() -> {
            PaymentView before = books.database().transaction(sql -> {
                PaymentView found = find.apply(sql);
                Audit.record(sql, operator, "refresh", Map.of("payment", found.id()));
                return found;
            });
            payments.refresh(before);
            PaymentView after = books.database().transaction(find);
            return Responses.json(new RefreshedPayment(after, after.version() != before.version()));
        });
    }

    @Post(value = "/positions/reset", consumes = MediaType.ALL)
    CompletableFuture<HttpResponse<byte[]>> resetPositions(HttpRequest<?> request) {
        String operator = operators.acting(request);
        Query query = new Query(request, "stage", "dry_run");
        Optional<RoleName> stage = query.get("stage", Values.oneOf(RoleName.class));
        if (stage.filter(role -> role != RoleName.DEDUP && role != RoleName.LEDGER)
                .isPresent()) {
            throw Problem.badField("stage", "must be dedup or ledger");
        }
        boolean dryRun = query.flag("dry_run");
        return workers.answer(() -> {
            PositionReset reset = new PositionReset(cluster);
            List<PositionReset.Step> steps = new ArrayList<>();
            if (stage.orElse(RoleName.DEDUP) == RoleName.DEDUP) {
                steps.addAll(reset.dedup(dryRun));
            }
            if (stage.orElse(RoleName.LEDGER) == RoleName.LEDGER) {
                steps.addAll(reset.ledger(books.database(), dryRun));
            }
            if (!dryRun) {
                books.database().run(sql -> Audit.record(sql, operator, "reset positions", steps));
            }
            return Responses.json(new ResetPositions(dryRun, steps));
        });
    }

    private <Q> CompletableFuture<HttpResponse<byte[]>> submit(
            JobKind<Q, ?> kind, String operator, Supplier<Q> request) {
        return workers.answer(() -> {
            Q checked = request.get();
            return Responses.json(
                    202, Json.bytes(books.database().transaction(sql -> Jobs.submit(sql, kind, operator, checked))));
        });
    }
}

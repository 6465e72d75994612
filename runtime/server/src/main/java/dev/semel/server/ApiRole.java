package dev.semel.server;

import dev.semel.admin.ApiCustomerCalls;
import dev.semel.admin.EventBacklog;
import dev.semel.admin.EventTail;
import dev.semel.admin.FlowSampler;
import dev.semel.admin.Gauges;
import dev.semel.admin.JobGauges;
import dev.semel.admin.PipelineMonitor;
import dev.semel.admin.WebhookSender;
import dev.semel.admin.access.Operators;
import dev.semel.admin.approval.ApprovalJob;
import dev.semel.admin.approval.Approvals;
import dev.semel.admin.approval.PreviewJob;
import dev.semel.admin.change.ChangeTools;
import dev.semel.api.http.Merchants;
import dev.semel.api.http.PaymentService;
import dev.semel.common.BackgroundLoop;
import dev.semel.common.Health;
import dev.semel.console.PageHandler;
import dev.semel.database.Database;
import dev.semel.database.jobs.JobHandler;
import dev.semel.database.jobs.JobRunner;
import dev.semel.forwarder.Forwarding;
import dev.semel.forwarder.Redelivery;
import dev.semel.importer.Importer;
import dev.semel.importer.PaymentsUndo;
import dev.semel.ledger.Books;
import dev.semel.ledger.general.Periods;
import dev.semel.ledger.outbox.ChangeFeed;
import dev.semel.providers.source.Sources;
import dev.semel.reconciliation.ImportUndo;
import dev.semel.reconciliation.Reconciler;
import dev.semel.reconciliation.balance.BookingSweep;
import dev.semel.reconciliation.bank.BankImporter;
import dev.semel.reconciliation.closing.Closing;
import dev.semel.reconciliation.export.MonthExport;
import dev.semel.reconciliation.report.SourceReports;
import dev.semel.reconciliation.schedule.FetchSchedule;
import dev.semel.reconciliation.store.RecheckSweep;
import dev.semel.repair.EventCompleter;
import dev.semel.repair.backfill.BackfillJob;
import dev.semel.repair.backfill.BackfillSchedule;
import dev.semel.repair.cases.CaseJob;
import dev.semel.repair.cases.CaseResolver;
import dev.semel.repair.erasure.Erasure;
import dev.semel.repair.erasure.KafkaCopy;
import dev.semel.repair.mend.MendJob;
import dev.semel.repair.replay.ReplayJob;
import dev.semel.repair.restore.WriteGate;
import dev.semel.repair.verify.VerifyJob;
import dev.semel.repair.verify.VerifySchedule;
import dev.semel.topics.Cluster;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Assembles the api role: the merchants' API, the operators' API, and the jobs. */
final class ApiRole {
    private static final Duration WAIT_FOR_EVENTS = Duration.ofSeconds(10);

    private ApiRole() {}

    /** {@code services} are what the controllers take, and {@code health} is that of the resolver and the job runner. */
    record Started(List<Object> services, Supplier<Health> health) {}

    static Started start(RoleContext context) {
        Lifecycle lifecycle = context.lifecycle();
        Cluster cluster = context.cluster();
        Sources sources = context.sources();
        Books books = context.booksFollowingReloads("api", 12);
        WriteGate gate = lifecycle.add(new WriteGate(cluster, books.database()));
        PaymentService payments = payments(context, books, gate);
        Database prompt = books.database().withDeadline(Duration.ofSeconds(5));
        LiveCredentials credentials = context.configuration().credentials();
        lifecycle.add(credentials.auditReloads(books.database()));
        Operators operators = lifecycle.add(new Operators(credentials, sources, prompt));
        Forwarding forwarding = lifecycle.add(
                new Forwarding(cluster, books, context.configuration().handlers()));
        Importer importer = new Importer(books, sources);
        URI webhooks = context.settings().webhooks().localUrl();
        startBackgroundWork(context, books);
        // Closing waits for the pipeline, whose monitor reports on the jobs, which can close a month.
        CompletableFuture<PipelineMonitor> monitor = new CompletableFuture<>();
        Supplier<List<String>> backlog = () -> new EventBacklog(monitor.join()::status, WAIT_FOR_EVENTS).await();
        ChangeTools tools = tools(context, books, payments, backlog);
        Periods periods = tools.closing().periods();
        Approvals approvals = new Approvals(context.settings().approvals(), tools, operators);
        context.retry().get(() -> {
            approvals.auditSwitch();
            return true;
        });
        lifecycle.add(BackgroundLoop.every(Duration.ofSeconds(30), "approvals", approvals::tidy));
        JobRunner runner = lifecycle.add(new JobRunner(
                books.database(),
                jobs(context, tools(context, books.withDeadline(Database.LONG_WORK), payments, backlog))));
        Supplier<Health> health = () -> payments.resolver().health().and(runner.health());
        var local = new PipelineMonitor.Local(
                context.health(),
                () -> health.get().and(payments.resolver().progress()).and(runner.progress()),
                () -> prompt.transaction(gate::status));
        PipelineMonitor pipeline = lifecycle.add(new PipelineMonitor(
                cluster, books, sources, context.configuration().handlers(), forwarding, local, System::nanoTime));
        monitor.complete(pipeline);
        lifecycle.add(new Gauges(books, pipeline, context.metrics()));
        List<Object> services = List.of(
                books,
                sources,
                cluster,
                payments,
                gate,
                pipeline,
                new Merchants(credentials),
                lifecycle.add(new ChangeFeed(cluster, prompt)),
                operators,
                new EventTail(cluster),
                new WebhookSender(sources, webhooks, context.clock()),
                forwarding,
                tools.cases(),
                tools.reconciler(),
                approvals,
                importer,
                periods,
                new MonthExport(
                        books.withDeadline(Database.LONG_WORK),
                        periods,
                        context.configuration().exports()),
                tools.closing(),
                lifecycle.add(new PageHandler(prompt, operators, pipeline::status, webhooks)));
        return new Started(services, health);
    }

    private static PaymentService payments(RoleContext context, Books books, WriteGate gate) {
        Lifecycle lifecycle = context.lifecycle();
        return lifecycle.add(new PaymentService(
                books.on(lifecycle.add(new Database(context.database(), "writes", 10))),
                books.on(lifecycle.add(new Database(context.database(), "resolver", 4))),
                context.sources(),
                context.settings().payments(),
                gate::isOpen,
                context.metrics()));
    }

    private static void startBackgroundWork(RoleContext context, Books books) {
        Lifecycle lifecycle = context.lifecycle();
        Sources sources = context.sources();
        lifecycle.add(new EventCompleter(context.cluster(), books, sources));
        lifecycle.add(new FlowSampler(context.cluster(), books));
        Runnable backfills = () -> books.run(sql -> BackfillSchedule.submitDue(sql, sources, books.now()));
        lifecycle.add(BackgroundLoop.every(Duration.ofSeconds(2), "backfill-schedule", backfills));
        lifecycle.add(BackgroundLoop.every(FetchSchedule.PERIOD, "fetch-schedule", new FetchSchedule(books, sources)));
        Optional<Duration> verifyEvery = context.settings().verifyEvery();
        verifyEvery.ifPresent(every -> lifecycle.add(BackgroundLoop.every(
                Duration.ofSeconds(2),
                "verify-schedule",
                () -> books.run(sql -> VerifySchedule.submitDue(sql, every, books.now())))));
        lifecycle.add(new JobGauges(books, sources, verifyEvery).start(context.metrics()));
        RecheckSweep recheck = new RecheckSweep(
                books.withDeadline(Database.LONG_WORK), context.configuration().reports());
        BackgroundLoop rechecking = BackgroundLoop.every(RecheckSweep.PERIOD, "settlements", recheck);
        lifecycle.add(() -> rechecking.close(Duration.ofSeconds(5)));
        BackgroundLoop booking = BackgroundLoop.every(
                BookingSweep.PERIOD, "line-booking", new BookingSweep(books.withDeadline(Database.LONG_WORK)));
        lifecycle.add(() -> booking.close(Duration.ofSeconds(5)));
    }

    private static ChangeTools tools(
            RoleContext context, Books books, PaymentService payments, Supplier<List<String>> backlog) {
        Redelivery redelivery = redelivery(context);
        Cluster cluster = context.cluster();
        Sources sources = context.sources();
        SourceReports reports = context.configuration().reports();
        return new ChangeTools(
                books,
                sources,
                new CaseResolver(cluster, books, sources, new ApiCaseActions(payments, redelivery)),
                new ReplayJob(cluster, books, sources, redelivery::enqueue),
                new Reconciler(books, sources, reports),
                new Closing(
                        books.withDeadline(Database.LONG_WORK),
                        new Periods(context.settings().booksZone()),
                        reports),
                new Erasure(books, new ApiCustomerCalls(), now -> KafkaCopy.in(cluster, now)),
                backlog);
    }

    private static Map<String, JobHandler> jobs(RoleContext context, ChangeTools tools) {
        Books books = tools.books();
        Cluster cluster = context.cluster();
        Sources sources = context.sources();
        Reconciler reconciler = tools.reconciler();
        return Map.ofEntries(
                Map.entry(PreviewJob.PREVIEW.name(), new PreviewJob(tools)),
                Map.entry(PreviewJob.CONFIRM.name(), new PreviewJob(tools)),
                Map.entry(ApprovalJob.ASK.name(), new ApprovalJob(tools)),
                Map.entry(ApprovalJob.APPROVE.name(), new ApprovalJob(tools)),
                Map.entry(ReplayJob.KIND.name(), tools.replays()),
                Map.entry(
                        BackfillJob.KIND.name(),
                        new BackfillJob(cluster, books, sources, redelivery(context)::lostAmong)),
                Map.entry(VerifyJob.KIND.name(), new VerifyJob(cluster, books.database())),
                Map.entry(MendJob.KIND.name(), new MendJob(books)),
                Map.entry(CaseJob.KIND.name(), new CaseJob(books, tools.cases())),
                Map.entry(Reconciler.KIND.name(), reconciler),
                Map.entry(Reconciler.DRY_RUN.name(), reconciler),
                Map.entry(ImportUndo.KIND.name(), new ImportUndo(books, reconciler.reports())),
                Map.entry(
                        BankImporter.KIND.name(),
                        new BankImporter(books, context.settings().booksZone())),
                Map.entry(PaymentsUndo.KIND.name(), new PaymentsUndo(books)),
                Map.entry(Importer.KIND.name(), new Importer(books, sources)));
    }

    private static Redelivery redelivery(RoleContext context) {
        return new Redelivery(
                context.configuration().handlers(), context.cluster().topics(), context.clock());
    }
}

package dev.semel.server;

import dev.semel.admin.ApiCustomerCalls;
import dev.semel.admin.EventTail;
import dev.semel.admin.FlowSampler;
import dev.semel.admin.Gauges;
import dev.semel.admin.JobGauges;
import dev.semel.admin.Operators;
import dev.semel.admin.PipelineMonitor;
import dev.semel.admin.WebhookSender;
import dev.semel.api.http.Merchants;
import dev.semel.api.http.PaymentService;
import dev.semel.common.BackgroundLoop;
import dev.semel.common.Health;
import dev.semel.config.Credentials;
import dev.semel.console.PageHandler;
import dev.semel.database.Database;
import dev.semel.database.jobs.JobHandler;
import dev.semel.database.jobs.JobRunner;
import dev.semel.forwarder.Forwarding;
import dev.semel.forwarder.Redelivery;
import dev.semel.importer.Importer;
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
import java.util.function.Supplier;

/** Assembles the api role: the merchants' API, the operators' API, and the jobs. */
final class ApiRole {
    private ApiRole() {}

    /** {@code services} are what the controllers take, and {@code health} is that of the resolver and the job runner. */
    record Started(List<Object> services, Supplier<Health> health) {}

    static Started start(RoleContext context, Credentials credentials) {
        Lifecycle lifecycle = context.lifecycle();
        Cluster cluster = context.cluster();
        Sources sources = context.sources();
        Books books = context.booksFollowingReloads("api", 12);
        WriteGate gate = lifecycle.add(new WriteGate(cluster, books.database()));
        PaymentService payments = payments(context, books, gate);
        Operators operators = new Operators(credentials);
        Forwarding forwarding = lifecycle.add(
                new Forwarding(cluster, books, context.configuration().handlers()));
        CaseResolver resolver =
                new CaseResolver(cluster, books, sources, new ApiCaseActions(payments, redelivery(context)));
        Reconciler reconciler =
                new Reconciler(books, sources, context.configuration().reports());
        Importer importer = new Importer(books, sources);
        URI webhooks = context.settings().webhooks().localUrl();
        startBackgroundWork(context, books);
        JobRunner runner = lifecycle.add(
                new JobRunner(books.database(), jobs(context, books.withDeadline(Database.LONG_WORK), payments)));
        Supplier<Health> health = () -> payments.resolver().health().and(runner.health());
        Database prompt = books.database().withDeadline(Duration.ofSeconds(5));
        var local = new PipelineMonitor.Local(
                context.health(),
                () -> health.get().and(payments.resolver().progress()).and(runner.progress()),
                () -> prompt.transaction(gate::status));
        PipelineMonitor pipeline = lifecycle.add(new PipelineMonitor(
                cluster, books, sources, context.configuration().handlers(), forwarding, local, System::nanoTime));
        lifecycle.add(new Gauges(books, pipeline, context.metrics()));
        Periods periods = new Periods(context.settings().booksZone());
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
                resolver,
                reconciler,
                importer,
                new Erasure(books, new ApiCustomerCalls(), now -> KafkaCopy.in(cluster, now)),
                periods,
                new MonthExport(
                        books.withDeadline(Database.LONG_WORK),
                        periods,
                        context.configuration().exports()),
                new Closing(
                        books.withDeadline(Database.LONG_WORK),
                        periods,
                        context.configuration().reports()),
                lifecycle.add(new PageHandler(prompt, operators, webhooks)));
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

    private static Map<String, JobHandler> jobs(RoleContext context, Books books, PaymentService payments) {
        Redelivery redelivery = redelivery(context);
        Cluster cluster = context.cluster();
        Sources sources = context.sources();
        CaseResolver resolver = new CaseResolver(cluster, books, sources, new ApiCaseActions(payments, redelivery));
        Reconciler reconciler =
                new Reconciler(books, sources, context.configuration().reports());
        return Map.ofEntries(
                Map.entry(ReplayJob.KIND.name(), new ReplayJob(cluster, books, sources, redelivery::enqueue)),
                Map.entry(BackfillJob.KIND.name(), new BackfillJob(cluster, books, sources, redelivery::lostAmong)),
                Map.entry(VerifyJob.KIND.name(), new VerifyJob(cluster, books.database())),
                Map.entry(MendJob.KIND.name(), new MendJob(books)),
                Map.entry(CaseJob.KIND.name(), new CaseJob(books, resolver)),
                Map.entry(Reconciler.KIND.name(), reconciler),
                Map.entry(Reconciler.DRY_RUN.name(), reconciler),
                Map.entry(ImportUndo.KIND.name(), new ImportUndo(books, reconciler.reports())),
                Map.entry(
                        BankImporter.KIND.name(),
                        new BankImporter(books, context.settings().booksZone())),
                Map.entry(Importer.KIND.name(), new Importer(books, sources)));
    }

    private static Redelivery redelivery(RoleContext context) {
        return new Redelivery(
                context.configuration().handlers(), context.cluster().topics(), context.clock());
    }
}

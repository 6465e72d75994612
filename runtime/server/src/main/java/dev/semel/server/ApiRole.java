package dev.semel.server;

import dev.semel.admin.EventTail;
import dev.semel.admin.FlowSampler;
import dev.semel.admin.Gauges;
import dev.semel.admin.Operators;
import dev.semel.admin.PipelineMonitor;
import dev.semel.admin.WebhookSender;
import dev.semel.api.http.Merchants;
import dev.semel.api.http.PaymentService;
import dev.semel.common.BackgroundLoop;
import dev.semel.config.Credentials;
import dev.semel.console.PageHandler;
import dev.semel.database.Database;
import dev.semel.database.jobs.JobHandler;
import dev.semel.database.jobs.JobRunner;
import dev.semel.forwarder.Forwarding;
import dev.semel.forwarder.Handlers;
import dev.semel.forwarder.Redelivery;
import dev.semel.importer.Importer;
import dev.semel.ledger.Books;
import dev.semel.providers.source.Sources;
import dev.semel.reconciliation.Reconciler;
import dev.semel.reconciliation.store.RecheckSweep;
import dev.semel.repair.EventCompleter;
import dev.semel.repair.backfill.BackfillJob;
import dev.semel.repair.backfill.BackfillSchedule;
import dev.semel.repair.cases.CaseJob;
import dev.semel.repair.cases.CaseResolver;
import dev.semel.repair.mend.MendJob;
import dev.semel.repair.replay.ReplayJob;
import dev.semel.repair.restore.WriteGate;
import dev.semel.repair.verify.VerifyJob;
import dev.semel.topics.Cluster;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Assembles the api role: the merchants' API, the operators' API, and the jobs. */
final class ApiRole {
    private ApiRole() {}

    /** Starts its background work, and returns the services that the controllers take. */
    static List<Object> start(RoleContext setup, Credentials credentials) {
        Lifecycle lifetime = setup.lifecycle();
        Books books = setup.booksFollowingReloads("api", 12);
        WriteGate gate = setup.lifecycle().add(new WriteGate(setup.cluster(), books.database()));
        PaymentService payments = payments(setup, books, gate);
        Operators operators = new Operators(credentials);
        Forwarding forwarding = lifetime.add(
                new Forwarding(setup.cluster(), books, setup.configuration().handlers()));
        CaseResolver resolver = new CaseResolver(setup.cluster(), books, setup.sources(), new ApiCaseActions(payments));
        Reconciler reconciler =
                new Reconciler(books, setup.sources(), setup.configuration().reports());
        Importer importer = new Importer(books, setup.sources());
        URI webhooks = setup.settings().webhooks().localUrl();
        startBackgroundWork(setup, books);
        Map<String, JobHandler> jobs = jobs(setup, books, resolver, reconciler, importer);
        lifetime.add(new JobRunner(books.database(), jobs));
        PipelineMonitor pipeline =
                lifetime.add(new PipelineMonitor(setup.cluster(), books, setup.sources(), forwarding, setup.health()));
        lifetime.add(new Gauges(books, pipeline, setup.metrics()));
        return List.of(
                books,
                setup.sources(),
                setup.cluster(),
                payments,
                gate,
                pipeline,
                new Merchants(credentials),
                operators,
                new EventTail(setup.cluster()),
                new WebhookSender(setup.sources(), webhooks, setup.clock()),
                forwarding,
                resolver,
                reconciler,
                importer,
                lifetime.add(new PageHandler(books.database(), operators, webhooks)));
    }

    private static PaymentService payments(RoleContext setup, Books books, WriteGate gate) {
        Lifecycle lifetime = setup.lifecycle();
        return lifetime.add(new PaymentService(
                books.on(lifetime.add(new Database(setup.database(), "writes", 10))),
                books.on(lifetime.add(new Database(setup.database(), "resolver", 4))),
                setup.sources(),
                setup.settings().payments(),
                gate::isOpen,
                setup.metrics()));
    }

    private static void startBackgroundWork(RoleContext context, Books books) {
        Lifecycle lifecycle = context.lifecycle();
        Sources sources = context.sources();
        lifecycle.add(new EventCompleter(context.cluster(), books, sources));
        lifecycle.add(new FlowSampler(context.cluster(), books));
        Runnable backfills = () -> books.database()
                .run(sql ->
                        BackfillSchedule.submitDue(sql, sources, context.clock().instant()));
        lifecycle.add(BackgroundLoop.every(Duration.ofSeconds(2), "backfill-schedule", backfills));
        RecheckSweep recheck = new RecheckSweep(books, context.configuration().reports());
        BackgroundLoop rechecking = BackgroundLoop.every(RecheckSweep.PERIOD, "settlements", recheck);
        lifecycle.add(() -> rechecking.close(Duration.ofSeconds(5)));
    }

    private static Map<String, JobHandler> jobs(
            RoleContext context, Books books, CaseResolver resolver, Reconciler reconciler, Importer importer) {
        Cluster cluster = context.cluster();
        Handlers handlers = context.configuration().handlers();
        ReplayJob.Queue forward = (sql, records) -> Redelivery.enqueue(sql, handlers, records);
        return Map.of(
                ReplayJob.KIND.name(), new ReplayJob(cluster, books, context.sources(), forward),
                BackfillJob.KIND.name(), new BackfillJob(cluster, books, context.sources()),
                VerifyJob.KIND.name(), new VerifyJob(cluster, books.database()),
                MendJob.KIND.name(), new MendJob(books),
                CaseJob.KIND.name(), new CaseJob(books, resolver),
                Reconciler.KIND.name(), reconciler,
                Importer.KIND.name(), importer);
    }
}

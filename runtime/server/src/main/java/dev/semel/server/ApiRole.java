package dev.semel.server;

import dev.semel.admin.EventTail;
import dev.semel.admin.FlowSampler;
import dev.semel.admin.Gauges;
import dev.semel.admin.Operators;
import dev.semel.admin.PipelineMonitor;
import dev.semel.admin.WebhookSender;
import dev.semel.api.http.Merchants;
import dev.semel.api.http.PaymentService;
import dev.semel.api.http.Reads;
import dev.semel.common.BackgroundLoop;
import dev.semel.config.Credentials;
import dev.semel.console.PageHandler;
import dev.semel.database.Database;
import dev.semel.database.jobs.JobHandler;
import dev.semel.database.jobs.JobRunner;
import dev.semel.forwarder.Forwarding;
import dev.semel.forwarder.Redelivery;
import dev.semel.importer.Importer;
import dev.semel.ledger.Books;
import dev.semel.ledger.outbox.RestoreDetector;
import dev.semel.providers.source.Sources;
import dev.semel.repair.EventCompleter;
import dev.semel.repair.backfill.BackfillJob;
import dev.semel.repair.backfill.BackfillSchedule;
import dev.semel.repair.cases.CaseJob;
import dev.semel.repair.cases.CaseResolver;
import dev.semel.repair.mend.MendJob;
import dev.semel.repair.replay.ReplayJob;
import dev.semel.repair.verify.VerifyJob;
import dev.semel.topics.Cluster;
import dev.semel.web.WorkerPool;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Assembles the api role: the merchants' API, the operators' API, and the jobs. */
final class ApiRole {
    private static final int READERS = 8;

    private ApiRole() {}

    /** Starts its background work, and answers with the services for the private listener. */
    static List<Object> start(RoleContext setup, Credentials credentials) {
        Lifecycle lifetime = setup.lifecycle();
        Books books = setup.booksFollowingReloads("api", 12);
        PaymentService payments = payments(setup, books);
        Operators operators = new Operators(credentials);
        Forwarding forwarding = lifetime.add(
                new Forwarding(setup.cluster(), books, setup.configuration().handlers()));
        List<Object> services = new ArrayList<>();
        Map<String, JobHandler> jobs = new HashMap<>();
        for (ApiFeature feature : List.of(
                repairs(setup, books, payments),
                ReconciliationFeature.of(setup, books),
                new ApiFeature(List.of(forwarding), Map.of()),
                imports(setup, books),
                console(setup, books, operators))) {
            services.addAll(feature.services());
            jobs.putAll(feature.jobs());
        }
        lifetime.add(new JobRunner(books.database(), jobs));
        PipelineMonitor pipeline =
                lifetime.add(new PipelineMonitor(setup.cluster(), books, setup.sources(), setup.health()));
        pipeline.include(forwarding);
        lifetime.add(new Gauges(books, pipeline, setup.metrics()));
        Collections.addAll(
                services,
                books,
                setup.sources(),
                setup.cluster(),
                payments,
                pipeline,
                lifetime.add(new WorkerPool("operate", READERS, 32)),
                new Reads(books, lifetime.add(new WorkerPool("read", READERS, 256))),
                new Merchants(credentials),
                operators,
                new EventTail(setup.cluster()),
                new WebhookSender(setup.sources(), setup.settings().webhooks().localUrl(), setup.clock()));
        return services;
    }

    private static PaymentService payments(RoleContext setup, Books books) {
        Lifecycle lifetime = setup.lifecycle();
        RestoreDetector watch = lifetime.add(new RestoreDetector(setup.cluster()));
        return lifetime.add(new PaymentService(
                books.on(lifetime.add(new Database(setup.database(), "writes", 10))),
                books.on(lifetime.add(new Database(setup.database(), "resolver", 4))),
                setup.sources(),
                setup.settings().payments(),
                watch::isCurrent,
                setup.metrics()));
    }

    private static ApiFeature repairs(RoleContext setup, Books books, PaymentService payments) {
        Cluster cluster = setup.cluster();
        Sources sources = setup.sources();
        setup.lifecycle().add(new EventCompleter(cluster, books, sources));
        BackgroundLoop backfills = BackgroundLoop.every(
                Duration.ofSeconds(2),
                "backfill-schedule",
                () -> books.database()
                        .run(sql -> BackfillSchedule.submitDue(
                                sql, sources, setup.clock().instant())));
        setup.lifecycle().add(backfills);
        CaseResolver resolver = new CaseResolver(cluster, books, sources, new ApiCaseActions(payments));
        return new ApiFeature(
                List.of(resolver),
                Map.of(
                        ReplayJob.KIND.name(),
                                new ReplayJob(
                                        cluster,
                                        books,
                                        sources,
                                        (sql, records) -> Redelivery.enqueue(
                                                sql, setup.configuration().handlers(), records)),
                        BackfillJob.KIND.name(), new BackfillJob(cluster, books, sources),
                        VerifyJob.KIND.name(), new VerifyJob(cluster, books.database()),
                        MendJob.KIND.name(), new MendJob(books),
                        CaseJob.KIND.name(), new CaseJob(books, resolver)));
    }

    private static ApiFeature imports(RoleContext setup, Books books) {
        Importer importer = new Importer(books, setup.sources());
        return new ApiFeature(List.of(importer), Map.of(Importer.KIND.name(), importer));
    }

    private static ApiFeature console(RoleContext setup, Books books, Operators operators) {
        setup.lifecycle().add(new FlowSampler(setup.cluster(), books));
        PageHandler pages = setup.lifecycle()
                .add(new PageHandler(
                        books.database(), operators, setup.settings().webhooks().localUrl()));
        return new ApiFeature(List.of(pages), Map.of());
    }
}

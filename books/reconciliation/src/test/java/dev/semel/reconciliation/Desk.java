package dev.semel.reconciliation;

import static dev.semel.testing.Waiting.soon;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.common.Json;
import dev.semel.config.ConfigFile;
import dev.semel.core.Fact;
import dev.semel.core.Ids;
import dev.semel.core.Subject;
import dev.semel.database.Database;
import dev.semel.database.jobs.Job;
import dev.semel.database.jobs.JobKind;
import dev.semel.database.jobs.JobRunner;
import dev.semel.database.jobs.Jobs;
import dev.semel.database.jobs.Upload;
import dev.semel.ledger.Books;
import dev.semel.ledger.accounts.Accounts;
import dev.semel.ledger.booking.RepeatPolicy;
import dev.semel.ledger.cases.CaseState;
import dev.semel.ledger.cases.Cases;
import dev.semel.ledger.events.Cause;
import dev.semel.ledger.events.Evidence;
import dev.semel.ledger.events.ProviderKey;
import dev.semel.ledger.query.PaymentView;
import dev.semel.providers.Admission;
import dev.semel.providers.Event;
import dev.semel.providers.Request;
import dev.semel.providers.source.Source;
import dev.semel.providers.source.Sources;
import dev.semel.reconciliation.fetch.FetchRequest;
import dev.semel.reconciliation.report.SourceReports;
import dev.semel.reconciliation.schedule.FetchSchedule;
import dev.semel.reconciliation.store.ImportReversal;
import dev.semel.reconciliation.store.RecheckSweep;
import dev.semel.reconciliation.store.RunResults;
import dev.semel.sandbox.Gateway;
import dev.semel.sandbox.History;
import dev.semel.sandbox.Webhook;
import dev.semel.testing.Installation;
import dev.semel.testing.TestDatabase;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/** An account in a database of its own, without Kafka: events go straight to the ledger, and the clock is the test's. */
final class Desk implements AutoCloseable {

    /** A run's result, with its discrepancies as "kind provider_id line". */
    record Run(JsonNode result, List<RunResults.Discrepancy> discrepancies) {
        List<String> found() {
            return discrepancies.stream()
                    .map(found -> found.kind() + " " + found.providerId() + " " + found.line())
                    .toList();
        }

        long number(String field) {
            return result.path(field).longValue();
        }
    }

    final Sources sources;
    private String account = "account";
    private Source source;
    final SourceReports reports;
    private final Reconciler reconciler;
    private final JobRunner runner;
    private volatile Duration ahead = Duration.ZERO;
    final Books books;

    Desk(Gateway gateway) {
        this(gateway, "");
    }

    /** {@code settings} are further keys of the source, in YAML's flow style. */
    Desk(Gateway gateway, String settings) {
        this(gateway, settings, settings);
    }

    Desk(Gateway gateway, String settings, String ofOther) {
        this(
                gateway == Gateway.STRIPE
                        ? "stripe"
                        : "adyen, capture: " + (gateway == Gateway.ADYEN_MANUAL ? "manual" : "automatic"),
                settings,
                ofOther);
    }

    Desk(String provider, String settings, String ofOther) {
        Map.Entry<Sources, SourceReports> read = ConfigFile.parse(
                "test",
                "sources: {account: {%s, %s}, other: {%1$s, %s}}"
                        .formatted(
                                "merchant: shop, mode: test, secrets: [%s], provider: %s"
                                        .formatted(Installation.SECRET, provider),
                                settings,
                                ofOther),
                Map.of(),
                root -> {
                    Sources sources = Sources.read(root, Set.of("shop"));
                    return Map.entry(sources, SourceReports.read(root, sources));
                });
        sources = read.getKey();
        source = sources.named(account).orElseThrow();
        reports = read.getValue();
        InstantSource time = () -> Instant.now().plus(ahead);
        books = new Books(
                new Database(TestDatabase.migrated(), "desk", 4), new Accounts(), time.withZone(ZoneOffset.UTC));
        books.database()
                .run(sql -> books.accounts()
                        .pin(
                                sql,
                                Stream.of(account, "other")
                                        .map(name -> new Accounts.Account(
                                                name, source.provider(), "shop", name, source.start()))
                                        .toList()));
        reconciler = new Reconciler(books, read.getKey(), reports);
        runner = new JobRunner(
                books.database(),
                Map.of(
                        Reconciler.KIND.name(),
                        reconciler,
                        Reconciler.DRY_RUN.name(),
                        reconciler,
                        ImportUndo.KIND.name(),
                        new ImportUndo(books, reports)));
    }

    /** Turns to the source "account", or to "other", which is a second account at the same provider. */
    void use(String name) {
        account = name;
        source = sources.require(name);
    }

    void deliver(List<History> histories) {
        deliver(histories.stream()
                .flatMap(history -> history.webhooks().stream())
                .map(Webhook::body)
                .toArray(String[]::new));
    }

    void deliver(String... bodies) {
        Instant now = books.clock().instant();
        List<Evidence> batch = Stream.of(bodies)
                .map(body -> {
                    Request request = source.adapter().sign(body.getBytes(UTF_8), now);
                    Event event = ((Admission.Authentic) source.adapter().admit(request, now))
                            .events()
                            .get(0);
                    return new Evidence(
                            new ProviderKey(account, event.id()),
                            event.type(),
                            Cause.WEBHOOK,
                            event.fingerprint(),
                            now,
                            null,
                            source.read(source.envelope(event), event.payload(), now));
                })
                .toList();
        books.database().run(sql -> books.ledger().book(sql, RepeatPolicy.FIRST_WINS, batch));
    }

    void book(Cause cause, Subject subject, Fact... facts) {
        Evidence evidence = Evidence.of(
                new ProviderKey(account, UUID.randomUUID().toString()),
                "test",
                cause,
                books.clock().instant(),
                subject,
                List.of(facts));
        books.database().run(sql -> books.ledger().book(sql, RepeatPolicy.FIRST_WINS, List.of(evidence)));
    }

    Job<?, ?> submit(String... files) {
        return submit(Reconciler.KIND, files);
    }

    Job<?, ?> submit(JobKind<Reconciler.Request, ?> kind, String... files) {
        List<Upload> uploads = Stream.of(files)
                .map(text -> {
                    byte[] bytes = text.getBytes(UTF_8);
                    String id = Ids.digest(UUID.randomUUID().toString());
                    books.database().run(sql -> Upload.add(sql, id, 0, bytes));
                    return new Upload(id, "report-" + id.substring(0, 4) + ".csv", bytes.length);
                })
                .toList();
        return finished(reconciler
                .submit(kind, new Reconciler.Request(account, uploads, null, null, null), "oncall")
                .id());
    }

    Job<?, ?> startFetch(JobKind<Reconciler.Request, ?> kind, Instant since, String... subAccounts) {
        return startFetch(kind, new FetchRequest(since, books.now().plusSeconds(60), List.of(subAccounts), null));
    }

    Job<?, ?> startFetch(JobKind<Reconciler.Request, ?> kind, FetchRequest range) {
        return reconciler.submit(kind, Reconciler.Request.fetching(account, range), "oncall");
    }

    Run fetch(Instant since, String... subAccounts) {
        return runOf(finished(startFetch(Reconciler.KIND, since, subAccounts).id()));
    }

    /** Lets time pass, runs the schedule until it starts nothing more, and returns why this source's fetches fail. */
    Optional<String> scheduleAfter(Duration wait) {
        ahead = ahead.plus(wait);
        boolean started = true;
        while (started) {
            started = runSchedule();
        }
        return books.transaction(sql -> FetchSchedule.failure(sql, source));
    }

    /** For a fetch that fails. The database's clock, which dates the failure, is left behind, so a retry is always due. */
    Optional<String> scheduleOnceAfter(Duration wait) {
        ahead = ahead.plus(wait);
        runSchedule();
        return books.transaction(sql -> FetchSchedule.failure(sql, source));
    }

    private boolean runSchedule() {
        new FetchSchedule(books, sources).run();
        List<String> running =
                books.transaction(sql -> sql.list("SELECT id FROM jobs WHERE state = 'RUNNING'", String.class));
        running.forEach(this::finished);
        return !running.isEmpty();
    }

    ImportReversal.Changes undo(Run run) {
        var request = new ImportUndo.UndoRequest(run.result().path("id").asText(), null);
        Job<?, ?> job = finished(
                new ImportUndo(books, reports).submit(request, "oncall").id());
        assertThat(job.state()).as(job.error()).isEqualTo(Job.State.DONE);
        return job.as(ImportUndo.KIND).result().changes();
    }

    Job<?, ?> finished(String id) {
        return soon().until(
                        () -> books.database()
                                .transaction(sql -> Jobs.find(sql, id))
                                .orElseThrow(),
                        job -> job.state() != Job.State.RUNNING || job.error() != null);
    }

    Run reconcile(String... files) {
        return runOf(submit(files));
    }

    Run runOf(Job<?, ?> job) {
        assertThat(job.state()).as(job.error()).isEqualTo(Job.State.DONE);
        return new Run(
                Json.read(Json.bytes(job.result()), JsonNode.class),
                books.database()
                        .transaction(sql -> RunResults.discrepancies(sql, job.id(), 0, 1_000))
                        .data());
    }

    void accept(String caseId) {
        books.database().run(sql -> {
            Acceptance.accept(sql, books, books.cases().find(sql, caseId).orElseThrow(), "oncall");
            Cases.close(
                    sql,
                    List.of(caseId),
                    CaseState.RESOLVED,
                    "oncall",
                    "The provider confirms it",
                    books.clock().instant());
        });
    }

    void sweepAfter(Duration wait) {
        ahead = ahead.plus(wait);
        new RecheckSweep(books, reports).run();
    }

    List<Cases.Case> cases(CaseState state) {
        return books.database()
                .transaction(sql -> books.cases().list(sql, state, null, null, null, 10_000))
                .data();
    }

    List<PaymentView> payments() {
        return books.database()
                .transaction(sql -> books.payments().list(sql, List.of(account), Map.of(), null, null, 1_000))
                .data();
    }

    PaymentView payment(String providerId) {
        return payments().stream()
                .filter(payment -> providerId.equals(payment.providerId()))
                .findFirst()
                .orElseThrow();
    }

    List<Settlements.Settlement> settlements(PaymentView payment) {
        return books.database().snapshot(sql -> Settlements.of(sql, books, payment));
    }

    long count(String table) {
        return books.database()
                .transaction(sql -> sql.number("SELECT count(*) FROM " + table + " WHERE account = ?", account));
    }

    String account() {
        return account;
    }

    @Override
    public void close() {
        runner.close();
        books.close();
    }
}

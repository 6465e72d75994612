package dev.semel.admin;

import dev.semel.common.Activity;
import dev.semel.common.Health;
import dev.semel.common.StageProgress;
import dev.semel.common.Threads;
import dev.semel.config.ReloadState;
import dev.semel.database.LockWaits;
import dev.semel.forwarder.Forwarding;
import dev.semel.forwarder.Handlers;
import dev.semel.ledger.Books;
import dev.semel.ledger.booking.UnknownTypes;
import dev.semel.ledger.cases.Cases;
import dev.semel.providers.source.Sources;
import dev.semel.repair.restore.WriteGate;
import dev.semel.topics.AdminCalls;
import dev.semel.topics.Cluster;
import dev.semel.topics.IngestActivity;
import dev.semel.topics.PartitionProgress;
import dev.semel.topics.RoleReport;
import dev.semel.topics.RunningInstances;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;

/**
 * Finds each stage's health in Kafka and the database, so it also covers roles in other processes. Its checks run side
 * by side under one deadline, and one that fails is reported as such.
 */
public final class PipelineMonitor implements AutoCloseable {
    private static final Duration TIMEOUT = PartitionProgress.TIMEOUT;
    private static final Duration TO_REACH_SERVERS = Duration.ofSeconds(4);
    private static final Duration IN_ALL = Duration.ofSeconds(8);
    private static final String KAFKA = "Kafka";
    private static final String DATABASE = "PostgreSQL";

    /** The status, and whether the running processes have taken up the configuration file. */
    public record Snapshot(PipelineStatus status, ReloadState configuration) {}

    /**
     * What only this process can tell.
     *
     * @param roles the health of its roles, by name
     * @param apiWork whether its resolver and its jobs move
     */
    public record Local(
            Supplier<Map<String, Health>> roles, Supplier<Health> apiWork, Supplier<WriteGate.WriteStatus> writes) {}

    private record Counts(Map<String, Long> openCases, List<UnknownTypes.Count> unknownTypes) {}

    private final ExecutorService threads = Executors.newCachedThreadPool(Threads.named("status"));
    private final Admin admin;
    private final Books books;
    private final Sources sources;
    private final boolean forwards;
    private final Local local;
    private final StageChecks checks;
    private final RunningInstances running;

    public PipelineMonitor(
            Cluster cluster,
            Books books,
            Sources sources,
            Handlers handlers,
            Forwarding forwarding,
            Local local,
            LongSupplier nanoTime) {
        this.admin = cluster.admin();
        this.books = books.withDeadline(TIMEOUT);
        this.sources = sources;
        this.forwards = !handlers.isEmpty();
        this.local = local;
        this.checks = new StageChecks(cluster, admin, books, handlers, forwarding, nanoTime);
        this.running = new RunningInstances(cluster, books.clock());
    }

    public PipelineStatus status() {
        return snapshot().status();
    }

    RunningInstances running() {
        return running;
    }

    public Snapshot snapshot() {
        long began = System.nanoTime();
        long early = began + TO_REACH_SERVERS.toNanos();
        var brokers = Checked.start(
                threads,
                KAFKA,
                Health.UP,
                early,
                () -> AdminCalls.answer(admin.describeCluster().nodes(), TIMEOUT));
        var server = Checked.start(threads, DATABASE, Health.UP, early, () -> books.transaction(LockWaits::holders));
        return snapshot(brokers.get().health(), server.get(), began + IN_ALL.toNanos());
    }

    private Snapshot snapshot(Health kafka, Checked<Optional<String>> server, long deadline) {
        Health database = server.health();
        Health both = kafka.and(database);
        String either = KAFKA + " or " + DATABASE;
        var counts = Checked.start(threads, DATABASE, database, deadline, this::counts);
        var writes = Checked.start(threads, DATABASE, database, deadline, local.writes());
        var apiWork = Checked.start(
                threads, DATABASE, Health.UP, deadline, database.isUp() ? local.apiWork() : () -> Health.UP);
        var instances = Checked.start(threads, KAFKA, kafka, deadline, () -> running.reports(IngestActivity.TOPIC));
        var reported = Checked.start(threads, KAFKA, kafka, deadline, () -> running.reports(RoleReport.TOPIC));
        var dedup = Checked.start(threads, KAFKA, kafka, deadline, checks::dedup);
        var ledger = Checked.start(threads, either, both, deadline, checks::ledger);
        var forward = forwards ? Checked.start(threads, either, both, deadline, checks::forward) : null;

        Collection<RoleReport> said = reported.get().or(List.of());
        Collection<IngestActivity> ingesting = instances.get().value();
        Health ingest = ingesting != null && ingesting.isEmpty()
                ? StageChecks.NO_INSTANCE
                : instances.get().health();
        Optional<String> lock = server.or(Optional.empty());
        List<PipelineStatus.Stage> stages = new ArrayList<>(List.of(
                PipelineStatus.Stage.of("kafka", kafka.and(reported.get().health())),
                PipelineStatus.Stage.of(
                        "database", counts.get().health().and(writes.get().health())),
                PipelineStatus.Stage.of(
                        "ingest",
                        reportedHealth("ingest", said)
                                .map(instances.get().health()::and)
                                .orElse(ingest)),
                stage("dedup", dedup.get(), said, Optional.empty()),
                stage("ledger", ledger.get(), said, lock)));
        if (forward != null) {
            stages.add(stage("forward", forward.get(), said, lock));
        }
        Health api = apiWork.get().or(apiWork.get().health());
        if (!api.isUp()) {
            stages.add(PipelineStatus.Stage.of("api", api));
        }

        Map<String, String> unchecked = new TreeMap<>();
        Map.of("sources", instances, "open_cases", counts, "unknown_event_types", counts, "writes", writes)
                .forEach((field, check) -> {
                    if (!check.get().health().isUp()) {
                        unchecked.put(field, check.get().health().detail());
                    }
                });
        if (ingesting == null
                || ingesting.size() + said.size() > 1
                || stages.stream().anyMatch(PipelineMonitor::isBusy)) {
            // Another instance can put work into the database, and nothing would wake this one for it.
            Activity.OF_PROCESS.note();
        }
        Counts counted = counts.get().value();
        return new Snapshot(
                new PipelineStatus(
                        stages.stream().allMatch(stage -> stage.state() == Health.State.UP),
                        stages,
                        ingesting == null ? null : IngestReports.bySource(sources, ingesting),
                        counted == null ? null : counted.openCases(),
                        counted == null ? null : counted.unknownTypes(),
                        writes.get().value(),
                        unchecked),
                IngestReports.configuration(sources, instances.get().or(List.of())));
    }

    private static boolean isBusy(PipelineStatus.Stage stage) {
        return stage.state() != Health.State.UP || stage.oldestWaitingSeconds() != null;
    }

    private Counts counts() {
        return books.transaction(sql -> {
            Map<String, Long> openCases = new TreeMap<>();
            Cases.countOpen(sql).forEach((kind, count) -> openCases.put(kind.toString(), count));
            return new Counts(openCases, UnknownTypes.all(sql));
        });
    }

    /** What the stage says of itself names the cause, and what is seen from outside overrules its claim to be up. */
    private PipelineStatus.Stage stage(
            String name, Checked<StageChecks.Finding> check, Collection<RoleReport> said, Optional<String> lock) {
        StageChecks.Finding found = check.or(new StageChecks.Finding(Health.UP, null, ""));
        Health health = check.health().and(reportedHealth(name, said).orElse(found.instances()));
        StageProgress progress = found.progress();
        if (progress != null && !health.stalled()) {
            health = health.and(progress.health(health));
        }
        Duration oldest = progress == null ? null : progress.oldestWaiting();
        return new PipelineStatus.Stage(
                name,
                health.state(),
                progress == null ? null : progress.lag(),
                health.isUp()
                        ? found.note()
                        : health.detail()
                                + lock.map(holder -> " (" + holder + ")").orElse(""),
                health.stalled(),
                oldest == null ? health.oldestWaitingSeconds() : Long.valueOf(oldest.toSeconds()));
    }

    /** The worst health that any instance reports. Group membership cannot show it: a stuck instance keeps its partitions. */
    private Optional<Health> reportedHealth(String role, Collection<RoleReport> said) {
        Stream<Health> remote = said.stream()
                .filter(report -> report.role().equals(role) && report.state() != Health.State.UP)
                .map(RoleReport::toHealth);
        return Stream.concat(Stream.ofNullable(local.roles().get().get(role)), remote)
                .reduce(Health::and);
    }

    @Override
    public void close() {
        threads.shutdownNow();
        running.close();
        admin.close(Duration.ZERO);
    }
}

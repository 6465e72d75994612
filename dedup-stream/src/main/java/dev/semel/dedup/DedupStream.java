package dev.semel.dedup;

import dev.semel.common.Activity;
import dev.semel.common.BackgroundLoop;
import dev.semel.common.Health;
import dev.semel.common.OperatorException;
import dev.semel.common.OutageException;
import dev.semel.common.ProgressWatch;
import dev.semel.common.Role;
import dev.semel.topics.Cluster;
import dev.semel.topics.DedupProgress;
import dev.semel.topics.Topics;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.InvalidOffsetException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;

/** The deduplicating role. It keeps a Kafka Streams client running, and starts another when one fails. */
public final class DedupStream implements Role {
    private static final Duration PAUSE = Duration.ofSeconds(2);
    private static final Duration CLOSING = Duration.ofSeconds(15);

    /**
     * How this instance runs.
     *
     * @param instance a name that outlives restarts, so that the group need not wait for a killed process to time out
     * @param standbys how many other instances keep a copy of each store, to take over without restoring it
     * @param stallTimeout how long the stream, or a transaction on its output, may stand still before it counts as stuck
     */
    public record Options(Path stateFolder, String instance, Duration retention, int standbys, Duration stallTimeout) {
        public Options(Path stateFolder, String instance, Duration retention, int standbys) {
            this(stateFolder, instance, retention, standbys, Duration.ofSeconds(90));
        }
    }

    private final Cluster cluster;
    private final Options options;
    private final MeterRegistry metrics;
    private final CompletableFuture<Void> closed = new CompletableFuture<>();
    private final BackgroundLoop loop = new BackgroundLoop("dedup", "Deduplication stopped", PAUSE);
    private final OpenTransactions transactions;
    private final Admin admin;
    private final ProgressWatch watch;
    private volatile Set<TopicPartition> partitions = Set.of();
    private volatile String lastFailure = "";

    public DedupStream(Cluster cluster, Options options, MeterRegistry metrics) {
        this.cluster = cluster;
        this.options = options;
        this.metrics = metrics;
        loadRocksDb(options.stateFolder());
        this.transactions = new OpenTransactions(cluster, options.stallTimeout());
        this.admin = cluster.admin();
        DedupProgress progress = new DedupProgress(cluster, admin, Clock.systemUTC(), System::nanoTime);
        this.watch = new ProgressWatch(
                "dedup", () -> progress.observe(partitions::contains).health(loop.recentFailure()));
        loop.start(this::runClient);
    }

    private Duration runClient() {
        try {
            int generation = cluster.generation();
            InitialOffsets.ensure(cluster);
            runUntilClosed(generation);
            return Duration.ZERO;
        } catch (RuntimeException e) {
            RuntimeException failure = explain(e);
            lastFailure = ", after a failure: " + Health.after(failure).detail();
            throw failure;
        }
    }

    private void runUntilClosed(int generation) {
        CompletableFuture<Void> ended = closed.copy();
        KafkaStreams streams = new KafkaStreams(
                DedupTopology.of(cluster.topics(), options.retention(), metrics),
                new StreamsConfig(properties()),
                new RestingClients());
        try {
            StoreOrigin.discardIfForeign(cluster, options.stateFolder(), streams::cleanUp);
            streams.setUncaughtExceptionHandler(failure -> {
                ended.completeExceptionally(failure);
                return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
            });
            streams.setStateListener((state, before) -> {
                if (state == KafkaStreams.State.RUNNING) {
                    loop.setHealth(Health.UP);
                    lastFailure = "";
                } else if (state == KafkaStreams.State.REBALANCING
                        && loop.health().state() != Health.State.HALTED) {
                    loop.setHealth(Health.waiting("Joining its group and restoring its store" + lastFailure));
                }
            });
            StallDetector stall = new StallDetector(options.stallTimeout());
            streams.setGlobalStateRestoreListener(stall);
            streams.start();
            while (!ended.isDone()) {
                ended.copy()
                        .completeOnTimeout(null, Activity.OF_PROCESS.isQuiet() ? 5 : 1, TimeUnit.SECONDS)
                        .join();
                cluster.requireGeneration(generation);
                loop.heartbeat();
                if (streams.state() == KafkaStreams.State.RUNNING) {
                    partitions = partitionsOf(streams);
                }
                stall.observe(streams);
                if (stall.isPastLimit()) {
                    throw new OutageException(
                            "Kafka Streams",
                            "it made no progress for %d s, so it is started again. If Kafka is up and this repeats, see docs/faults.md."
                                    .formatted(options.stallTimeout().toSeconds()));
                }
            }
            ended.join();
        } finally {
            boolean isClosed = streams.close(CloseOptions.timeout(CLOSING)
                    .withGroupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP));
            if (!isClosed && cluster.generation() != generation) {
                abandonCommit();
            }
        }
    }

    /**
     * A thread whose transaction was open when its cluster was replaced goes on waiting to commit it, and holds the state
     * folder meanwhile. An interrupt in any other wait would leave its stores open.
     */
    private void abandonCommit() {
        Thread.getAllStackTraces().forEach((thread, frames) -> {
            if (thread.getName().startsWith(cluster.topics().dedupGroup() + "-")
                    && Stream.of(frames).anyMatch(frame -> frame.getMethodName().equals("commitTransaction"))) {
                thread.interrupt();
            }
        });
    }

    private static Set<TopicPartition> partitionsOf(KafkaStreams streams) {
        return streams.metadataForLocalThreads().stream()
                .flatMap(thread -> thread.activeTasks().stream())
                .flatMap(task -> task.topicPartitions().stream())
                .collect(Collectors.toSet());
    }

    private RuntimeException explain(RuntimeException failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof InvalidOffsetException) {
                return new OperatorException("""
                        Deduplication's position is no longer in %s: retention removed events before they were read, \
                        or the topic was replaced. To go on from what is left, run: semel positions reset dedup""".formatted(cluster.topics().raw()));
            }
        }
        return failure;
    }

    private Map<String, Object> properties() {
        Map<String, Object> tuning = new HashMap<>();
        tuning.put("num.standby.replicas", options.standbys());
        tuning.put("commit.interval.ms", CommitPace.LONGEST.toMillis());
        tuning.put("poll.ms", CommitPace.TICK.toMillis());
        // A transaction's first write is refused while Kafka is still ending the one before.
        tuning.put("producer.retry.backoff.ms", 20);
        tuning.put("statestore.cache.max.bytes", 0);
        tuning.put("session.timeout.ms", 10_000);
        tuning.put("heartbeat.interval.ms", 3_000);
        // Records are sent as soon as there are any, so a longer wait only saves empty answers.
        tuning.put("main.consumer.fetch.max.wait.ms", 3_000);
        // Also how often the heartbeat's thread wakes.
        tuning.put("main.consumer.retry.backoff.ms", 400);
        tuning.put("batch.size", 512 << 10);
        // While a partition joins a transaction, a second request overtakes the first, is refused, and has to back off.
        tuning.put("max.in.flight.requests.per.connection", 1);
        Map<String, Object> fixed = new HashMap<>();
        fixed.put("application.id", cluster.topics().dedupGroup());
        fixed.put("processing.guarantee", StreamsConfig.EXACTLY_ONCE_V2);
        fixed.put("state.dir", options.stateFolder().toString());
        fixed.put("rocksdb.config.setter", BoundedRocksDb.class);
        fixed.put("main.consumer.auto.offset.reset", "none");
        fixed.put("consumer.auto.offset.reset", "none");
        fixed.put("main.consumer.group.instance.id", options.instance());
        fixed.put("producer.max.request.size", Topics.MAX_RECORD_BYTES);
        return cluster.properties(tuning, fixed);
    }

    @Override
    public Health health() {
        return transactions.health().and(loop.health()).and(watch.health());
    }

    @Override
    public void close() {
        loop.stop();
        closed.complete(null);
        transactions.close();
        watch.close();
        admin.close(Duration.ZERO);
        loop.close(CLOSING);
    }

    /** By itself, RocksDB would leave a copy of its library in the temporary folder after each unclean stop. */
    private static void loadRocksDb(Path folder) {
        try {
            org.rocksdb.NativeLibraryLoader.getInstance()
                    .loadLibrary(Files.createDirectories(folder).toString());
        } catch (IOException e) {
            throw new OperatorException("Cannot write to the state folder %s: %s".formatted(folder, e), e);
        }
    }
}

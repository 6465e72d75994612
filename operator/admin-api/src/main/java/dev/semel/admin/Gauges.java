package dev.semel.admin;

import static java.util.Objects.requireNonNullElse;

import dev.semel.api.operation.OperationHistory;
import dev.semel.common.BackgroundLoop;
import dev.semel.common.Health;
import dev.semel.database.Sql;
import dev.semel.ledger.Books;
import dev.semel.ledger.booking.UnknownTypes;
import dev.semel.ledger.cases.CaseKind;
import dev.semel.ledger.cases.Cases;
import dev.semel.ledger.outbox.Outbox;
import dev.semel.ledger.outbox.WriteHold;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The deployment's gauges. They are sampled in the background, so that a scrape never waits for Kafka or the database. */
public final class Gauges implements AutoCloseable {
    private final Map<List<String>, AtomicLong> values = new ConcurrentHashMap<>();
    private final MeterRegistry metrics;
    private final MultiGauge unknownTypes;
    private final Books books;
    private final PipelineMonitor pipeline;
    private final Instant startedAt;
    private final List<BackgroundLoop> schedules;

    public Gauges(Books books, PipelineMonitor pipeline, MeterRegistry metrics) {
        this.metrics = metrics;
        this.unknownTypes = MultiGauge.builder("semel.unknown.type.events").register(metrics);
        this.books = books;
        this.pipeline = pipeline;
        this.startedAt = books.now();
        this.schedules = List.of(
                BackgroundLoop.every(Duration.ofSeconds(2), "ledger-gauges", () -> books.run(this::sampleLedger)),
                BackgroundLoop.every(Duration.ofSeconds(10), "pipeline-gauges", this::samplePipeline));
    }

    private void sampleLedger(Sql sql) {
        Map<CaseKind, Long> open = Cases.countOpen(sql);
        Stream.of(CaseKind.values())
                .forEach(kind -> set(open.getOrDefault(kind, 0L), "semel.open.cases", "kind", kind.toString()));
        unknownTypes.register(
                UnknownTypes.all(sql).stream()
                        .map(count -> MultiGauge.Row.of(
                                Tags.of("source", count.source(), "type", count.type()), count.events()))
                        .toList(),
                true);
        OperationHistory.Unknown unknown = OperationHistory.unknown(sql);
        set(unknown.count(), "semel.unknown.operations");
        set(age(unknown.oldest()), "semel.unknown.oldest.age.seconds");
        Outbox.Backlog backlog = Outbox.backlog(sql);
        set(backlog.changes(), "semel.outbox.backlog");
        set(age(backlog.oldest()), "semel.outbox.oldest.age.seconds");
        set(WriteHold.read(sql).holds() ? 1 : 0, "semel.restore.catching.up");
    }

    private void samplePipeline() {
        PipelineStatus status = pipeline.status();
        for (PipelineStatus.Stage stage : status.stages()) {
            set(stage.state() == Health.State.UP ? 1 : 0, "semel.stage.up", "stage", stage.name());
            Long lag = stage.lag();
            if (lag != null) {
                set(lag, "semel.lag", "stage", stage.name());
            }
        }
        status.sources()
                .forEach(source -> set(
                        age(requireNonNullElse(source.lastAcceptedAt(), startedAt)),
                        "semel.source.last.event.age.seconds",
                        "source",
                        source.source()));
    }

    private long age(@Nullable Instant since) {
        return since == null
                ? 0
                : Math.max(0, Duration.between(since, books.now()).toSeconds());
    }

    private void set(long value, String name, String... tags) {
        List<String> key = Stream.concat(Stream.of(name), Stream.of(tags)).toList();
        values.computeIfAbsent(key, absent -> metrics.gauge(name, Tags.of(tags), new AtomicLong(value)))
                .set(value);
    }

    @Override
    public void close() {
        schedules.forEach(schedule -> schedule.close(Duration.ZERO));
    }
}

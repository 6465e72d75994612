package dev.semel.admin;

import dev.semel.common.BackgroundLoop;
import dev.semel.common.OutageException;
import dev.semel.database.Sql;
import dev.semel.ledger.Books;
import dev.semel.ledger.flow.Flow;
import dev.semel.ledger.flow.FlowSamples;
import dev.semel.topics.AdminCalls;
import dev.semel.topics.Cluster;
import dev.semel.topics.IngestActivity;
import dev.semel.topics.LogReader;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/** Samples the counts of ingest and deduplication from Kafka into the database, because neither stage has a database connection. */
public final class FlowSampler implements AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofSeconds(3);
    private static final Duration YOUNG = Duration.ofMinutes(1);

    private final Cluster cluster;
    private final Books books;
    private final Admin admin;
    private final LogReader reader;
    private final BackgroundLoop schedule;
    private Map<TopicPartition, Long> position = Map.of();

    public FlowSampler(Cluster cluster, Books books) {
        this.cluster = cluster;
        this.books = books;
        this.admin = cluster.admin();
        this.reader = new LogReader(cluster);
        this.schedule = BackgroundLoop.every(Duration.ofSeconds(3), "flow", this::sample, reader::close);
    }

    private void sample() {
        try {
            sampleIngest();
            sampleDeduplication();
        } catch (KafkaException e) {
            position = Map.of();
            throw new OutageException("Kafka", e);
        }
    }

    private void sampleIngest() {
        List<TopicPartition> partitions = reader.partitions(cluster.topics().activity());
        Map<TopicPartition, Long> ends = reader.ends(partitions);
        // A Kafka restored from a backup can end before the position.
        if (ends.entrySet().stream()
                .anyMatch(end -> position.getOrDefault(end.getKey(), Long.MAX_VALUE) > end.getValue())) {
            // Reading a report again is harmless, and the margin covers clocks that differ.
            position = reader.since(
                    partitions,
                    books.transaction(FlowSamples::lastReading)
                            .orElse(Instant.EPOCH)
                            .minus(YOUNG));
        }
        LogReader.Slice slice = new LogReader.Slice(List.of(), position);
        while (!slice.reaches(ends) && !Thread.currentThread().isInterrupted()) {
            slice = reader.read(position, ends);
            Map<String, IngestActivity> lastOfEachStep = new LinkedHashMap<>();
            slice.records()
                    .forEach(record -> IngestActivity.TOPIC
                            .parse(record.value())
                            .ifPresent(report -> lastOfEachStep.put(
                                    report.instance() + FlowSamples.floor(report.at(), FlowSamples.STEP), report)));
            books.run(sql -> lastOfEachStep.values().forEach(report -> add(sql, report)));
            position = slice.next();
        }
    }

    private static void add(Sql sql, IngestActivity report) {
        boolean isYoung = report.startedAt().plus(YOUNG).isAfter(report.at());
        long accepted = report.sources().stream()
                .mapToLong(IngestActivity.SourceActivity::accepted)
                .sum();
        long refused = report.sources().stream()
                .flatMap(source -> source.refused().values().stream())
                .mapToLong(Long::longValue)
                .sum();
        FlowSamples.add(
                sql,
                report.at(),
                Flow.ingested(
                        FlowSamples.rise(sql, "accepted " + report.instance(), accepted, report.at(), isYoung),
                        FlowSamples.rise(sql, "refused " + report.instance(), refused, report.at(), isYoung)));
    }

    /** The raw topic has no transaction markers, so its offsets count records. */
    private void sampleDeduplication() {
        long examined = AdminCalls.committedOffsets(admin, cluster.topics().dedupGroup(), TIMEOUT).values().stream()
                .mapToLong(Long::longValue)
                .sum();
        Instant now = books.now();
        books.run(sql ->
                FlowSamples.add(sql, now, Flow.deduplicated(FlowSamples.rise(sql, "examined", examined, now, false))));
    }

    @Override
    public void close() {
        schedule.close();
        admin.close(Duration.ZERO);
    }
}

package dev.semel.system.bench;

import static dev.semel.system.rig.Deployment.soon;
import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.config.DatabaseSettings;
import dev.semel.database.Database;
import dev.semel.ledger.position.Position;
import dev.semel.sandbox.Sandbox;
import dev.semel.system.rig.Deployment;
import dev.semel.system.rig.Shop;
import dev.semel.topics.AdminCalls;
import dev.semel.topics.Topics;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** {@code semel up} as it is shipped, with its embedded broker, on the PostgreSQL that the peer uses too. */
final class Subject implements AutoCloseable {
    static final int CONNECTIONS = 512;

    final Workload workload = new Workload();
    final Shop shop = Shop.of(Deployment.embedded(), Sandbox.builder().seed(1));
    final Deployment semel = shop.semel();
    final Database database;
    private final Admin admin;

    /** Runs the jar of a built checkout. */
    Subject(DatabaseSettings settings, Path checkout) {
        semel.environment().put("SEMEL_JAR", checkout + "/cli/target/semel.jar");
        semel.useDatabase(settings);
        semel.environment().put("JAVA_OPTS", System.getProperty("benchmark.java", ""));
        semel.start();
        database = new Database(settings, "benchmark", 1);
        admin = semel.cluster().admin();
    }

    /** Deliveries a second, from the first request to the last commit. The books must then be the generator's. */
    double rate(Workload.Mix mix, int deliveries) {
        List<byte[]> requests = workload.deliveries(mix, deliveries);
        double rate = requests.size() / secondsToBook(requests);
        assertBooks();
        return rate;
    }

    /** Stores small events until there are that many, and answers with their rate. */
    double fillTo(long events) {
        long before = workload.events();
        double seconds = 0;
        while (workload.events() < events) {
            seconds += secondsToBook(workload.filling((int) Math.min(250_000, events - workload.events())));
        }
        assertBooks();
        return (workload.events() - before) / seconds;
    }

    double secondsToBook(List<byte[]> requests) {
        return Benchmark.seconds(() -> {
            Load.flatOut(semel.webhookPort(), CONNECTIONS, requests);
            drain();
        });
    }

    /** Asks Kafka and the database directly, which costs the subject less than its status route would. */
    void drain() {
        Topics topics = semel.cluster().topics();
        Map<TopicPartition, Long> raw = ends(topics.raw());
        until(() -> {
            Map<TopicPartition, OffsetAndMetadata> read = AdminCalls.answer(
                    admin.listConsumerGroupOffsets(topics.dedupGroup()).partitionsToOffsetAndMetadata());
            return raw.entrySet().stream()
                    .allMatch(end -> read.get(end.getKey()).offset() >= end.getValue());
        });
        Map<TopicPartition, Long> clean = ends(topics.clean(), topics.repeats());
        until(() -> database.transaction(Position::all).stream()
                .allMatch(position -> position.nextOffset()
                        >= clean.get(new TopicPartition(position.topic(), position.partition()))));
        until(() -> !database.<Boolean>transaction(sql -> sql.exists("SELECT FROM outbox LIMIT 1")));
    }

    private Map<TopicPartition, Long> ends(String... topics) {
        Map<TopicPartition, OffsetSpec> request = new HashMap<>();
        Stream.of(topics)
                .forEach(topic -> AdminCalls.partitions(admin, topic)
                        .forEach(partition -> request.put(partition, OffsetSpec.latest())));
        return AdminCalls.answer(admin.listOffsets(request).all()).entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, end -> end.getValue().offset()));
    }

    private static void until(Callable<Boolean> condition) {
        soon().atMost(Duration.ofMinutes(20))
                .pollInterval(Duration.ofMillis(50))
                .until(condition);
    }

    void assertBooks() {
        Map<String, Long> captured = new TreeMap<>();
        semel.get("/v1/balances")
                .path("data")
                .forEach(row -> captured.put(
                        row.path("currency").asText(), row.path("captured").asLong()));
        assertThat(captured).isEqualTo(workload.captured());
    }

    /** Leaves the accounts and the positions, so that only a replay brings the events back. */
    void emptyLedger() {
        database.run(sql -> sql.update("""
                ALTER TABLE journal DISABLE TRIGGER append_only; ALTER TABLE transitions DISABLE TRIGGER append_only;
                TRUNCATE events, repeats, aliases, payments, transitions, journal, daily_balances, operations;
                ALTER TABLE journal ENABLE TRIGGER append_only; ALTER TABLE transitions ENABLE TRIGGER append_only"""));
    }

    double residentMegabytes() {
        return Footprint.residentMegabytes(semel.program().pid());
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
        database.close();
        shop.close();
    }

    Journey journeyAtRate(double perSecond, int deliveries) {
        return Journey.of(semel.cluster(), database, () -> atRate(perSecond, deliveries));
    }

    /** Sends at a fixed rate, and waits until all is booked. */
    Load.Result atRate(double perSecond, int deliveries) {
        Load.Result result = Load.atRate(
                semel.webhookPort(), CONNECTIONS, workload.deliveries(Workload.Mix.LIFECYCLE, deliveries), perSecond);
        drain();
        assertBooks();
        return result;
    }
}

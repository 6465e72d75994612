package dev.semel.system.bench;

import static dev.semel.system.rig.Deployment.soon;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.common.Json;
import dev.semel.embedded.EmbeddedPostgres;
import dev.semel.sandbox.Gateway;
import dev.semel.system.bench.Workload.Mix;
import dev.semel.system.rig.Deployment;
import dev.semel.system.rig.Program;
import dev.semel.system.rig.Servers;
import dev.semel.system.rig.Shop;
import dev.semel.testing.Machine;
import dev.semel.topics.Cluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** Measures Semel beside its peer, and writes system-tests/target/benchmark.md. It asserts the books, and never a speed. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class Benchmark {
    private static final Path REPORT = Machine.ROOT.resolve("system-tests/target/benchmark.md");
    private static final int RUN = 80_000;
    private static final int PEER_RUN = 15_000;
    private static final int SMALL = Integer.getInteger("benchmark.small", 200_000);

    private static Path folder;
    private static EmbeddedPostgres postgres;
    private static Servers databases;
    private static Subject subject;
    private static Peer peer;
    private static double peerRate;
    private static double smallRate;
    private static Map<String, Double> smallLookUps = Map.of();

    @BeforeAll
    static void start() throws IOException {
        Files.writeString(REPORT, "| Measure | Semel | Against | Ratio |\n|---|---|---|---|\n");
        folder = Machine.temporaryFolder();
        int port = Machine.freePort();
        postgres = EmbeddedPostgres.start(folder.resolve("postgres"), port);
        databases = new Servers("", "127.0.0.1", port, postgres.user(), postgres.password());
        subject = new Subject(databases.newDatabase());
        while (subject.workload.events() < SMALL * 0.9) {
            List<byte[]> requests = subject.workload.deliveries(Mix.LIFECYCLE, RUN);
            System.out.printf("Warming up: %.0f a second%n", requests.size() / subject.secondsToBook(requests));
            // Once more, as repeats, which warms the compiler further and stores no more events.
            subject.secondsToBook(requests);
        }
    }

    @AfterAll
    static void stop() {
        subject.close();
        if (peer != null) {
            peer.close();
        }
        postgres.close();
        Machine.delete(folder);
    }

    @Test
    @Order(1)
    void replay() throws Exception {
        double[] peers = new double[3];
        double[] ours = new double[3];
        for (int i = 0; i < 3; i++) {
            peers[i] = peer().rate(Mix.LIFECYCLE, PEER_RUN);
            subject.emptyLedger();
            ours[i] = subject.workload.events() / seconds(() -> subject.semel.job("/replay", ""));
            subject.drain();
            subject.assertBooks();
        }
        row("Replay into an empty ledger, events a second; the peer has " + peer, median(ours), median(peers));
    }

    @Test
    @Order(2)
    void endToEnd() throws Exception {
        lookUps();
        smallLookUps = lookUps();
        for (Mix mix : Mix.values()) {
            double[] peers = new double[3];
            double[] ours = new double[3];
            double cpu = subject.cpuSeconds();
            for (int i = 0; i < 3; i++) {
                peers[i] = peer().rate(mix, PEER_RUN);
                ours[i] = subject.rate(mix, RUN);
            }
            row(
                    "Deliveries a second to the ledger, %s (%.0f µs of Semel's CPU each; runs %s)"
                            .formatted(mix, (subject.cpuSeconds() - cpu) * 1e6 / 3 / RUN, rounded(ours)),
                    median(ours),
                    median(peers));
            if (mix == Mix.LIFECYCLE) {
                smallRate = median(ours);
                peerRate = median(peers);
            }
        }
        row(
                "Resident MB at %,d events of %,d bytes"
                        .formatted(subject.workload.events(), subject.workload.meanBytes()),
                subject.residentMegabytes(),
                1_500);
    }

    @Test
    @Order(3)
    void latency() throws Exception {
        double rate = 0.9 * (peerRate > 0 ? peerRate : peer().rate(Mix.LIFECYCLE, PEER_RUN));
        int count = (int) (rate * 10);
        double[] peers = new double[3];
        double[] ours = new double[3];
        for (int i = 0; i < 3; i++) {
            peers[i] = peer().atRate(rate, count).millis(0.99);
            ours[i] = subject.atRate(rate, count).millis(0.99);
        }
        row(
                "p99 acknowledgement in ms, at %.0f a second (runs %s against %s)"
                        .formatted(rate, rounded(ours), rounded(peers)),
                median(ours),
                median(peers));
        // Apart from the runs above, because watching takes its share of the cores.
        Journey journey = Journey.of(subject.semel.cluster(), subject.database, () -> subject.atRate(rate, 2 * count));
        for (double quantile : List.of(0.5, 0.99)) {
            String name = "p%.0f in ms from receipt to ".formatted(quantile * 100);
            row(name + "the clean topic", Journey.quantile(journey.toClean(), quantile), Double.NaN);
            row(
                    name + "the ledger",
                    Journey.quantile(journey.toLedger(), quantile),
                    quantile > 0.5 ? median(peers) : Double.NaN);
        }
    }

    @Test
    @Order(4)
    void ingestAlone() {
        Cluster cluster = subject.semel.cluster();
        try (Deployment ingest = subject.semel.twin()) {
            ingest.section("/kafka").put("bootstrap.servers", cluster.bootstrapServers());
            ingest.section("/topics").put("prefix", "alone");
            Program role = new Program(
                    ingest.folder(),
                    Map.of("JAVA_OPTS", System.getProperty("benchmark.java", "")),
                    "serve",
                    "ingest",
                    "--config",
                    ingest.configFile());
            soon().until(ingest::isReady);
            try (Server limit = Server.java(
                    Machine.freePort(),
                    ingest.folder(),
                    Limit.class,
                    cluster.bootstrapServers(),
                    ingest.cluster().topics().raw())) {
                double[] limits = new double[5];
                double[] ours = new double[5];
                List<byte[]> requests = new Workload().deliveries(Mix.LIFECYCLE, RUN);
                for (int i = 0; i < 5; i++) {
                    limits[i] = Load.flatOut(limit.port(), Subject.CONNECTIONS, requests)
                            .rate();
                    ours[i] = Load.flatOut(ingest.webhookPort(), Subject.CONNECTIONS, requests)
                            .rate();
                }
                row(
                        "Acknowledgements a second, ingest alone against the limit",
                        median(Arrays.copyOfRange(ours, 2, 5)),
                        median(Arrays.copyOfRange(limits, 2, 5)));
            } finally {
                role.kill();
            }
        }
    }

    @Test
    @Order(5)
    void busyPayment() {
        double[] times = IntStream.of(1_000, 1_000, 10_000)
                .mapToDouble(events -> subject.secondsToBook(subject.workload.onePayment(events)))
                .toArray();
        row("Seconds for one payment's 10,000 events, against 1,000", times[2], times[1]);
        List<byte[]> mixed = new ArrayList<>(subject.workload.deliveries(Mix.LIFECYCLE, 40_000));
        mixed.addAll(subject.workload.onePayment(10_000));
        Collections.shuffle(mixed, new Random(1));
        row(
                "Deliveries a second when a fifth are one payment's, against none",
                mixed.size() / subject.secondsToBook(mixed),
                subject.rate(Mix.LIFECYCLE, 50_000));
    }

    @Test
    @Order(6)
    void tenTimesTheData() {
        while (subject.workload.events() < SMALL * 10L) {
            subject.rate(Mix.LIFECYCLE, 2 * RUN);
        }
        long stored = subject.workload.events();
        lookUps()
                .forEach((name, millis) -> row(
                        "%s in ms at %,d events, against %,d".formatted(name, stored, SMALL),
                        millis,
                        smallLookUps.getOrDefault(name, Double.NaN)));
        row(
                "Deliveries a second with %,d events stored, against %,d".formatted(stored, SMALL),
                median(IntStream.range(0, 3)
                        .mapToDouble(i -> subject.rate(Mix.LIFECYCLE, RUN))
                        .toArray()),
                smallRate);
        double events = (double) subject.workload.events();
        row("Resident MB at %,.0f events".formatted(events), subject.residentMegabytes(), 1_500);
        row(
                "Bytes an event in PostgreSQL",
                subject.database.transaction(sql -> sql.number("SELECT pg_database_size(current_database())")) / events,
                Double.NaN);
        row("Bytes an event in Kafka", bytesIn("data/kafka", "alone.") / events, Double.NaN);
        row("Bytes an event in the dedup store", bytesIn("data/dedup", "librocksdb") / events, Double.NaN);
    }

    @Test
    @Order(7)
    void restartsAndApiCalls() {
        subject.semel.program().stop();
        row("Seconds from start to ready, after a clean stop", seconds(subject.semel::start), Double.NaN);
        Load.flatOut(
                subject.semel.webhookPort(), Subject.CONNECTIONS, subject.workload.deliveries(Mix.LIFECYCLE, 20_000));
        subject.semel.program().kill();
        row("Seconds from start to ready, after kill -9 under load", seconds(subject.semel::start), Double.NaN);
        subject.drain();
        subject.assertBooks();
        double[] rates = IntStream.range(0, 3)
                .mapToDouble(run -> 3_000
                        / seconds(() -> Machine.inParallel(
                                32,
                                Collections.nCopies(3_000, "pm_card_visa"),
                                method -> assertThat(subject.shop
                                                .pay(Shop.fresh(), Shop.order(Gateway.STRIPE, method))
                                                .status())
                                        .isEqualTo(201))))
                .toArray();
        row("API payments a second against the sandbox, their webhooks included", median(rates), Double.NaN);
    }

    private static Map<String, Double> lookUps() {
        List<JsonNode> payments = subject
                .database
                .transaction(sql -> sql.list(
                        "SELECT json_build_array(id, provider_id, order_id) FROM payments WHERE order_id IS NOT NULL ORDER BY id LIMIT 300",
                        String.class))
                .stream()
                .map(ids -> Json.read(ids, JsonNode.class))
                .toList();
        Map<String, Double> millis = new LinkedHashMap<>();
        millis.put(
                "Look-up by any identifier",
                timeEach(IntStream.range(0, 900)
                        .mapToObj(i -> "/admin/payments?any_id="
                                + payments.get(i % 300).get(i / 300).asText())));
        millis.put("Balances", timeEach(Collections.nCopies(200, "/admin/balances").stream()));
        millis.put("Status", timeEach(Collections.nCopies(30, "/admin/status").stream()));
        return millis;
    }

    private static double timeEach(Stream<String> paths) {
        return median(paths.mapToDouble(path -> 1e3 * seconds(() -> subject.semel.get(path)))
                .toArray());
    }

    private static long bytesIn(String part, String except) {
        return Machine.io(() -> {
            try (Stream<Path> files = Files.walk(subject.semel.folder().resolve(part))) {
                return files.filter(file -> !file.toString().contains(except))
                        .mapToLong(file -> file.toFile().length())
                        .sum();
            }
        });
    }

    private static Peer peer() throws IOException, InterruptedException {
        if (peer == null) {
            peer = new Peer(databases.newDatabase());
        }
        return peer;
    }

    static double seconds(Runnable work) {
        long start = System.nanoTime();
        work.run();
        return (System.nanoTime() - start) / 1e9;
    }

    private static double median(double[] values) {
        return DoubleStream.of(values)
                .sorted()
                .skip(values.length / 2)
                .findFirst()
                .orElseThrow();
    }

    private static void row(String measure, double ours, double against) {
        String line = "| %s | %,.1f | %,.1f | %.2f |%n"
                .formatted(measure, ours, against, ours / against)
                .replace("NaN", "");
        Machine.io(() -> Files.writeString(REPORT, line, StandardOpenOption.APPEND));
    }

    private static List<Long> rounded(double[] values) {
        return DoubleStream.of(values).mapToObj(Math::round).toList();
    }
}

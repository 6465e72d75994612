package dev.semel.system.bench;

import static dev.semel.system.bench.Results.row;
import static dev.semel.system.rig.Deployment.soon;
import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.embedded.EmbeddedPostgres;
import dev.semel.sandbox.Gateway;
import dev.semel.system.bench.Workload.Mix;
import dev.semel.system.rig.Deployment;
import dev.semel.system.rig.Program;
import dev.semel.system.rig.Servers;
import dev.semel.system.rig.Shop;
import dev.semel.system.upgrade.Release;
import dev.semel.testing.Machine;
import dev.semel.topics.Cluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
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
    private static final int RUN = 80_000;
    private static final int PEER_RUN = 15_000;
    private static final int SMALL = 200_000;
    private static final int LARGE = Integer.getInteger("benchmark.large", 10_000_000);
    private static final int MANY_PAYMENTS = LARGE / 10;

    private static Path folder;
    private static EmbeddedPostgres postgres;
    private static Servers databases;
    private static Subject subject;
    private static Peer peer;
    private static double peerRate;

    @BeforeAll
    static void start() throws Exception {
        Results.begin();
        Footprint.measure();
        folder = Machine.temporaryFolder();
        int port = Machine.freePort();
        postgres = EmbeddedPostgres.start(folder.resolve("postgres"), port);
        databases = new Servers("", "127.0.0.1", port, postgres.user(), postgres.password());
        subject = new Subject(databases.newDatabase(), Machine.ROOT);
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
        Runs peers = new Runs();
        Runs ours = new Runs();
        for (int i = 0; i < 3; i++) {
            peers.add(peer().rate(Mix.LIFECYCLE, PEER_RUN));
            subject.emptyLedger();
            ours.add(subject.workload.events() / seconds(() -> subject.semel.job("/replay", "")));
            subject.drain();
            subject.assertBooks();
        }
        row("Replay into an empty ledger, events a second; the peer has " + peer, ours, peers);
    }

    @Test
    @Order(2)
    void endToEnd() throws Exception {
        for (Mix mix : Mix.values()) {
            // Each mix takes paths of its own, which must be compiled too.
            subject.rate(mix, RUN);
            Runs peers = new Runs();
            Runs ours = new Runs();
            for (int i = 0; i < 5; i++) {
                peers.add(peer().rate(mix, PEER_RUN));
                ours.add(subject.rate(mix, RUN));
            }
            row(
                    "Deliveries a second to the ledger, %s, of %,d bytes".formatted(mix, subject.workload.meanBytes()),
                    ours,
                    peers);
            if (mix == Mix.LIFECYCLE) {
                peerRate = peers.median();
            }
        }
    }

    @Test
    @Order(3)
    void latency() throws Exception {
        double rate = latencyRate();
        int count = (int) (rate * 10);
        subject.atRate(rate, 2 * count);
        Runs peers = new Runs();
        Runs acknowledged = new Runs();
        List<Journey> journeys = new ArrayList<>();
        for (int i = 0; i < 5; i++) {
            peers.add(peer().atRate(rate, count).millis(0.99));
            acknowledged.add(subject.atRate(rate, count).millis(0.99));
            // A run of its own, because watching takes its share of the cores.
            journeys.add(subject.journeyAtRate(rate, count));
        }
        row("p99 acknowledgement in ms, at %.0f a second".formatted(rate), acknowledged, peers);
        row("p99 in ms from receipt to the clean topic", quantiles(journeys, Journey::toClean, 0.99));
        row("p99 in ms from receipt to the ledger", quantiles(journeys, Journey::toLedger, 0.99), peers);
        row("The median of the same", quantiles(journeys, Journey::toLedger, 0.5));
    }

    /** The ratio to the peer differs from one machine to the next, so it cannot show what a change has gained. */
    @Test
    @Order(4)
    void firstRelease() throws Exception {
        try (Subject release = new Subject(databases.newDatabase(), Release.checkout())) {
            for (Mix mix : Mix.values()) {
                release.rate(mix, 2 * RUN);
            }
            for (Mix mix : Mix.values()) {
                Runs released = new Runs();
                Runs ours = new Runs();
                for (int i = 0; i < 3; i++) {
                    released.add(release.rate(mix, RUN));
                    ours.add(subject.rate(mix, RUN));
                }
                row("Deliveries a second, %s, against the first release".formatted(mix), ours, released);
            }
            double rate = latencyRate();
            List<Journey> released = new ArrayList<>();
            List<Journey> ours = new ArrayList<>();
            for (int i = 0; i < 3; i++) {
                released.add(release.journeyAtRate(rate, (int) (rate * 10)));
                ours.add(subject.journeyAtRate(rate, (int) (rate * 10)));
            }
            row(
                    "p99 in ms from receipt to the ledger, against the first release",
                    quantiles(ours, Journey::toLedger, 0.99),
                    quantiles(released, Journey::toLedger, 0.99));
        }
    }

    private static double latencyRate() throws IOException, InterruptedException {
        return 0.9 * (peerRate > 0 ? peerRate : peer().rate(Mix.LIFECYCLE, PEER_RUN));
    }

    private static Runs quantiles(List<Journey> journeys, Function<Journey, List<Long>> part, double quantile) {
        return new Runs(journeys.stream()
                .map(journey -> Journey.quantile(part.apply(journey), quantile))
                .toList());
    }

    @Test
    @Order(5)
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
                List<byte[]> requests = new Workload().deliveries(Mix.LIFECYCLE, RUN);
                Runs limits = new Runs();
                Runs ours = new Runs();
                for (int i = -2; i < 3; i++) {
                    double ofLimit = Load.flatOut(limit.port(), Subject.CONNECTIONS, requests)
                            .rate();
                    double own = Load.flatOut(ingest.webhookPort(), Subject.CONNECTIONS, requests)
                            .rate();
                    if (i >= 0) {
                        limits.add(ofLimit);
                        ours.add(own);
                    }
                }
                row("Acknowledgements a second, ingest alone against the limit", ours, limits);
            } finally {
                role.kill();
            }
        }
    }

    @Test
    @Order(6)
    void busyPayment() {
        double[] times = IntStream.of(1_000, 1_000, 10_000)
                .mapToDouble(events -> subject.secondsToBook(subject.workload.onePayment(events)))
                .toArray();
        row("Seconds for one payment's 10,000 events, against 1,000", Runs.once(times[2]), Runs.once(times[1]));
        List<byte[]> mixed = new ArrayList<>(subject.workload.deliveries(Mix.LIFECYCLE, 40_000));
        mixed.addAll(subject.workload.onePayment(10_000));
        Collections.shuffle(mixed, new Random(1));
        row(
                "Deliveries a second when a fifth are one payment's, against none",
                Runs.once(mixed.size() / subject.secondsToBook(mixed)),
                Runs.once(subject.rate(Mix.LIFECYCLE, 50_000)));
    }

    @Test
    @Order(7)
    void paymentsApi() {
        Runnable throughSemel = () -> assertThat(subject.shop
                        .pay(Shop.fresh(), Shop.order(Gateway.STRIPE, "pm_card_visa"))
                        .status())
                .isEqualTo(201);
        Runnable direct = () -> assertThat(subject.shop.payAtStripe("")).startsWith("pi_");
        IntStream.range(0, 8).forEach(warming -> paymentsASecond(throughSemel));
        paymentsASecond(direct);
        row(
                "API payments a second, 32 at once, against direct calls to the sandbox",
                Runs.of(3, () -> paymentsASecond(throughSemel)),
                Runs.of(3, () -> paymentsASecond(direct)));
        row(
                "Milliseconds for an API payment, one at a time, against a direct call",
                Runs.of(3, () -> medianMillis(throughSemel)),
                Runs.of(3, () -> medianMillis(direct)));
    }

    /** The sandbox's webhooks are booked meanwhile, on either side. */
    private static double paymentsASecond(Runnable pay) {
        int count = 1_500;
        double rate = count
                / seconds(() -> Machine.inParallel(32, Collections.nCopies(count, pay), each -> {
                    each.run();
                    return true;
                }));
        subject.shop.awaitWebhooks();
        return rate;
    }

    private static double medianMillis(Runnable pay) {
        return Runs.of(150, () -> 1e3 * seconds(pay)).median();
    }

    /** It begins again from an empty ledger, so that both sizes are measured by one process that is equally warm. */
    @Test
    @Order(8)
    void growth() {
        subject.shop.awaitWebhooks();
        subject.drain();
        subject.emptyLedger();
        subject.workload.forget();
        subject.fillTo(SMALL);
        new ReadTimes(subject).lookUps();
        Map<String, Runs> smallLookUps = new ReadTimes(subject).lookUps();
        Runs smallRate = Runs.of(3, () -> subject.rate(Mix.LIFECYCLE, RUN));
        Runs smallMemory = Runs.once(subject.residentMegabytes());
        Runs firstTenth = Runs.once(subject.fillTo(subject.workload.events() + LARGE / 10));

        while (payments() < MANY_PAYMENTS) {
            subject.fillTo(subject.workload.events() + LARGE / 40);
        }
        ReadTimes reads = new ReadTimes(subject);
        reads.pages()
                .forEach((page, millis) ->
                        row("Milliseconds for the page %s, with %,d payments".formatted(page, MANY_PAYMENTS), millis));
        row("Milliseconds until their month's verdict follows", reads.monthsVerdict());

        subject.fillTo(LARGE - LARGE / 10);
        row(
                "Small events a second while the last tenth is stored, against the first",
                Runs.once(subject.fillTo(LARGE)),
                firstTenth);
        row(
                "Deliveries a second with %,d events stored, against %,d".formatted(LARGE, SMALL),
                Runs.of(3, () -> subject.rate(Mix.LIFECYCLE, RUN)),
                smallRate);
        new ReadTimes(subject)
                .lookUps()
                .forEach((name, millis) -> row(name + " in ms, with as many", millis, smallLookUps.get(name)));
        row("Resident MB, with as many", Runs.once(subject.residentMegabytes()), smallMemory);
        double events = (double) subject.workload.events();
        row(
                "Bytes an event in PostgreSQL",
                subject.database.transaction(sql -> sql.number("SELECT pg_database_size(current_database())"))
                        / events);
        row("Bytes an event in the dedup store", bytesIn("data/dedup", "librocksdb") / events);
    }

    private static long payments() {
        return subject.database.transaction(sql -> sql.number("SELECT count(*) FROM payments"));
    }

    @Test
    @Order(9)
    void restarts() {
        subject.semel.program().stop();
        row("Seconds from start to ready, after a clean stop", seconds(subject.semel::start));
        Load.flatOut(
                subject.semel.webhookPort(), Subject.CONNECTIONS, subject.workload.deliveries(Mix.LIFECYCLE, 20_000));
        subject.semel.program().kill();
        row("Seconds from start to ready, after kill -9 under load", seconds(subject.semel::start));
        subject.drain();
        subject.assertBooks();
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
}

package dev.semel.system;

import static dev.semel.common.RoleName.API;
import static dev.semel.common.RoleName.DEDUP;
import static dev.semel.common.RoleName.FORWARD;
import static dev.semel.common.RoleName.INGEST;
import static dev.semel.common.RoleName.LEDGER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.system.cluster.Backends;
import dev.semel.system.cluster.Damage;
import dev.semel.system.cluster.Fault;
import dev.semel.system.cluster.Figures;
import dev.semel.system.cluster.Instance;
import dev.semel.system.cluster.Sabotage;
import dev.semel.system.cluster.Site;
import dev.semel.system.rig.Program;
import dev.semel.testing.Machine;
import dev.semel.topics.AdminCalls;
import dev.semel.topics.Topics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Separate roles on three brokers, under load, while their parts die. docs/faults.md describes it and its long form. */
class FaultTest {
    private static final long SEED = Long.getLong("faults.seed", 1);
    private static final boolean LONG = Boolean.getBoolean("faults.long");
    private static final int FAULTS = LONG ? 50 : 1;
    private static final int DELIVERIES = LONG ? 200_000 : 1;
    private static final int PER_SECOND = LONG ? 170 : 60;
    private static final Duration KAFKA_AWAY = Duration.ofSeconds(LONG ? 60 : 12);

    private static Backends backends;

    @BeforeAll
    static void start() {
        backends = new Backends();
    }

    @AfterAll
    static void stop() {
        backends.close();
    }

    @Test
    void nothingIsLostOrCountedTwice() throws IOException {
        try (Site site = new Site(backends, Instance.JAR, SEED)) {
            site.forwardOneSource();
            site.add(API, FORWARD, FORWARD, LEDGER, LEDGER, DEDUP, DEDUP, INGEST, INGEST);
            site.startTraffic(PER_SECOND);
            assertReplicated(site.semel().cluster().topics());
            Figures figures = new Figures();
            for (Fault fault : Fault.schedule(SEED, FAULTS, backends)) {
                Runnable undo = fault.strike(site, KAFKA_AWAY);
                long struck = System.nanoTime();
                fault.awaitRecovery(site);
                figures.recovered(fault, Duration.ofNanos(System.nanoTime() - struck));
                undo.run();
                site.awaitWhole();
                site.awaitBooking();
            }
            site.provider().finish(DELIVERIES);
            site.awaitForwarding();

            Damage damage = Damage.of(site);
            Program.Result verified = site.semel().run("verify", "--json");
            Files.writeString(Machine.ROOT.resolve("system-tests/target/faults.md"), figures.text(site, damage));
            assertThat(damage).as("replay with -Dfaults.seed=%d", SEED).isEqualTo(Damage.NONE);
            assertThat(verified.status()).as(verified.toString()).isZero();
            assertThat(verified.json().path("payments").asLong())
                    .isGreaterThanOrEqualTo(site.provider().paid().size());
        }
    }

    @Test
    void lossIsFoundWithoutExactlyOnce(@TempDir Path folder) {
        assertThat(damageAfter(Fault.OUTPUT_REFUSED, Sabotage.withoutExactlyOnce(folder))
                        .lost())
                .isPositive();
    }

    @Test
    void lossIsFoundWhenIngestAnswersBeforeKafka(@TempDir Path folder) {
        assertThat(damageAfter(Fault.KAFKA_AWAY, Sabotage.answeringBeforeKafka(folder))
                        .lost())
                .isPositive();
    }

    private static Damage damageAfter(Fault fault, Path sabotaged) {
        try (Site site = new Site(backends, sabotaged, SEED)) {
            site.add(API, LEDGER, DEDUP, INGEST);
            site.startTraffic(PER_SECOND);
            fault.strike(site, Duration.ofSeconds(8)).run();
            site.provider().finish(0);
            site.awaitWhole();
            Damage damage = Damage.of(site);
            System.out.println(sabotaged.getFileName() + ": " + damage);
            return damage;
        }
    }

    private static void assertReplicated(Topics topics) {
        for (String topic :
                List.of(topics.raw(), topics.clean(), topics.repeats(), topics.changes(), topics.dedupChangelog())) {
            ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
            assertThat(AdminCalls.describe(backends.admin(), topic).partitions())
                    .allMatch(partition -> partition.replicas().size() == 3);
            assertThat(AdminCalls.answer(backends.admin()
                                    .describeConfigs(List.of(resource))
                                    .all())
                            .get(resource)
                            .get("min.insync.replicas")
                            .value())
                    .isEqualTo("2");
        }
    }
}

package dev.semel.ingest;

import static dev.semel.testing.Waiting.soon;

import dev.semel.common.RoleName;
import dev.semel.config.Address;
import dev.semel.config.Secret;
import dev.semel.config.Settings;
import dev.semel.providers.source.Sources;
import dev.semel.sandbox.Gateway;
import dev.semel.testing.Installation;
import dev.semel.testing.Machine;
import dev.semel.testing.StripeEvents;
import dev.semel.testing.TestConfig;
import dev.semel.testing.TestKafka;
import dev.semel.topics.Cluster;
import dev.semel.topics.LogReader;
import dev.semel.topics.TopicSetup;
import dev.semel.topics.Topics;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/** The ingest role on a port of the test's JVM. */
final class RunningIngest implements Installation, AutoCloseable {
    private final int port = Machine.freePort();
    private final MeterRegistry metrics = new SimpleMeterRegistry();
    private final Cluster cluster;
    private final IngestService service;

    private RunningIngest(TestConfig config, Cluster cluster) {
        this.cluster = cluster;
        config.source("private", "shop", "stripe").put("redact", true);
        Sources sources = config.read(root ->
                Sources.read(root, Settings.read(root).credentials().merchants().keySet()));
        service = new IngestService(new Address("127.0.0.1", port), sources, cluster, metrics, Clock.systemUTC());
    }

    static RunningIngest withKafka() {
        TestConfig config = new TestConfig();
        Cluster cluster =
                new Cluster(TestKafka.properties(), new Topics(config.topics().prefix()));
        soon().until(() -> TopicSetup.ensure(cluster, config.topics(), Set.of(RoleName.INGEST))
                .isUp());
        RunningIngest ingest = new RunningIngest(config, cluster);
        // On a busy machine the producer's first request can miss its deadline.
        soon().until(() -> ingest.deliver(
                                "stripe",
                                Gateway.STRIPE,
                                StripeEvents.paid("evt_0", "pi_0", 1).toString())
                        .status()
                == 200);
        return ingest;
    }

    static RunningIngest withoutKafka() {
        Secret nobody = new Secret("127.0.0.1:" + Machine.freePort());
        return new RunningIngest(
                new TestConfig(), new Cluster(Map.of("bootstrap.servers", nobody), new Topics("unreached")));
    }

    @Override
    public int webhookPort() {
        return port;
    }

    @Override
    public int apiPort() {
        throw new UnsupportedOperationException("Ingest serves no API");
    }

    double refusals(String source, String reason) {
        return metrics.get("semel.refusals")
                .tags("source", source, "reason", reason)
                .meter()
                .measure()
                .iterator()
                .next()
                .getValue();
    }

    List<ConsumerRecord<byte[], byte[]>> rawRecords() {
        List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
        try (LogReader reader = new LogReader(cluster)) {
            List<TopicPartition> partitions = reader.partitions(cluster.topics().raw());
            reader.each(reader.beginnings(partitions), reader.ends(partitions), records::add);
        }
        return records;
    }

    @Override
    public void close() {
        service.close();
    }
}

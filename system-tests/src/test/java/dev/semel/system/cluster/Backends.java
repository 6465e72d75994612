package dev.semel.system.cluster;

import dev.semel.embedded.EmbeddedPostgres;
import dev.semel.system.rig.Servers;
import dev.semel.testing.Machine;
import dev.semel.topics.AdminCalls;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Uuid;

/** Three Kafka brokers and a PostgreSQL server, each a process that can be hurt. */
public final class Backends implements AutoCloseable {
    private final Path folder = Machine.temporaryFolder();
    private final List<Child> brokers = new ArrayList<>();
    private final Optional<SmallDisk> databaseDisk = SmallDisk.mountAt(folder.resolve("disk"));
    private final int databasePort = Machine.freePort();
    private final Servers servers;
    private final Admin admin;
    private EmbeddedPostgres postgres;

    /** Returns while the brokers are still starting, since Semel must wait for them by itself. */
    public Backends() {
        List<Integer> ports = Stream.generate(Machine::freePort).limit(3).toList();
        List<Integer> controllerPorts =
                Stream.generate(Machine::freePort).limit(3).toList();
        String clusterId = Uuid.randomUuid().toString();
        startDatabase();
        // The server and the mount would outlive a run that is interrupted.
        Runtime.getRuntime().addShutdownHook(new Thread(this::stopDatabase));
        for (int node = 0; node < ports.size(); node++) {
            brokers.add(Broker.prepare(folder, clusterId, Broker.settings(node, ports.get(node), controllerPorts))
                    .start());
        }
        String bootstrap = ports.stream().map(port -> "127.0.0.1:" + port).collect(Collectors.joining(","));
        servers = new Servers(bootstrap, "127.0.0.1", databasePort, postgres.user(), postgres.password());
        admin = Admin.create(Map.<String, Object>of("bootstrap.servers", bootstrap, "request.timeout.ms", 5_000));
    }

    public Servers servers() {
        return servers;
    }

    public Admin admin() {
        return admin;
    }

    public List<Child> brokers() {
        return brokers;
    }

    public Optional<SmallDisk> databaseDisk() {
        return databaseDisk;
    }

    /** Starts it, after stopping whatever is left of it. */
    public void startDatabase() {
        if (postgres != null) {
            postgres.close();
        }
        postgres = EmbeddedPostgres.start(folder.resolve("disk/postgres"), databasePort);
    }

    public Optional<ProcessHandle> database() {
        Path pidFile = folder.resolve("disk/postgres/data/postmaster.pid");
        return Files.exists(pidFile)
                ? ProcessHandle.of(Long.parseLong(
                        Machine.io(() -> Files.readAllLines(pidFile)).get(0)))
                : Optional.empty();
    }

    /** Until then, another fault could take a partition's last replica. */
    public void awaitReplicas() {
        Instance.eventually()
                .alias("every replica is in sync")
                .ignoreExceptionsInstanceOf(KafkaException.class)
                .until(() -> {
                    Set<String> topics = AdminCalls.answer(
                            admin.listTopics(new org.apache.kafka.clients.admin.ListTopicsOptions().listInternal(true))
                                    .names());
                    return AdminCalls.answer(admin.describeTopics(topics).allTopicNames()).values().stream()
                            .flatMap(topic -> topic.partitions().stream())
                            .allMatch(partition -> partition.isr().size() == brokers.size());
                });
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
        brokers.forEach(Child::close);
        stopDatabase();
        Machine.delete(folder);
    }

    private void stopDatabase() {
        postgres.close();
        databaseDisk.ifPresent(SmallDisk::close);
    }
}

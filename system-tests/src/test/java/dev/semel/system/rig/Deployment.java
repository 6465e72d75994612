package dev.semel.system.rig;

import static dev.semel.testing.Waiting.soon;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.config.DatabaseSettings;
import dev.semel.config.Secret;
import dev.semel.database.Database;
import dev.semel.database.Sql;
import dev.semel.sandbox.Gateway;
import dev.semel.testing.Http;
import dev.semel.testing.Installation;
import dev.semel.testing.Machine;
import dev.semel.testing.TestConfig;
import dev.semel.testing.Waiting;
import dev.semel.topics.AdminCalls;
import dev.semel.topics.Cluster;
import dev.semel.topics.LogReader;
import dev.semel.topics.Topics;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.awaitility.core.ConditionFactory;

/** One installation of Semel, driven from outside: its configuration, its process, its ports. */
public final class Deployment implements Installation, AutoCloseable {

    private final Path folder = Machine.temporaryFolder();
    private final TestConfig settings = new TestConfig();
    private final ObjectNode config = settings.section("");
    private final int webhookPort = Machine.freePort();
    private final int apiPort = Machine.freePort();
    private final Map<String, String> environment = new HashMap<>();
    private Program program;

    private Deployment() {
        config.putObject("listen").put("webhooks", "127.0.0.1:" + webhookPort).put("api", "127.0.0.1:" + apiPort);
    }

    /** On the tests' shared servers, with a database and topics of its own. */
    public static Deployment onSharedServers() {
        Deployment deployment = new Deployment();
        deployment.section("/kafka").put("bootstrap.servers", Servers.shared().kafka());
        deployment.useDatabase(Servers.shared().newDatabase());
        return deployment;
    }

    /** With the embedded servers in its own process and folder. */
    public static Deployment embedded() {
        Deployment deployment = new Deployment();
        deployment.section("/embedded").put("kafka-port", Machine.freePort()).put("database-port", Machine.freePort());
        return deployment;
    }

    /** A second instance on the same servers, with its own ports and folder. */
    public Deployment twin() {
        Deployment twin = new Deployment();
        twin.config.setAll(config.deepCopy().<ObjectNode>without("listen"));
        return twin;
    }

    public static String sourceOf(Gateway gateway) {
        return Installation.sourceOf(gateway);
    }

    public static ConditionFactory soon() {
        return Waiting.soon();
    }

    /** A part of the configuration, to be changed before the next start. */
    public ObjectNode section(String pointer) {
        return config.withObject(pointer);
    }

    public ObjectNode source(String name, String merchant, String provider) {
        return settings.source(name, merchant, provider);
    }

    public void useDatabase(DatabaseSettings database) {
        section("/database")
                .put("url", database.url())
                .put("user", database.user())
                .put("password", database.password().reveal());
    }

    public Path configFile() {
        return file("semel.yaml", config.toPrettyString());
    }

    public Path file(String name, String content) {
        return Machine.io(() -> Files.writeString(folder.resolve(name), content));
    }

    public TestConfig settings() {
        return settings;
    }

    public Path folder() {
        return folder;
    }

    /** Starts {@code semel up} without waiting for it. */
    public Program launch() {
        return new Program(folder, environment, "up", "--config", configFile(), "--data", folder.resolve("data"));
    }

    public Deployment start() {
        program = launch();
        soon().until(() -> !program.isAlive() || program.output().contains("Ctrl-C stops it"));
        assertThat(program.isAlive()).as(program.output()).isTrue();
        return this;
    }

    public Program program() {
        return program;
    }

    public String log() {
        Path log = folder.resolve("data/semel.log");
        return Files.exists(log) ? Machine.io(() -> Files.readString(log)) : "";
    }

    public boolean isReady() {
        return Http.get(apiPort, "/health/readiness", Map.of()).status() == 200;
    }

    @Override
    public int webhookPort() {
        return webhookPort;
    }

    @Override
    public int apiPort() {
        return apiPort;
    }

    public Program.Result run(Object... arguments) {
        return new Program(folder, clientEnvironment(), arguments).finish();
    }

    /** Runs a command with another token. With an empty one, it finds the service through the data folder. */
    public Program.Result runAs(String token, Object... arguments) {
        Map<String, String> as = token.isEmpty()
                ? Map.of("SEMEL_DATA", folder.resolve("data").toString())
                : Map.of("SEMEL_URL", "http://127.0.0.1:" + apiPort, "SEMEL_TOKEN", token);
        return new Program(folder, as, arguments).finish();
    }

    Map<String, String> clientEnvironment() {
        return Map.of("SEMEL_URL", "http://127.0.0.1:" + apiPort, "SEMEL_TOKEN", TOKEN);
    }

    /** Writes the configuration file, and waits until the running process has taken it up. */
    public void reload() {
        long before = log().split("Reloaded ", -1).length;
        configFile();
        soon().until(() -> log().split("Reloaded ", -1).length > before);
    }

    /** Removes every record, as retention would. */
    public void empty(Function<Topics, String> topic) {
        try (Admin admin = cluster().admin()) {
            Map<TopicPartition, RecordsToDelete> all = new HashMap<>();
            AdminCalls.partitions(admin, topic.apply(cluster().topics()))
                    .forEach(partition -> all.put(partition, RecordsToDelete.beforeOffset(-1)));
            AdminCalls.answer(admin.deleteRecords(all).all());
        }
    }

    /** Waits until the status says that the ledger has lost its position. */
    public void awaitLostPosition() {
        soon().untilAsserted(() -> assertThat(stage("ledger").toString()).contains("HALTED", "semel positions reset"));
    }

    /** Delivers Stripe events to the shop, and waits until the ledger has them. */
    public void book(Object... events) {
        Stream.of(events)
                .forEach(event -> assertThat(deliver("stripe", Gateway.STRIPE, event.toString())
                                .status())
                        .isEqualTo(200));
        drain();
    }

    public JsonNode stage(String name) {
        return get("/admin/status")
                .path("stages")
                .valueStream()
                .filter(stage -> stage.path("name").asText().equals(name))
                .findFirst()
                .orElseThrow();
    }

    @Override
    public void drain() {
        // Twice, because Kafka ends a transaction on its partitions one after the other.
        AtomicInteger quiet = new AtomicInteger();
        soon().untilAsserted(() -> {
            JsonNode status = get("/admin/status");
            boolean idle = status.path("healthy").asBoolean()
                    && status.path("stages")
                            .valueStream()
                            .allMatch(stage -> stage.path("lag").asLong() == 0);
            assertThat(quiet.updateAndGet(count -> idle ? count + 1 : 0))
                    .as(status.toString())
                    .isGreaterThan(1);
        });
    }

    public Cluster cluster() {
        String servers = config.has("kafka")
                ? config.at("/kafka/bootstrap.servers").asText()
                : "127.0.0.1:" + config.at("/embedded/kafka-port");
        return new Cluster(
                Map.of("bootstrap.servers", new Secret(servers)),
                new Topics(config.at("/topics/prefix").asText()));
    }

    public List<ConsumerRecord<byte[], byte[]>> records(Function<Topics, String> topic) {
        List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
        try (LogReader reader = new LogReader(cluster())) {
            List<TopicPartition> partitions =
                    reader.partitions(topic.apply(cluster().topics()));
            reader.each(reader.beginnings(partitions), reader.ends(partitions), records::add);
        }
        return records;
    }

    public DatabaseSettings database() {
        return new DatabaseSettings(
                config.at("/database/url").asText(),
                config.at("/database/user").asText(),
                new Secret(config.at("/database/password").asText()));
    }

    public <T> T sql(Function<Sql, T> work) {
        try (Database database = new Database(database(), "test", 1)) {
            return database.transaction(work);
        }
    }

    @Override
    public void close() {
        if (program != null) {
            // An orderly stop takes seconds, and is only needed where the process has servers of its own to stop.
            if (config.has("database")) {
                program.kill();
            }
            System.out.println(program.stop().error());
            System.out.println(log());
        }
        Machine.delete(folder);
    }

    public Http.Answer admin(String path, Object body) {
        return Http.post(apiPort, "/admin" + path, Map.of("Authorization", "Bearer " + TOKEN), body.toString());
    }

    /** Submits a job to the operator API, which is quicker than a command, and answers with its result. */
    public JsonNode job(String path, Object body) {
        Http.Answer submitted = admin(path, body);
        assertThat(submitted.status()).as(submitted.body()).isEqualTo(202);
        JsonNode job = soon().until(
                        () -> get("/admin/jobs/" + submitted.json().path("id").asText()),
                        found -> !found.path("state").asText().equals("running"));
        assertThat(job.path("state").asText()).as(job.toString()).isEqualTo("done");
        return job.path("result");
    }

    public void assertWhole() {
        JsonNode proof = job("/verify", "");
        assertThat(proof.path("problems")).isEmpty();
        assertThat(proof.path("payments").asLong()).isPositive();
    }

    /** The sum of a metric's series whose line begins like this. */
    public double metric(String series) {
        return Http.get(apiPort, "/metrics", Map.of())
                .body()
                .lines()
                .filter(line -> line.startsWith(series))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .reduce(Double::sum)
                .orElseThrow(() -> new AssertionError("No metric " + series));
    }

    public Deployment restart() {
        program.stop();
        return start();
    }

    /** Of the next start. */
    public Map<String, String> environment() {
        return environment;
    }
}

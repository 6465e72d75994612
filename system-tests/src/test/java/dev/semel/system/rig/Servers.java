package dev.semel.system.rig;

import dev.semel.config.DatabaseSettings;
import dev.semel.config.Secret;
import dev.semel.embedded.EmbeddedKafka;
import dev.semel.embedded.EmbeddedPostgres;
import dev.semel.testing.Machine;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.atomic.AtomicInteger;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.kafka.KafkaContainer;
import org.testcontainers.postgresql.PostgreSQLContainer;

/** One Kafka and one PostgreSQL for all tests: Testcontainers' where Docker answers, and the embedded ones otherwise. */
public record Servers(String kafka, String host, int databasePort, String user, String password) {
    private static final AtomicInteger NAMES = new AtomicInteger();
    private static Servers shared;

    public static synchronized Servers shared() {
        if (shared == null) {
            shared = DockerClientFactory.instance().isDockerAvailable() ? inContainers() : embedded();
        }
        return shared;
    }

    private static Servers inContainers() {
        KafkaContainer kafka = new KafkaContainer("apache/kafka:4.4.0");
        PostgreSQLContainer postgres =
                new PostgreSQLContainer("postgres:15").withCommand("postgres", "-c", "max_connections=200");
        kafka.start();
        postgres.start();
        return new Servers(
                kafka.getBootstrapServers(),
                postgres.getHost(),
                postgres.getFirstMappedPort(),
                postgres.getUsername(),
                postgres.getPassword());
    }

    private static Servers embedded() {
        Path folder = Machine.temporaryFolder();
        int port = Machine.freePort();
        EmbeddedPostgres postgres = EmbeddedPostgres.start(folder.resolve("postgres"), port);
        EmbeddedKafka kafka = EmbeddedKafka.start(folder.resolve("kafka"), 0);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            postgres.close();
            kafka.close();
            Machine.delete(folder);
        }));
        return new Servers(kafka.bootstrapServers(), "127.0.0.1", port, postgres.user(), postgres.password());
    }

    /** A name that no other test uses, for a database or a topic prefix. */
    public static String freshName() {
        return "test" + NAMES.incrementAndGet();
    }

    public DatabaseSettings newDatabase() {
        String name = freshName();
        administer("CREATE DATABASE " + name);
        return database(name);
    }

    public DatabaseSettings database(String name) {
        return new DatabaseSettings(
                "jdbc:postgresql://%s:%d/%s".formatted(host, databasePort, name), user, new Secret(password));
    }

    public void administer(String statement) {
        try (Connection connection =
                        DriverManager.getConnection(database("postgres").url(), user, password);
                Statement sql = connection.createStatement()) {
            sql.execute(statement);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}

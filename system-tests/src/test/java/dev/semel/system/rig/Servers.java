package dev.semel.system.rig;

import dev.semel.config.DatabaseSettings;
import dev.semel.config.Secret;
import dev.semel.testing.TestDatabase;
import dev.semel.testing.TestKafka;
import java.net.URI;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.atomic.AtomicInteger;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.kafka.KafkaContainer;
import org.testcontainers.postgresql.PostgreSQLContainer;

/** One Kafka and one PostgreSQL for all tests: Testcontainers' where Docker answers, and the build's own otherwise. */
public record Servers(String kafka, String host, int databasePort, String user, String password) {
    private static final AtomicInteger NAMES = new AtomicInteger();
    private static Servers shared;

    public static synchronized Servers shared() {
        if (shared == null) {
            shared = DockerClientFactory.instance().isDockerAvailable() ? inContainers() : ofTheBuild();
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

    private static Servers ofTheBuild() {
        DatabaseSettings postgres = TestDatabase.sharedServer();
        URI address = URI.create(postgres.url().substring("jdbc:".length()));
        return new Servers(
                TestKafka.bootstrapServers(),
                address.getHost(),
                address.getPort(),
                postgres.user(),
                postgres.password().reveal());
    }

    /** A name that no other test uses, for a database or a topic prefix. */
    public static String freshName() {
        return "test%dn%d".formatted(ProcessHandle.current().pid(), NAMES.incrementAndGet());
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

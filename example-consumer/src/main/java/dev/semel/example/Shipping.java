package dev.semel.example;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.StringDeserializer;

/**
 * Ships each paid order once, however often a change is delivered. The whole trick is one transaction that holds both
 * a unique key and the effect. The same serves a consumer of any queue, or a scheduled task. It takes every payment for one
 * shop's: where Semel serves several merchants, pass over those whose {@code source} is not yours.
 */
public final class Shipping {
    private static final ObjectMapper JSON = new ObjectMapper();

    private Shipping() {}

    public static void main(String[] arguments) throws IOException, SQLException {
        if (arguments.length < 3) {
            System.err.println("Usage: Shipping BOOTSTRAP_SERVERS JDBC_URL TOPIC...");
            System.exit(2);
        }
        Map<String, Object> settings = Map.of(
                "bootstrap.servers",
                arguments[0],
                "group.id",
                "shipping",
                "session.timeout.ms",
                10_000,
                "isolation.level",
                "read_committed",
                "enable.auto.commit",
                false,
                "auto.offset.reset",
                "earliest");
        try (Connection database = DriverManager.getConnection(arguments[1]);
                Consumer<String, String> changes =
                        new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
            createTables(database);
            database.setAutoCommit(false);
            changes.subscribe(List.of(arguments).subList(2, arguments.length));
            while (true) {
                for (ConsumerRecord<String, String> change : changes.poll(Duration.ofSeconds(1))) {
                    shipIfPaid(database, JSON.readTree(change.value()).path("payment"));
                }
                // After the effects: a crash in between repeats changes, which the key makes harmless.
                changes.commitSync();
            }
        }
    }

    /** It acts on the state and never on the step, which a replay or a restore may leave out. */
    private static void shipIfPaid(Connection database, JsonNode payment) throws SQLException {
        boolean paid = payment.path("state").asText().equals("SUCCEEDED")
                && payment.path("captured").asLong() >= payment.path("amount").asLong()
                && !payment.path("withdrawn").asBoolean();
        boolean oldOrder = payment.path("imported").asBoolean()
                || payment.path("incomplete_history").asBoolean();
        if (!paid || oldOrder || !payment.hasNonNull("order_id")) {
            return;
        }
        String order = payment.path("order_id").asText();
        if (run(database, "INSERT INTO handled (key) VALUES (?) ON CONFLICT DO NOTHING", "ship/" + order) == 1) {
            run(database, "INSERT INTO shipments (order_id) VALUES (?)", order);
        }
        database.commit();
    }

    private static void createTables(Connection database) throws SQLException {
        try (java.sql.Statement statement = database.createStatement()) {
            statement.execute("CREATE TABLE IF NOT EXISTS handled (key text PRIMARY KEY)");
            statement.execute(
                    "CREATE TABLE IF NOT EXISTS shipments (order_id text NOT NULL, at timestamptz NOT NULL DEFAULT now())");
        }
    }

    private static int run(Connection database, String statement, String argument) throws SQLException {
        try (PreparedStatement prepared = database.prepareStatement(statement)) {
            prepared.setString(1, argument);
            return prepared.executeUpdate();
        }
    }
}

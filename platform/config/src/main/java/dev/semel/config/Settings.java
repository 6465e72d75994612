package dev.semel.config;

import java.time.Duration;
import java.time.ZoneId;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Everything in the configuration file but the sources, which their providers read.
 *
 * @param stopNotice how long {@code serve} goes on answering after SIGTERM, for a load balancer to see it unready
 * @param kafka client properties; empty for the embedded broker
 * @param database empty for the embedded server
 * @param caseGrace how long a missing event may take to arrive before its absence becomes a case
 * @param verifyEvery how often the books are verified unasked; empty for never
 * @param booksZone where the books' months begin and end
 */
public record Settings(
        Address webhooks,
        Address api,
        Duration stopNotice,
        int embeddedKafkaPort,
        int embeddedDatabasePort,
        Map<String, Secret> kafka,
        Optional<DatabaseSettings> database,
        TopicSettings topics,
        Duration dedupRetention,
        Duration caseGrace,
        Optional<Duration> verifyEvery,
        ZoneId booksZone,
        ApiSettings payments,
        Credentials credentials,
        ApprovalSettings approvals) {

    public static Settings read(Section root) {
        Section listen = root.section("listen");
        Section embedded = root.section("embedded");
        Function<String, Integer> port = Values.integer(1, 65_535);
        var stopNotice = Values.durationThat(
                time -> time.toMillis() <= 20_000, "must be at most 20s, to leave time for the stop itself");
        var verifyEvery = Values.durationThat(time -> time.toDays() <= 30, "must be at most 30d");
        return new Settings(
                Address.read(listen, "webhooks", 8080),
                Address.read(listen, "api", 8081),
                listen.optional("stop-notice", stopNotice).orElse(Duration.ofSeconds(3)),
                embedded.optional("kafka-port", port).orElse(9092),
                embedded.optional("database-port", port).orElse(5433),
                root.has("kafka") ? KafkaProperties.read(root.section("kafka")) : Map.of(),
                root.has("database") ? Optional.of(DatabaseSettings.read(root.section("database"))) : Optional.empty(),
                TopicSettings.read(root.section("topics")),
                root.section("dedup").optional("retention", Values::duration).orElse(Duration.ofDays(35)),
                root.section("cases").optional("grace", Values::duration).orElse(Duration.ofHours(24)),
                root.section("verify").optional("every", verifyEvery),
                root.section("books").optional("time-zone", Times::zone).orElse(ZoneId.of("UTC")),
                ApiSettings.read(root.section("payments")),
                Credentials.read(root),
                ApprovalSettings.read(root.section("approvals")));
    }
}

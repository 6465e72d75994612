package dev.semel.repair;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.common.Json;
import dev.semel.database.Sql;
import dev.semel.providers.Request;
import dev.semel.providers.source.Source;
import dev.semel.repair.erasure.CustomerCalls;
import dev.semel.repair.erasure.Erasure;
import dev.semel.repair.erasure.ErasureRequest;
import dev.semel.repair.erasure.ErasureResult;
import dev.semel.repair.erasure.KafkaCopy;
import dev.semel.testing.StripeEvents;
import dev.semel.testing.TestConfig;
import dev.semel.topics.Cluster;
import dev.semel.topics.Topics;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ErasureReplayTest {
    private static final CustomerCalls NO_CALLS = new CustomerCalls() {
        @Override
        public Map<String, String> accountsByPayment(Sql sql, List<String> accounts, String customer) {
            return Map.of();
        }

        @Override
        public ErasedCalls erase(Sql sql, Collection<String> paymentIds, String customer) {
            return new ErasedCalls(0, 0, List.of());
        }
    };

    /** A backfill and a retried case both append in this way. */
    @Test
    void aFetchedEventIsRedactedAndIsBookedWithoutItsErasedCustomer() {
        TestConfig config = new TestConfig();
        config.section("/sources/stripe").put("redact", true);
        try (Workshop semel = new Workshop(config)) {
            Erasure erasure = new Erasure(semel.ledger.books(), NO_CALLS, any -> List.of());
            semel.ledger.sql(sql -> erasure.erase(sql, "ana", new ErasureRequest("cus_Ada", "ticket 7", null, false)));
            ObjectNode missed = StripeEvents.paid("evt_1", "pi_1", 5_000);
            StripeEvents.object(missed).put("customer", "cus_Ada").put("receipt_email", "ada@example.com");
            Source source = semel.ledger.sources().require("stripe");

            RawAppender.append(
                    semel.topics.cluster(),
                    source,
                    source.adapter().identify(new Request(Map.of(), Json.bytes(missed))),
                    Instant.now());
            semel.replay(Map.of("from", "raw"));

            assertThat(semel.topics.records(Topics::raw))
                    .extracting(record -> new String(record.value(), UTF_8))
                    .containsExactly(missed.toString().replace("\"ada@example.com\"", "null"));
            assertThat(semel.ledger.payment("pi_1").path("captured").asLong()).isEqualTo(5_000);
            assertThat(semel.ledger.history("pi_1").toString()).doesNotContain("cus_Ada");
        }
    }

    @Test
    void aReplayBringsNothingBackAndKafkasCopiesAreReported() {
        try (Workshop semel = new Workshop(new TestConfig())) {
            semel.book(StripeEvents.with(StripeEvents.paid("evt_1", "pi_1", 5_000), "customer", "cus_Ada"));
            Instant now = Instant.parse("2026-03-01T00:00:00Z");
            Cluster cluster = semel.topics.cluster();
            Erasure erasure = new Erasure(semel.ledger.books(), NO_CALLS, any -> KafkaCopy.in(cluster, now));

            ErasureResult result = semel.ledger.sql(
                    sql -> erasure.erase(sql, "ana", new ErasureRequest("cus_Ada", "ticket 7", null, false)));
            JsonNode erased = semel.ledger.history("pi_1");

            assertThat(result.kafka())
                    .extracting(
                            KafkaCopy::topic,
                            copy -> Duration.between(now, copy.until()).toDays())
                    .containsExactly(
                            tuple(cluster.topics().raw(), 91L),
                            tuple(cluster.topics().clean(), 36L),
                            tuple(cluster.topics().repeats(), 36L),
                            tuple(cluster.topics().changes(), 36L));
            assertThat(erased.toString()).doesNotContain("cus_Ada");
            for (Map<String, ?> replay :
                    List.of(Map.of("dry_run", true), Map.of("from", "clean"), Map.of("from", "raw"))) {
                JsonNode replayed = semel.replay(replay);
                assertThat(replayed.path("read").asLong())
                        .as(replayed.toString())
                        .isEqualTo(1);
                assertThat(replayed.path("payments")).isEmpty();
                assertThat(semel.ledger.history("pi_1")).isEqualTo(erased);
            }
            semel.assertWhole();
        }
    }
}

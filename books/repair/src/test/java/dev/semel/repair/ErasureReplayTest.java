package dev.semel.repair;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.database.Sql;
import dev.semel.repair.erasure.CustomerCalls;
import dev.semel.repair.erasure.Erasure;
import dev.semel.repair.erasure.ErasureRequest;
import dev.semel.repair.erasure.ErasureResult;
import dev.semel.repair.erasure.KafkaCopy;
import dev.semel.testing.StripeEvents;
import dev.semel.testing.TestConfig;
import dev.semel.topics.Cluster;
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

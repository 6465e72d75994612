package dev.semel.repair;

import static dev.semel.testing.StripeEvents.paid;
import static dev.semel.testing.StripeEvents.refunded;
import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.testing.TestConfig;
import dev.semel.topics.Topics;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Which records a replay takes. */
@Tag("slow")
class ReplayTest {
    @AutoClose
    private static final Workshop semel = new Workshop(new TestConfig());

    @BeforeAll
    static void start() {
        semel.book(
                paid("evt_proof", "pi_proof", 4_000),
                refunded("evt_proof_refund", "re_proof", "ch_proof", "pi_proof", 500),
                paid("evt_odd", "pi_odd", -1));
    }

    @Test
    void firstDeliveryWinsEvenWhereTheRangeBeginsAfterIt() {
        semel.book(paid("evt_first", "pi_first", 500));
        // A record's time has whole milliseconds.
        Instant between = Instant.now().truncatedTo(ChronoUnit.MILLIS);
        semel.book(paid("evt_first", "pi_first", 900));
        semel.ledger.sql(sql -> sql.update("DELETE FROM events WHERE event_id = 'evt_first'"));

        assertThat(semel.replay(Map.of("from", "raw", "since", between))
                        .path("added")
                        .asInt())
                .isEqualTo(1);
        assertThat(semel.ledger.payment("pi_first").path("captured").asLong()).isEqualTo(500);
    }

    @Test
    void replaySelectsByTypePaymentAndOffset() {
        ConsumerRecord<byte[], byte[]> one = semel.topics.records(Topics::clean).get(0);

        assertThat(read(Map.of("payment", "re_proof"))).isEqualTo(2);
        assertThat(read(Map.of("payment", "pi_proof", "type", "refund.*"))).isEqualTo(1);
        assertThat(read(Map.of("partition", one.partition(), "from_offset", one.offset(), "to_offset", one.offset())))
                .isEqualTo(1);
        assertThat(read(Map.of("until", "2020-01-02T00:00:00Z"))).isZero();
    }

    private static int read(Map<String, ?> filter) {
        Map<String, Object> request = new HashMap<>(filter);
        request.put("dry_run", true);
        return semel.replay(request).path("read").asInt();
    }
}

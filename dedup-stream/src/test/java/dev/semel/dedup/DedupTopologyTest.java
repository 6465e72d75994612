package dev.semel.dedup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.semel.config.Mode;
import dev.semel.core.Fingerprint;
import dev.semel.topics.Envelope;
import dev.semel.topics.Topics;
import dev.semel.topics.Verdict;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.stream.IntStream;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.streams.TopologyTestDriver;
import org.apache.kafka.streams.test.TestRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DedupTopologyTest {
    private static final Topics TOPICS = new Topics("test");
    private static final Duration RETENTION = Duration.ofDays(35);
    private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");

    private TopologyTestDriver driver;

    @BeforeEach
    void start(@TempDir Path state) {
        Properties properties = new Properties();
        properties.put("state.dir", state.toString());
        properties.put("rocksdb.config.setter", BoundedRocksDb.class);
        driver = new TopologyTestDriver(
                DedupTopology.of(TOPICS, RETENTION, new SimpleMeterRegistry()), properties, START);
    }

    @AfterEach
    void stop() {
        driver.close();
    }

    @Test
    void eventsOfOnePaymentAllPassUnderOneKey() {
        deliver("shop", "evt_1", "authorised", START);
        deliver("shop", "evt_2", "captured", START);

        assertThat(out(TOPICS.clean()))
                .extracting(record -> new String(record.key(), UTF_8))
                .containsExactly("shop/pi_1", "shop/pi_1");
    }

    @Test
    void repeatBecomesANoteWithoutItsPayload() {
        deliver("shop", "evt_1", "captured", START);
        deliver("shop", "evt_1", "captured", START.plus(RETENTION));

        assertThat(out(TOPICS.clean())).hasSize(1);
        assertThat(out(TOPICS.repeats()))
                .extracting(record -> Verdict.of(record.headers()), TestRecord::value)
                .containsExactly(tuple(Verdict.DUPLICATE, null));
    }

    @Test
    void sameIdWithAnotherMeaningIsKeptInFullAndTheFirstStillStands() {
        deliver("shop", "evt_1", "captured 50", START);
        deliver("shop", "evt_1", "captured 90", START);
        deliver("shop", "evt_1", "captured 50", START);

        assertThat(out(TOPICS.clean())).hasSize(1);
        List<TestRecord<byte[], byte[]>> repeats = out(TOPICS.repeats());
        assertThat(repeats)
                .extracting(record -> Verdict.of(record.headers()))
                .containsExactly(Verdict.CONFLICT, Verdict.DUPLICATE);
        assertThat(repeats.get(0).value()).asString(UTF_8).isEqualTo("captured 90");
    }

    @Test
    void accountsDoNotShareEventIds() {
        deliver("shop", "evt_1", "captured", START);
        deliver("other", "evt_1", "captured", START);

        assertThat(out(TOPICS.clean())).hasSize(2);
    }

    @Test
    void foreignRecordIsKeptAwayFromTheCleanTopic() {
        input(new TestRecord<>(null, "stray".getBytes(UTF_8), new RecordHeaders(), START));

        assertThat(out(TOPICS.clean())).isEmpty();
        assertThat(out(TOPICS.repeats()))
                .extracting(record -> Verdict.of(record.headers()))
                .containsExactly(Verdict.UNREADABLE);
    }

    @Test
    void expiredSightingsAreDeletedEvenWhenNothingArrives() {
        IntStream.range(0, 6_000).forEach(i -> deliver("shop", "old_" + i, "captured", START));
        deliver("shop", "recent", "captured", START.plus(Duration.ofDays(10)));

        driver.advanceWallClockTime(RETENTION.plusDays(1));
        driver.advanceWallClockTime(ExpiryPurge.TICK);

        assertThat(storedKeys()).containsExactly("shop/recent");
    }

    @Test
    void backlogOlderThanTheWindowIsStillDeduplicated() {
        driver.advanceWallClockTime(RETENTION.multipliedBy(2));
        for (int minute = 0; minute < 200; minute++) {
            deliver("shop", "evt_1", "captured", START.plusSeconds(minute));
            driver.advanceWallClockTime(Duration.ofSeconds(30));
        }

        assertThat(out(TOPICS.clean())).hasSize(1);
    }

    private List<String> storedKeys() {
        List<String> keys = new ArrayList<>();
        try (var entries = driver.getKeyValueStore(Topics.DEDUP_STORE).all()) {
            entries.forEachRemaining(entry -> keys.add(entry.key.toString()));
        }
        return keys;
    }

    private void deliver(String account, String id, String meaning, Instant at) {
        Envelope envelope = new Envelope(
                account, account, "stripe", id, "type", "pi_1", Mode.TEST, Fingerprint.of(1, meaning), null);
        input(new TestRecord<>(envelope.eventKey(), meaning.getBytes(UTF_8), envelope.toHeaders(), at));
    }

    private void input(TestRecord<byte[], byte[]> record) {
        driver.createInputTopic(TOPICS.raw(), new ByteArraySerializer(), new ByteArraySerializer())
                .pipeInput(record);
    }

    private List<TestRecord<byte[], byte[]>> out(String topic) {
        return driver.createOutputTopic(topic, new ByteArrayDeserializer(), new ByteArrayDeserializer())
                .readRecordsToList();
    }
}

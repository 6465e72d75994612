package dev.semel.consumer;

import static dev.semel.testing.Waiting.soon;
import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.ledger.position.Position;
import dev.semel.repair.PositionReset;
import dev.semel.testing.StripeEvents;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The ledger halts, and says why, where going on would skip records. */
@Tag("slow")
class PositionTest {
    @AutoClose
    private static final RunningConsumer semel = new RunningConsumer(1);

    @BeforeAll
    static void start() {
        semel.book(StripeEvents.paid("evt_1", "pi_1", 100), StripeEvents.paid("evt_2", "pi_2", 200));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "topic_id = 'another' | deleted and made again",
                "next_offset = next_offset + 100 | read more than Kafka holds",
                "last_identity = 'another' | holds other records",
                "next_offset = -5, last_offset = NULL | retention removed offsets"
            })
    void positionThatDoesNotFitTheLogHaltsTheLedger(String damage, String explanation) {
        semel.drain();
        Position sound = clean();
        semel.ledger.sql(sql -> sql.update("UPDATE positions SET " + damage + " WHERE topic = ?", sound.topic()));

        soon().untilAsserted(() -> assertThat(semel.health().toString()).contains("HALTED", explanation));
        assertThat(semel.health().isUp()).isFalse();

        assertThat(new PositionReset(semel.topics.cluster())
                        .ledger(semel.ledger.books().database(), false))
                .map(PositionReset.Step::partition)
                .containsExactly(sound.topic() + "-0");
        soon().until(() -> semel.health().isUp());
        semel.drain();
        assertThat(clean()).isEqualTo(sound);
    }

    @Test
    void readingEverythingAgainBooksNothingTwice() {
        semel.ledger.sql(sql -> sql.update("UPDATE positions SET next_offset = 0, last_offset = NULL"));

        semel.drain();

        assertThat(semel.ledger.history("pi_2").at("/events/0/duplicates").asInt())
                .as("the provider delivered it once")
                .isZero();
        assertThat(semel.ledger.balances())
                .map(row -> row.path("captured").asText())
                .containsExactly("300");
    }

    @Test
    void consumerThatWasOvertakenCannotMoveThePosition() {
        Position now = clean();
        Position stale = new Position(now.topic(), now.partition(), now.topicId(), now.nextOffset() - 1, null, null);

        assertThat(semel.ledger.<Boolean>sql(sql -> stale.moveTo(sql, now))).isFalse();
    }

    private static Position clean() {
        return semel.ledger.sql(Position::all).get(0);
    }
}

package dev.semel.system;

import static dev.semel.system.rig.Deployment.soon;
import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.ledger.position.Position;
import dev.semel.system.rig.Deployment;
import dev.semel.testing.StripeEvents;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The ledger halts, and says why, where going on would skip records. */
class PositionTest {
    private static Deployment semel;

    @BeforeAll
    static void start() {
        semel = Deployment.onSharedServers();
        semel.section("/topics").put("partitions", 1);
        semel.start().book(StripeEvents.paid("evt_1", "pi_1", 100), StripeEvents.paid("evt_2", "pi_2", 200));
    }

    @AfterAll
    static void stop() {
        semel.close();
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
        semel.sql(sql -> sql.update("UPDATE positions SET " + damage + " WHERE topic = ?", sound.topic()));

        soon().untilAsserted(() -> assertThat(semel.stage("ledger").toString()).contains("HALTED", explanation));
        assertThat(semel.isReady()).isFalse();

        assertThat(semel.admin("/positions/reset", "").json().path("data").findValuesAsText("partition"))
                .containsExactly(sound.topic() + "-0");
        soon().until(semel::isReady);
        semel.drain();
        assertThat(clean()).isEqualTo(sound);
    }

    @Test
    void readingEverythingAgainBooksNothingTwice() {
        semel.sql(sql -> sql.update("UPDATE positions SET next_offset = 0, last_offset = NULL"));

        semel.drain();

        assertThat(semel.history("pi_2").at("/events/0/duplicates").asInt())
                .as("the provider delivered it once")
                .isZero();
        assertThat(semel.get("/v1/balances").findValuesAsText("captured")).containsExactly("300");
    }

    @Test
    void consumerThatWasOvertakenCannotMoveThePosition() {
        Position now = clean();
        Position stale = new Position(now.topic(), now.partition(), now.topicId(), now.nextOffset() - 1, null, null);

        assertThat(semel.<Boolean>sql(sql -> stale.moveTo(sql, now))).isFalse();
    }

    private static Position clean() {
        return semel.sql(Position::all).get(0);
    }
}

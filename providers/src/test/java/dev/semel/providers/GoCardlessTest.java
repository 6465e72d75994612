package dev.semel.providers;

import static dev.semel.providers.Endpoint.NOW;
import static dev.semel.providers.Fixtures.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.common.Json;
import dev.semel.common.OutageException;
import dev.semel.config.ConfigFile;
import dev.semel.core.Reading;
import dev.semel.providers.source.Sources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GoCardlessTest {
    private final GoCardlessMock api = new GoCardlessMock();
    private final Endpoint gocardless = Endpoint.of(Fixtures.settings("gocardless", "key") + ", " + api.settings());

    @AfterEach
    void stop() {
        api.close();
    }

    @Test
    void wholeLife() {
        assertThat(life(
                        "charged_back",
                        "created",
                        "submitted",
                        "failed",
                        "resubmission_requested",
                        "confirmed",
                        "paid_out",
                        "RF1 created",
                        "RF1 paid",
                        "RF1 refund_settled",
                        "RF2 created",
                        "RF2 paid",
                        "RF2 failed",
                        "charged_back",
                        "chargeback_settled"))
                .isEqualTo("PARTIALLY_REFUNDED 5000 1500 5000");
    }

    @ParameterizedTest
    @CsvSource({
        "failed, submitted failed, FAILED 0 0 0",
        "cancelled, created cancelled, CANCELED 0 0 0",
        "failed, confirmed paid_out failed late_failure_settled, FAILED 0 0 0",
        "submitted, confirmed failed paid_out submitted, PROCESSING 0 0 0",
        "failed, confirmed failed submitted failed, FAILED 0 0 0",
        "failed, paid_out failed, FAILED 0 0 0",
        "confirmed, confirmed paid_out failed submitted confirmed late_failure_settled, SUCCEEDED 5000 0 0",
        "paid_out, confirmed paid_out failed resubmission_requested confirmed paid_out, SUCCEEDED 5000 0 0",
        "paid_out, confirmed charged_back chargeback_cancelled, SUCCEEDED 5000 0 0"
    })
    void paymentCanFailAfterItIsConfirmedAndBeCollectedAgain(String statusNow, String actions, String books) {
        assertThat(life(statusNow, actions.split(" ", -1))).isEqualTo(books);
    }

    /** Days count from 0. Whichever one event of the collection arrives, the provider's list tells the rest. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4})
    void aLateFailureIsDatedWhenItHappenedHoweverLateTheLookUp(int delivered) {
        life("failed", "submitted", "confirmed", "paid_out", "failed", "late_failure_settled");
        Books books = gocardless.book(api.history.get(delivered));

        assertThat(books.summary()).isEqualTo("FAILED 0 0 0");
        assertThat(books.byDay()).isEqualTo("1: CAPTURE 5000, 3: CAPTURE -5000");
    }

    @Test
    void aFailureThatOnlyTheStatusShowsStillCounts() {
        assertThat(life("failed", "confirmed")).isEqualTo("FAILED 0 0 0");
    }

    @Test
    void fullBatchIsSplitAndEachEventIsKnownInAnyBatch() {
        ObjectNode batch = json("{'meta': {'webhook_id': 'WB1'}}");
        IntStream.range(0, 250).forEach(i -> batch.withArray("/events").add(event("confirmed", i)));
        batch.withObject("/events/9").remove("id");

        List<Event> events = gocardless.events(gocardless.sign(batch));

        assertThat(events).extracting(Event::id).hasSize(250).doesNotHaveDuplicates();
        assertThat(events).filteredOn(event -> event.unreadable() != null).containsExactly(events.get(9));
        assertThat(Json.read(events.get(7).payload(), JsonNode.class)).isEqualTo(event("confirmed", 7));
        assertThat(gocardless.identify(event("confirmed", 7)))
                .extracting(Event::id, Event::fingerprint)
                .containsExactly("EV7", events.get(7).fingerprint());
    }

    @Test
    void readingCallsNobodyAndWithoutAKeyBooksNothing() {
        Endpoint keyless = Fixtures.of("gocardless");

        assertThat(gocardless.read(event("confirmed", 1))).containsExactly(new Reading.Incomplete());
        assertThat(api.calls).isEmpty();
        assertThat(keyless.read(event("confirmed", 1))).singleElement().isInstanceOf(Reading.Ignored.class);
        assertThat(keyless.source().adapter().events()).isEmpty();
    }

    @Test
    void ledgerReadsTheSameWithoutTheKeyInItsEnvironment(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(
                folder.resolve("semel.yaml"),
                "sources: {main: {merchant: shop, %s, %s}}"
                        .formatted(
                                Fixtures.settings("gocardless", "key"),
                                api.settings().replace(GoCardlessMock.KEY, "'${UNSET}'")));
        Endpoint ledger =
                new Endpoint(ConfigFile.read(file, Map.of(), keys -> false, root -> Sources.read(root, Set.of("shop")))
                        .named("main")
                        .orElseThrow());

        assertThat(ledger.read(event("confirmed", 1))).containsExactly(new Reading.Incomplete());
        assertThatThrownBy(() -> ledger.book(event("confirmed", 1)))
                .isInstanceOf(OutageException.class)
                .hasMessageContaining("not set");
        assertThat(api.calls).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {200, 401, 429, 500, 302})
    void unusableAnswerMeansTryAgain(int status) {
        api.failure = status;

        assertThatThrownBy(() -> gocardless.book(event("confirmed", 1)))
                .isInstanceOf(OutageException.class)
                .hasMessageNotContaining(GoCardlessMock.KEY);
    }

    @Test
    void unknownPaymentIsACase() {
        api.failure = 404;

        assertThatThrownBy(() -> gocardless.book(event("confirmed", 1)))
                .isInstanceOf(UnreadableException.class)
                .hasMessageContaining("no such entry");
    }

    @Test
    void idStaysOneSegmentOfThePath() {
        ObjectNode event = event("cancelled", 1);
        event.withObject("/links").put("payment", "../x?y");
        gocardless.book(event);

        assertThat(api.calls).containsExactly("/payments/..%2Fx%3Fy");
    }

    @Test
    void keyOfTheOtherModeIsRefused() {
        assertThatThrownBy(() -> Endpoint.of(Fixtures.settings("gocardless", "key") + ", "
                        + api.settings().replace("sandbox_", "live_")))
                .hasMessageContaining("api.key is not a key for test mode");
    }

    private String life(String statusNow, String... actions) {
        api.status = statusNow;
        IntStream.range(0, actions.length).forEach(i -> api.history.add(event(actions[i], i)));
        return Fixtures.inAnyOrder(gocardless, api.history.toArray(JsonNode[]::new));
    }

    /** A refund's action follows its ID. */
    private static ObjectNode event(String action, int day) {
        String[] words = action.split(" ", -1);
        String kind = words.length == 1 ? "payment" : "refund";
        return json(
                "{'id': 'EV%d', 'created_at': '%s', 'resource_type': '%ss', 'action': '%s', 'links': {'%s': '%s'}}",
                day,
                NOW.plus(Duration.ofDays(day)),
                kind,
                words[words.length - 1],
                kind,
                words.length == 1 ? "PM1" : words[0]);
    }
}

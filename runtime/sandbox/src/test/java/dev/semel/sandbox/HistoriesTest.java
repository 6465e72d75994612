package dev.semel.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("slow")
class HistoriesTest {
    private static final Instant START = Instant.parse("2026-03-01T10:00:00Z");

    @ParameterizedTest
    @EnumSource
    void theSeedDecidesEverythingAndSeedsShareNoIds(Gateway gateway) {
        assertThat(sample(1, gateway, 50)).isEqualTo(sample(1, gateway, 50));

        List<History> both = Stream.concat(sample(1, gateway, 200).stream(), sample(2, gateway, 200).stream())
                .toList();
        assertThat(both).extracting(history -> history.paid().providerId()).doesNotHaveDuplicates();
        assertThat(both).extracting(history -> history.paid().orderId()).doesNotHaveDuplicates();
        assertThat(both)
                .flatExtracting(History::webhooks)
                .extracting(Webhook::eventId)
                .doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @CsvSource({"STRIPE, 30", "ADYEN_MANUAL, 25", "ADYEN_AUTOMATIC, 17"})
    void everyStoryAppearsAndNoneGivesBackMoreThanItTook(Gateway gateway, int stories) {
        List<History> histories = sample(3, gateway, 600);

        assertThat(histories.stream().map(History::story).distinct()).hasSize(stories);
        assertThat(histories)
                .allSatisfy(history -> assertThat(
                                history.paid().refunded() + history.paid().chargedBack())
                        .isBetween(0L, history.paid().captured()));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            STRIPE          | declined                               | FAILED             | false
            STRIPE          | declined, then waiting for the shopper | PROCESSING         | false
            STRIPE          | canceled hold shown as a refund        | CANCELED           | false
            STRIPE          | refund still pending                   | SUCCEEDED          | false
            STRIPE          | refund done, then failed               | SUCCEEDED          | false
            STRIPE          | dispute won                            | SUCCEEDED          | false
            STRIPE          | inquiry closed                         | SUCCEEDED          | false
            STRIPE          | partly refunded, the rest disputed     | PARTIALLY_REFUNDED | true
            ADYEN_MANUAL    | capture failed                         | AUTHORIZED         | false
            ADYEN_MANUAL    | authorisation expired                  | CANCELED           | false
            ADYEN_AUTOMATIC | refunded                               | REFUNDED           | false
            ADYEN_AUTOMATIC | second chargeback                      | SUCCEEDED          | true
            """)
    void storiesEndAsTheirNamesSay(Gateway gateway, String story, String state, boolean chargedBack) {
        assertThat(sample(4, gateway, 200))
                .filteredOn(history -> history.story().equals(story))
                .extracting(
                        history -> history.paid().state(),
                        history -> history.paid().chargedBack() > 0)
                .containsOnly(tuple(state, chargedBack));
    }

    @ParameterizedTest
    @CsvSource({
        "STRIPE, ISK, 0.01",
        "STRIPE, MGA, 100",
        "STRIPE, CLP, 1",
        "STRIPE, KWD, 1",
        "ADYEN_AUTOMATIC, CLP, 0.01",
        "ADYEN_AUTOMATIC, IDR, 100",
        "ADYEN_AUTOMATIC, JPY, 1"
    })
    void theTruthIsInIsoUnitsWhateverTheWebhooksUse(Gateway gateway, String currency, double isoPerProviderUnit) {
        History history = sample(5, gateway, 600).stream()
                .filter(each ->
                        each.paid().currency().equals(currency) && each.story().matches("paid.*|dispute.*|refund.*"))
                .findFirst()
                .orElseThrow();

        long sent = SandboxJson.parse(history.webhooks().get(0).body())
                .at(
                        gateway == Gateway.STRIPE
                                ? "/data/object/amount"
                                : "/notificationItems/0/NotificationRequestItem/amount/value")
                .asLong();
        assertThat(history.paid().captured()).isPositive().isEqualTo(Math.round((double) sent * isoPerProviderUnit));
    }

    @Test
    void aPlainStripePaymentIsThreeEventsOfRealisticSize() {
        History history = new Histories(6, START).nextPlain(Gateway.STRIPE);

        assertThat(history.webhooks())
                .extracting(webhook ->
                        SandboxJson.parse(webhook.body()).path("type").asText())
                .containsExactly("payment_intent.created", "charge.succeeded", "payment_intent.succeeded");
        assertThat(history.webhooks()).allSatisfy(webhook -> {
            assertThat(webhook.body()).hasSizeBetween(2000, 4000);
            assertThat(SandboxJson.parse(webhook.body())
                            .at("/data/object/metadata/order_id")
                            .asText())
                    .isEqualTo(history.paid().orderId());
        });
    }

    private static List<History> sample(long seed, Gateway gateway, int count) {
        Histories histories = new Histories(seed, START);
        return Stream.generate(() -> histories.next(gateway)).limit(count).toList();
    }
}

package dev.semel.topics;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.semel.common.OperatorException;
import dev.semel.config.Mode;
import dev.semel.core.Fingerprint;
import java.util.List;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EnvelopeTest {
    private static final String PLACE = "semel.events.clean-2@17";

    private final Envelope full = new Envelope(
            "main",
            "shop-stripe",
            "stripe",
            "evt_é",
            "charge.succeeded",
            "pi_1",
            Mode.LIVE,
            Fingerprint.of(1, "a"),
            null);
    private final Envelope bare = new Envelope(
            "main",
            "shop-stripe",
            "stripe",
            "unreadable_1",
            "unreadable",
            null,
            null,
            Fingerprint.of(1, "b"),
            "the body is not JSON");

    @Test
    void survivesItsHeaders() {
        assertThat(Envelope.of(full.toHeaders(), PLACE)).isEqualTo(full);
        assertThat(Envelope.of(bare.toHeaders(), PLACE)).isEqualTo(bare);
    }

    @ParameterizedTest
    @CsvSource({
        "ce_specversion, 1.0",
        "ce_id, evt_é",
        "ce_source, main",
        "ce_type, charge.succeeded",
        "ce_subject, pi_1",
        "content-type, application/json"
    })
    void headersAreCloudEventsAttributes(String name, String value) {
        assertThat(full.toHeaders().lastHeader(name).value()).asString(UTF_8).isEqualTo(value);
    }

    @Test
    void keysHoldTheAccountAndTheEventOrPayment() {
        assertThat(full.eventKey()).asString(UTF_8).isEqualTo("main/evt_é");
        assertThat(full.paymentKey()).asString(UTF_8).isEqualTo("main/pi_1");
        assertThat(bare.paymentKey()).isEqualTo(bare.eventKey());
    }

    @Test
    void foreignRecordIsUnreadableAndNamedByItsPlace() {
        for (Headers headers : List.of(
                new RecordHeaders(),
                full.toHeaders().remove("ce_id"),
                full.toHeaders().add("ce_fingerprint", "?".getBytes(UTF_8)))) {
            Envelope envelope = Envelope.of(headers, PLACE);

            assertThat(envelope.eventId()).isEqualTo(PLACE);
            assertThat(envelope.unreadable()).contains("something else wrote to the topic");
        }
    }

    @Test
    void newerFormatStopsTheReader() {
        Headers headers = full.toHeaders().add("ce_semelformat", "2".getBytes(UTF_8));

        assertThatThrownBy(() -> Envelope.of(headers, PLACE))
                .isInstanceOf(OperatorException.class)
                .hasMessageContainingAll(PLACE, "Upgrade");
    }
}

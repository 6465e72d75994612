package dev.semel.ingest;

import static dev.semel.testing.StripeEvents.paid;
import static dev.semel.testing.StripeEvents.with;
import static dev.semel.testing.Waiting.soon;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.semel.sandbox.Gateway;
import dev.semel.sandbox.Histories;
import dev.semel.sandbox.SignedRequest;
import dev.semel.sandbox.Signer;
import dev.semel.sandbox.Webhook;
import dev.semel.testing.Http;
import dev.semel.testing.Installation;
import dev.semel.topics.Envelope;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a provider is answered, and what reaches the raw topic. */
class IngestServiceTest {
    @AutoClose
    private static final RunningIngest semel = RunningIngest.withKafka();

    @Test
    void acknowledgedEventIsInTheRawTopicByteForByteAsOftenAsItCame() {
        String body = with(paid("evt_kept", "pi_kept", 100), "description", "é").toPrettyString();

        assertThat(semel.deliver("stripe", Gateway.STRIPE, body).status()).isEqualTo(200);
        assertThat(semel.deliver("stripe", Gateway.STRIPE, body).status()).isEqualTo(200);

        assertThat(semel.rawRecords())
                .filteredOn(record -> Envelope.of(record).eventId().equals("evt_kept"))
                .extracting(record -> new String(record.key(), UTF_8), record -> new String(record.value(), UTF_8))
                .containsExactly(tuple("stripe/evt_kept", body), tuple("stripe/evt_kept", body));
    }

    @Test
    void aRedactingSourceStoresNoPersonalData() {
        String body = with(paid("evt_private", "pi_private", 100), "receipt_email", "ada@example.com")
                .toString();

        assertThat(semel.deliver("private", Gateway.STRIPE, body).status()).isEqualTo(200);

        assertThat(semel.rawRecords())
                .filteredOn(record -> Envelope.of(record).eventId().equals("evt_private"))
                .extracting(record -> new String(record.value(), UTF_8))
                .containsExactly(body.replace("\"ada@example.com\"", "null"));
    }

    @Test
    void authenticBodyThatIsNoEventIsKeptAndMarkedUnreadable() {
        assertThat(semel.deliver("stripe", Gateway.STRIPE, "not JSON").status()).isEqualTo(200);

        assertThat(semel.rawRecords())
                .filteredOn(record -> Envelope.of(record).unreadable() != null)
                .extracting(record -> new String(record.value(), UTF_8))
                .containsExactly("not JSON");
    }

    @Test
    void eventThatKafkaHasNotTakenIsNeverAcknowledged() {
        try (RunningIngest cutOff = RunningIngest.withoutKafka()) {
            Http.Answer answer = cutOff.deliver(
                    "stripe", Gateway.STRIPE, paid("evt_1", "pi_1", 100).toString());

            assertThat(answer.status()).isEqualTo(503);
            assertThat(answer.header("Retry-After")).isEqualTo("5");
        }
    }

    @Test
    void forgedRequestIsRefusedCountedAndNotStored() {
        SignedRequest forged = Signer.sign(
                Gateway.STRIPE,
                "another secret",
                new Webhook("", paid("evt_forged", "pi_forged", 1).toString()),
                Instant.now());

        Http.Answer answer = Http.post(semel.webhookPort(), "/webhooks/rival-stripe", forged.headers(), forged.body());

        assertThat(answer.status()).isEqualTo(401);
        assertThat(answer.header("Content-Type")).isEqualTo("application/problem+json");
        assertThat(semel.refusals("rival-stripe", "no_secret_matches")).isEqualTo(1);
        assertThat(semel.rawRecords())
                .extracting(record -> Envelope.of(record).eventId())
                .doesNotContain("evt_forged");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "application/x-www-form-urlencoded",
                "multipart/form-data; boundary=x",
                "text/plain; charset=iso-8859-1",
                "nonsense"
            })
    void contentTypeDoesNotMatter(String type) {
        SignedRequest signed = Signer.sign(
                Gateway.STRIPE,
                Installation.SECRET,
                new Webhook(
                        "",
                        with(paid("evt_typed", "pi_typed", 1), "description", "é")
                                .toString()),
                Instant.now());
        Map<String, String> headers = new HashMap<>(signed.headers());
        headers.put("Content-Type", type);
        headers.put("Accept", "application/xml");

        assertThat(Http.post(semel.webhookPort(), "/webhooks/stripe", headers, signed.body())
                        .status())
                .isEqualTo(200);
    }

    @Test
    void adyenIsAnsweredInItsOwnWords() {
        Webhook webhook = new Histories(77, Instant.now())
                .nextPlain(Gateway.ADYEN_AUTOMATIC)
                .webhooks()
                .get(0);

        assertThat(semel.deliver(Gateway.ADYEN_AUTOMATIC, webhook).body()).isEqualTo("[accepted]");
    }

    @Test
    @Tag("slow")
    void trickledBodyIsCutOff() throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), semel.webhookPort())) {
            socket.getOutputStream()
                    .write("POST /webhooks/stripe HTTP/1.1\r\nHost: x\r\nContent-Length: 100000\r\n\r\n"
                            .getBytes(UTF_8));

            soon().untilAsserted(() -> assertThatThrownBy(
                            () -> socket.getOutputStream().write('x'))
                    .isInstanceOf(IOException.class));
        }
    }
}

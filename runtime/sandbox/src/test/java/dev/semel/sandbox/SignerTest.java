package dev.semel.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import com.stripe.model.Event;
import java.time.Instant;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class SignerTest {
    @Test
    void stripesOwnLibraryAcceptsAndReadsEveryEvent() throws Exception {
        Histories histories = new Histories(1, Instant.parse("2026-03-01T10:00:00Z"));
        for (int i = 0; i < 100; i++) {
            for (Webhook webhook : histories.next(Gateway.STRIPE).webhooks()) {
                SignedRequest request = Signer.sign(Gateway.STRIPE, "whsec_test", webhook, Instant.now());

                Event event = com.stripe.net.Webhook.constructEvent(
                        request.body(), request.headers().get("Stripe-Signature"), "whsec_test");

                assertThat(event.getId()).isEqualTo(webhook.eventId());
                assertThat(event.getDataObjectDeserializer()
                                .deserializeUnsafe()
                                .getClass()
                                .getSimpleName())
                        .isIn("PaymentIntent", "Charge", "Refund", "Dispute");
            }
        }
    }

    @Test
    void adyensSignatureMatchesOneComputedWithOpenssl() {
        Webhook webhook = new Webhook("id", """
                {"notificationItems": [{"NotificationRequestItem": {
                  "pspReference": "PSP1", "merchantAccountCode": "Shop", "merchantReference": "order:é\\/1",
                  "amount": {"value": 1130, "currency": "EUR"}, "eventCode": "AUTHORISATION", "success": "true"}}]}""");

        SignedRequest request = Signer.sign(Gateway.ADYEN_MANUAL, "00FF10A5", webhook, Instant.EPOCH);

        assertThat(SandboxJson.parse(request.body()).findPath("hmacSignature").asText())
                .isEqualTo("fNAQWWZqIl3rTzGS8un2zoYdvkZQ3ZcURnrbqPGmeG0=");
    }
}

package dev.semel.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Signs webhooks as their provider would. */
public final class Signer {
    private static final List<String> ADYEN_SIGNED_FIELDS = List.of(
            "/pspReference",
            "/originalReference",
            "/merchantAccountCode",
            "/merchantReference",
            "/amount/value",
            "/amount/currency",
            "/eventCode",
            "/success");
    private static final String JSON = "application/json; charset=utf-8";

    private Signer() {}

    /** Stripe's secret is any text. Adyen's is hexadecimal, and its signature goes into the body. */
    public static SignedRequest sign(Gateway gateway, String secret, Webhook webhook, Instant now) {
        return switch (gateway) {
            case STRIPE -> stripe(secret, webhook.body(), now.getEpochSecond());
            case ADYEN_MANUAL, ADYEN_AUTOMATIC -> adyen(secret, webhook.body());
        };
    }

    private static SignedRequest stripe(String secret, String body, long time) {
        String signature = HexFormat.of().formatHex(hmac(secret.getBytes(UTF_8), time + "." + body));
        return new SignedRequest(
                Map.of("Content-Type", JSON, "Stripe-Signature", "t=" + time + ",v1=" + signature), body);
    }

    private static SignedRequest adyen(String secret, String body) {
        byte[] key = HexFormat.of().parseHex(secret);
        ObjectNode envelope = SandboxJson.parse(body);
        for (JsonNode wrapper : envelope.path("notificationItems")) {
            JsonNode item = wrapper.path("NotificationRequestItem");
            String signed = ADYEN_SIGNED_FIELDS.stream()
                    .map(field -> item.at(field).asText(""))
                    .collect(Collectors.joining(":"));
            item.withObjectProperty("additionalData")
                    .put("hmacSignature", Base64.getEncoder().encodeToString(hmac(key, signed)));
        }
        return new SignedRequest(Map.of("Content-Type", JSON), envelope.toString());
    }

    private static byte[] hmac(byte[] key, String text) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(key, "HmacSHA256"));
            return mac.doFinal(text.getBytes(UTF_8));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This JVM cannot compute HMAC-SHA256", e);
        }
    }
}

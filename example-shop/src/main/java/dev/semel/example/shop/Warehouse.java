package dev.semel.example.shop;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.Headers;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.Base64;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Takes Semel's signed webhook, and ships each paid order once, however often a change comes. */
record Warehouse(String secret, OrderFile orders) {

    private static final ObjectMapper JSON = new ObjectMapper();
    private static final long TOLERANCE_SECONDS = 300;

    /** Answers with the HTTP status. Semel sends the change again unless that is 2xx. */
    int receive(Headers headers, byte[] body) throws IOException {
        if (!isSigned(headers, body)) {
            return 401;
        }
        JsonNode payment = JSON.readTree(body).path("payment");
        Order order = orders.find(payment.path("order_id").asText()).orElse(null);
        if (order != null && pays(payment, order)) {
            Order.Paid known = order.paid();
            Order.Paid paid = new Order.Paid(
                    payment.path("id").asText(),
                    payment.path("version").asLong(),
                    payment.path("refunded").asLong());
            if (known == null || (known.paymentId().equals(paid.paymentId()) && known.version() < paid.version())) {
                orders.save(order.with(paid), known == null && paid.refunded() == 0);
            }
        }
        return 204;
    }

    /** Semel gives back what is paid on a withdrawn checkout, so that ships nothing. */
    private static boolean pays(JsonNode payment, Order order) {
        return payment.path("captured").asLong() >= order.total()
                && payment.path("currency").asText().equals(Order.CURRENCY)
                && !payment.path("withdrawn").asBoolean();
    }

    /** Standard Webhooks has a library for this in most languages. */
    private boolean isSigned(Headers headers, byte[] body) {
        String time = String.valueOf(headers.getFirst("webhook-timestamp"));
        if (!time.matches("\\d{1,12}")
                || Math.abs(Instant.now().getEpochSecond() - Long.parseLong(time)) > TOLERANCE_SECONDS) {
            return false;
        }
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(Base64.getDecoder().decode(secret.replace("whsec_", "")), "HmacSHA256"));
            mac.update((headers.getFirst("webhook-id") + "." + time + ".").getBytes(UTF_8));
            byte[] expected = ("v1," + Base64.getEncoder().encodeToString(mac.doFinal(body))).getBytes(UTF_8);
            return Stream.of(String.valueOf(headers.getFirst("webhook-signature"))
                            .split(" ", -1))
                    .anyMatch(given -> MessageDigest.isEqual(expected, given.getBytes(UTF_8)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}

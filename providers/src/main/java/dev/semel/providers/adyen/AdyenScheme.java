package dev.semel.providers.adyen;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.common.Json;
import dev.semel.config.Secret;
import dev.semel.providers.Refusal;
import dev.semel.providers.Request;
import dev.semel.providers.UnreadableException;
import dev.semel.providers.signature.Claim;
import dev.semel.providers.signature.Encoding;
import dev.semel.providers.signature.HmacKey;
import dev.semel.providers.signature.Key;
import dev.semel.providers.signature.Scheme;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** An HMAC in each item, over eight of its fields. */
final class AdyenScheme implements Scheme {
    @Override
    public Key key(Secret secret) {
        return new HmacKey(
                HmacKey.Algorithm.SHA256,
                Encoding.HEX
                        .decode(secret.reveal())
                        .orElseThrow(() ->
                                new IllegalArgumentException("must be the webhook's HMAC key, which is hexadecimal")));
    }

    /** One bad item refuses the whole request. */
    @Override
    public Claim claimOf(Request request) {
        List<Item> items;
        try {
            items = Notification.parse(request.body());
        } catch (UnreadableException e) {
            return new Claim.Unverifiable(Refusal.MALFORMED_BODY, requireNonNull(e.getMessage()));
        }
        List<Claim.Text> texts = new ArrayList<>();
        for (Item item : items) {
            if (item.text(Item.SIGNATURE).isEmpty()) {
                return new Claim.Unverifiable(Refusal.MISSING_SIGNATURE, "an item lacks " + Item.SIGNATURE);
            }
            if (isAmbiguous(item)) {
                return new Claim.Unverifiable(
                        Refusal.AMBIGUOUS_SIGNED_TEXT, "a signed field other than merchantReference holds a colon");
            }
            Optional<byte[]> signature = Encoding.BASE64.decode(item.text(Item.SIGNATURE));
            if (signature.isEmpty()) {
                return new Claim.Unverifiable(Refusal.MALFORMED_SIGNATURE, Item.SIGNATURE + " is not Base64");
            }
            texts.add(new Claim.Text(signedText(item), List.of(signature.get())));
        }
        return new Claim.Signed(texts, null);
    }

    @Override
    public Request sign(Key key, String eventId, byte[] body, Instant now) {
        List<Item> items = Notification.parse(body);
        JsonNode notification = Json.read(body, JsonNode.class);
        for (int i = 0; i < items.size(); i++) {
            if (!(notification.path("notificationItems").path(i).path("NotificationRequestItem")
                    instanceof ObjectNode item)) {
                throw new UnreadableException("an item lacks NotificationRequestItem");
            }
            ObjectNode data =
                    item.path("additionalData") instanceof ObjectNode given ? given : item.putObject("additionalData");
            data.put("hmacSignature", Encoding.BASE64.encode(key.sign(signedText(items.get(i)))));
        }
        return new Request(Map.of(), Json.bytes(notification));
    }

    /** Nothing is escaped, so with a colon in a second field one signature would fit two different items. */
    private static boolean isAmbiguous(Item item) {
        return Item.SIGNED.stream()
                .anyMatch(field -> !field.equals(Item.MERCHANT_REFERENCE)
                        && item.text(field).contains(":"));
    }

    private static List<byte[]> signedText(Item item) {
        return List.of(Item.SIGNED.stream()
                .map(item::text)
                .collect(Collectors.joining(":"))
                .getBytes(UTF_8));
    }
}

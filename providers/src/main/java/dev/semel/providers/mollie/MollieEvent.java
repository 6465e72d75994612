package dev.semel.providers.mollie;

import dev.semel.core.Fingerprint;
import dev.semel.providers.support.Fields;
import dev.semel.providers.support.Identity;
import dev.semel.providers.support.Texts;
import java.time.Instant;
import java.util.Optional;

/**
 * A signed event. It comes with its entity, with only that entity's ID, or as the bare entity.
 *
 * @param entity empty where the event does not carry it
 */
record MollieEvent(String id, String type, String entityId, Fields entity, Optional<Instant> createdAt) {
    private static final int FINGERPRINT_VERSION = 1;

    static MollieEvent of(Fields body) {
        String resource = body.text("resource");
        if (resource.isEmpty() || resource.equals("event")) {
            Fields entity = body.at("_embedded").at("entity");
            return new MollieEvent(
                    body.id("id"),
                    body.id("type"),
                    entity.has("id") ? entity.text("id") : body.text("entityId"),
                    entity,
                    body.time("createdAt"));
        }
        // A bare entity has no event ID, and comes again with each change.
        String status = resource.equals("chargeback")
                ? (body.has("reversedAt") ? "reversed" : "received")
                : body.optionalId("status").orElse("changed");
        return new MollieEvent(
                body.id("id") + ":" + body.digest(),
                body.id("resource") + "." + status,
                body.id("id"),
                body,
                Optional.empty());
    }

    /** What the event is about, such as {@code refund}. */
    String resource() {
        return type.replaceFirst("\\..*", "");
    }

    /** What became of it, such as {@code failed}. */
    String change() {
        return type.substring(type.indexOf('.') + 1);
    }

    boolean carriesEntity() {
        return entity.has("id");
    }

    Identity identity() {
        String payment =
                resource().equals("payment") ? (Texts.isId(entityId) ? entityId : null) : entity.soundId("paymentId");
        Fields amount = entity.at("amount");
        return new Identity(
                id,
                type,
                payment,
                MollieFacts.modeOf(entity),
                Fingerprint.of(FINGERPRINT_VERSION, type, entityId, amount.text("value"), amount.text("currency")));
    }
}

package dev.semel.providers.stripe;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import dev.semel.config.Mode;
import dev.semel.core.Fingerprint;
import dev.semel.providers.Event;
import dev.semel.providers.UnreadableException;
import dev.semel.providers.support.Fields;
import dev.semel.providers.support.Identity;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An event's ID, payment and meaning: all that deduplication needs. */
final class StripeIdentity {
    /** Every name that is asked for below. */
    private static final Set<String> READ = Stream.concat(
                    StripeMeaning.FIELDS.stream(),
                    Stream.of(
                            "type",
                            "livemode",
                            "data",
                            "related_object",
                            "payment",
                            "payment_intent",
                            "charge",
                            "client_secret",
                            "metadata",
                            StripeCalls.OPERATION_KEY))
            .collect(Collectors.toSet());

    /** A shorter text could be part of any other. */
    private static final Pattern SECRET = Pattern.compile("[\\w-]{10,}");

    private StripeIdentity() {}

    static Event of(byte[] body) {
        return Identity.of(body, READ, StripeIdentity::identity, event -> withoutClientSecret(body, event));
    }

    /**
     * Whoever has a client secret can confirm the payment, so one that Semel's API gave out is kept off the topics. It also
     * stands in a redirect's URL. Every other byte stays as it came.
     */
    private static byte[] withoutClientSecret(byte[] body, Fields event) {
        Fields intent = event.at("data").at("object");
        String secret = intent.text("client_secret");
        if (!intent.at("metadata").has(StripeCalls.OPERATION_KEY)
                || !SECRET.matcher(secret).matches()) {
            return body;
        }
        return new String(body, ISO_8859_1).replace(secret, "redacted").getBytes(ISO_8859_1);
    }

    private static Identity identity(Fields event) {
        Fields object = event.has("related_object")
                ? event.at("related_object")
                : event.at("data").at("object");
        String id = event.id("id");
        String type = event.id("type");
        String subject = subjectOf(object);
        Fingerprint fingerprint =
                new StripeMeaning(type, event.text("livemode"), requireNonNullElse(subject, ""), object).fingerprint();
        Mode mode = event.flag("livemode").map(Mode::of).orElse(null);
        return new Identity(id, type, subject, mode, fingerprint);
    }

    private static @Nullable String subjectOf(Fields object) {
        // A thin event's related object has a type where a snapshot has an object.
        String kind = object.has("object") ? object.text("object") : object.text("type");
        try {
            return object.optionalId("payment_intent")
                    .or(() -> object.at("payment").optionalId("payment_intent"))
                    .or(() ->
                            object.optionalId(kind.equals("payment_intent") || kind.equals("charge") ? "id" : "charge"))
                    .orElse(null);
        } catch (UnreadableException e) {
            // The event still has an identity. Reading it will name the flaw.
            return null;
        }
    }
}

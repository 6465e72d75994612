package dev.semel.providers.mollie;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.semel.common.Json;
import dev.semel.core.Fingerprint;
import dev.semel.providers.Event;
import dev.semel.providers.Request;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The unsigned form {@code id=tr_…}, which only says that something about a payment has changed. It is stored as
 * {@code {"id":"tr_…"}}, because those who read the topics expect JSON.
 */
record ClassicWebhook(String id) {
    static final String TYPE = "classic";

    private static final int LONGEST_BODY = 128;
    private static final String ID = "([a-z]{2,4}_[A-Za-z0-9]{1,64})";
    private static final Pattern FORM = Pattern.compile("id=" + ID + "\\s*");
    private static final Pattern STORED = Pattern.compile("\\s*\\{\\s*\"id\"\\s*:\\s*\"" + ID + "\"\\s*}\\s*");

    static Optional<ClassicWebhook> ofForm(byte[] body) {
        return matching(FORM, body);
    }

    static Optional<ClassicWebhook> ofStored(byte[] body) {
        return matching(STORED, body);
    }

    private static Optional<ClassicWebhook> matching(Pattern form, byte[] body) {
        return body.length > LONGEST_BODY
                ? Optional.empty()
                : Optional.of(form.matcher(new String(body, UTF_8)))
                        .filter(Matcher::matches)
                        .map(found -> new ClassicWebhook(found.group(1)));
    }

    boolean namesPayment() {
        return id.startsWith("tr_");
    }

    /** A payment and each of its refunds send the same bytes, so no delivery may pass as another's duplicate. */
    Event toEvent() {
        return new Event(
                id + ":" + UUID.randomUUID(),
                TYPE,
                namesPayment() ? id : null,
                null,
                Fingerprint.of(1, TYPE, id),
                null,
                Json.bytes(Map.of("id", id)));
    }

    Request toRequest() {
        return new Request(Map.of("Content-Type", "application/x-www-form-urlencoded"), ("id=" + id).getBytes(UTF_8));
    }
}

package dev.semel.providers;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.common.Json;
import dev.semel.config.ConfigFile;
import dev.semel.core.Reading;
import dev.semel.providers.source.Source;
import dev.semel.providers.source.Sources;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A configured source, and the steps that a webhook takes through it. */
record Endpoint(Source source) {
    static final Instant NOW = Instant.parse("2026-03-01T12:00:00Z");
    static final String STRIPE_SECRET = "whsec_first";
    static final String ADYEN_KEY = "00112233445566778899AABBCCDDEEFF";

    static Endpoint stripe() {
        return of("provider: stripe, mode: test, secrets: " + STRIPE_SECRET);
    }

    static Endpoint adyen(String capture) {
        return of("provider: adyen, mode: test, capture: %s, secrets: %s".formatted(capture, ADYEN_KEY));
    }

    static Endpoint of(String settings) {
        return new Endpoint(sources("main: {merchant: shop, " + settings + "}")
                .named("main")
                .orElseThrow());
    }

    static Sources sources(String... entries) {
        String yaml = "sources:\n  " + String.join("\n  ", entries);
        return ConfigFile.parse("semel.yaml", yaml, Map.of(), root -> Sources.read(root, Set.of("shop")));
    }

    static Consumer<Admission> refusedAs(Refusal reason) {
        return admission -> assertThat(admission)
                .isInstanceOfSatisfying(
                        Admission.Refused.class,
                        refused -> assertThat(refused.reason()).isEqualTo(reason));
    }

    Request sign(byte[] body) {
        return source.adapter().sign(body, NOW);
    }

    Request sign(JsonNode body) {
        return sign(Json.bytes(body));
    }

    Admission admit(Request request) {
        return source.admit(request, NOW);
    }

    Admission.Authentic authentic(Request request) {
        Admission admission = admit(request);
        assertThat(admission).isInstanceOf(Admission.Authentic.class);
        return (Admission.Authentic) admission;
    }

    List<Event> events(Request request) {
        return admit(request) instanceof Admission.Unsigned unsigned
                ? unsigned.events()
                : authentic(request).events();
    }

    Event identify(JsonNode body) {
        List<Event> events = events(sign(body));
        assertThat(events).hasSize(1);
        return events.get(0);
    }

    /** Every event that any provider's test reads must read the same once it is redacted. */
    List<Reading> read(Event event) {
        List<Reading> readings = source.read(source.envelope(event), event.payload(), NOW);
        if (event.unreadable() == null) {
            assertThat(source.read(source.envelope(event), redacted(event), NOW))
                    .as("after redaction")
                    .isEqualTo(readings);
        }
        return readings;
    }

    byte[] redacted(Event event) {
        return source.adapter().redaction().applyTo(event.payload());
    }

    /** With the look-up that a job would make. It gets the redacted event, which must be enough. */
    List<Reading> readInFull(Event event) {
        List<Reading> readings = read(event);
        return readings.contains(new Reading.Incomplete())
                ? source.adapter().events().orElseThrow().complete(redacted(event), NOW)
                : readings;
    }

    List<Reading> read(JsonNode body) {
        return read(identify(body));
    }

    Books book(JsonNode... bodies) {
        Books books = new Books(this);
        Stream.of(bodies).map(this::sign).forEach(books::deliver);
        return books;
    }
}

package dev.semel.system.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.semel.api.idempotency.IdempotencyKey;
import dev.semel.common.OperatorException;
import dev.semel.config.ConfigFile;
import dev.semel.providers.Admission;
import dev.semel.providers.Event;
import dev.semel.providers.Example;
import dev.semel.providers.Request;
import dev.semel.providers.UnreadableException;
import dev.semel.providers.source.Providers;
import dev.semel.providers.source.Source;
import dev.semel.providers.source.Sources;
import dev.semel.topics.Envelope;
import dev.semel.web.Problem;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.kafka.common.header.Headers;

/**
 * Jazzer's target: every parser that reads a stranger's bytes. An input's first byte picks the parser, its second the
 * provider, its third a header, and the rest is the text to parse.
 */
public final class Parsers {
    private enum Part {
        SIGNATURE_HEADER,
        UNSIGNED_BODY,
        SIGNED_BODY,
        RECORD_HEADER,
        KEY_HEADER
    }

    private static final List<Part> PARTS = List.of(Part.values());
    private static final Instant NOW = Instant.parse("2026-03-10T12:00:00Z");

    /** Valid as text, as hexadecimal and as Base64. */
    private static final String SECRET = "A1B2C3D4".repeat(8);

    private static final Map<String, String> OWN_SETTINGS = Map.of(
            "adyen", "capture: manual",
            "square", "url: 'https://shop.example/webhooks'",
            "hmac", """
                    signature: {header: X-Signature, prefix: 'v1=', text: '{timestamp}.{body}', timestamp: {prefix: 't='}},
                    amounts: minor, events: {paid: captured},
                    fields: {event-id: /id, payment-id: /data/id, amount: /data/amount, currency: /data/currency, time: /at}""");

    private static final List<Source> SOURCES =
            Providers.names().stream().map(Parsers::source).toList();
    private static final List<Request> AUTHENTIC = SOURCES.stream()
            .map(source -> source.adapter().sign(source.adapter().example(Example.PAYMENT, "fuzz", NOW), NOW))
            .toList();

    private Parsers() {}

    private static Source source(String provider) {
        String yaml = "{sources: {it: {merchant: shop, mode: test, provider: %s, secrets: %s, %s}}}"
                .formatted(provider, SECRET, OWN_SETTINGS.getOrDefault(provider, ""));
        return ConfigFile.parse(provider, yaml, Map.of(), root -> Sources.read(root, Set.of("shop")))
                .named("it")
                .orElseThrow();
    }

    public static void fuzzerTestOneInput(byte[] input) {
        if (input.length < 3) {
            return;
        }
        int provider = Math.floorMod(input[1], SOURCES.size());
        Source source = SOURCES.get(provider);
        Request authentic = AUTHENTIC.get(provider);
        byte[] text = Arrays.copyOfRange(input, 3, input.length);
        switch (PARTS.get(Math.floorMod(input[0], PARTS.size()))) {
            case SIGNATURE_HEADER ->
                noHeaderVouchesForAnotherBody(source, authentic, input[2], new String(text, ISO_8859_1));
            case UNSIGNED_BODY -> admitAndRead(source, new Request(authentic.headers(), text));
            case SIGNED_BODY -> signAndRead(source, text);
            case KEY_HEADER -> readKey(new String(text, ISO_8859_1));
            case RECORD_HEADER -> readRecord(source, authentic, input[2], text);
        }
    }

    private static void noHeaderVouchesForAnotherBody(Source source, Request authentic, byte which, String value) {
        Map<String, String> headers = new TreeMap<>(authentic.headers());
        List<String> names = Stream.concat(headers.keySet().stream(), Stream.of("Authorization"))
                .toList();
        headers.put(names.get(Math.floorMod(which, names.size())), value);
        admitAndRead(source, new Request(headers, authentic.body()));
        require(
                source.adapter().admit(new Request(headers, "{\"id\":\"forged\"}".getBytes(UTF_8)), NOW)
                        instanceof Admission.Refused,
                "a forged body was admitted");
    }

    private static void signAndRead(Source source, byte[] body) {
        Request signed;
        try {
            signed = source.adapter().sign(body, NOW);
        } catch (UnreadableException cannotBeSigned) {
            return;
        }
        admitAndRead(source, signed);
    }

    /** Nothing here may throw: an authentic event that makes no sense is stored and becomes a case. */
    private static void admitAndRead(Source source, Request request) {
        if (source.adapter().admit(request, NOW) instanceof Admission.Authentic authentic) {
            require(!authentic.events().isEmpty(), "an authentic request left nothing to store");
            for (Event event : authentic.events()) {
                Envelope envelope = source.envelope(event);
                require(
                        Envelope.of(envelope.toHeaders(), "place").eventId().equals(event.id()),
                        "an event's ID did not survive its record's headers");
                if (event.unreadable() == null) {
                    source.read(envelope, event.payload(), NOW);
                }
            }
        }
    }

    private static void readRecord(Source source, Request authentic, byte which, byte[] value) {
        Headers headers =
                source.envelope(source.adapter().identify(authentic).get(0)).toHeaders();
        String name = headers.toArray()[Math.floorMod(which, headers.toArray().length)].key();
        try {
            require(
                    Envelope.of(headers.add(name, value), "place").eventId().indexOf('\0') < 0,
                    "PostgreSQL could not hold this ID");
        } catch (OperatorException newerFormat) {
            require(name.equals("ce_semelformat"), "only a newer format may halt the pipeline");
        }
    }

    private static void readKey(String header) {
        String key;
        try {
            key = IdempotencyKey.parse(List.of(header));
        } catch (Problem refused) {
            return;
        }
        require(key.matches("[ -~]{1,255}"), "a key is not 1 to 255 printable characters");
        String quoted = "\"" + key.replace("\\", "\\\\").replace("\"", "\\\"") + "\"";
        require(IdempotencyKey.parse(List.of(quoted)).equals(key), "a key means another one once it is quoted");
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new AssertionError(otherwise);
        }
    }

    /** Sound inputs for the fuzzer to start from. */
    static List<byte[]> seeds() {
        List<byte[]> seeds = new ArrayList<>();
        for (int provider = 0; provider < SOURCES.size(); provider++) {
            List<String> values =
                    List.copyOf(new TreeMap<>(AUTHENTIC.get(provider).headers()).values());
            for (int header = 0; header < values.size(); header++) {
                seeds.add(seed(
                        Part.SIGNATURE_HEADER,
                        provider,
                        header,
                        values.get(header).getBytes(UTF_8)));
            }
            seeds.add(seed(
                    Part.UNSIGNED_BODY, provider, 0, AUTHENTIC.get(provider).body()));
            for (Example example : Example.values()) {
                seeds.add(seed(
                        Part.SIGNED_BODY,
                        provider,
                        0,
                        SOURCES.get(provider).adapter().example(example, "fuzz", NOW)));
            }
            seeds.add(seed(Part.RECORD_HEADER, provider, provider, "1:0123abcd".getBytes(UTF_8)));
        }
        seeds.add(seed(Part.KEY_HEADER, 0, 0, "\"order \\\"17\\\"\"".getBytes(UTF_8)));
        return seeds;
    }

    private static byte[] seed(Part part, int provider, int header, byte[] text) {
        return ByteBuffer.allocate(3 + text.length)
                .put((byte) PARTS.indexOf(part))
                .put((byte) provider)
                .put((byte) header)
                .put(text)
                .array();
    }
}

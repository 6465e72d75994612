package dev.semel.providers;

import static dev.semel.providers.Endpoint.NOW;
import static dev.semel.providers.Endpoint.refusedAs;
import static dev.semel.providers.Fixtures.inAnyOrder;
import static dev.semel.providers.Fixtures.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.common.Json;
import dev.semel.config.ConfigFile;
import dev.semel.config.Secret;
import dev.semel.core.Reading;
import dev.semel.providers.source.Signing;
import dev.semel.providers.source.Sources;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GenericSenderTest {
    // Made with Node's crypto module (v1a) and the standardwebhooks library (v2a), from a seed of sevens.
    private static final String PRIVATE_KEY = "whsk_BwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwc=";
    private static final String PUBLIC_KEY = "whpk_6kpsY+KcUgq+9VB7Ey7F+ZVHdq6+vnuSQh7qaRRG0iw=";
    private static final String V1A =
            "v1a,S1rBeN8RCYW8htb+VIkJJxa5mPZvT9pcY9iPSNBZHzBubFm/OW1O5oF1nXDOntreDnKolHdfqXLihc0kW6nNCQ==";
    private static final String V2A =
            "v2a,EfhQkvH9RzkELLjRUxEf0516dlIUILMcE/E6JRFzHcqi9Da/qRbeXdPCxMxkgI+aDa7RhCF7I2myQmghbjJMAA==";
    private static final byte[] PING = "{\"type\":\"ping\"}".getBytes(UTF_8);
    private static final String STANDARD = "provider: standard-webhooks, mode: test, secrets: ";
    private static final String HMAC = "provider: hmac, mode: test, secrets: '6b6579', ";

    @ParameterizedTest
    @ValueSource(strings = {"hmac", "standard-webhooks"})
    void wholeLife(String provider) {
        Endpoint sender = Fixtures.of(provider);
        ObjectNode paid = event("paid", "P1", "50");

        assertThat(inAnyOrder(sender, event("waiting", "P1", "50"), event("declined", "P1", "50")))
                .isEqualTo("FAILED 0 0 0");
        assertThat(inAnyOrder(
                        sender,
                        event("declined", "P1", "50"),
                        paid,
                        event("refunding", "R1", "15.00"),
                        event("refunded", "R1", "'15.0'"),
                        event("refunded", "R2", "7"),
                        event("bounced", "R2", "7"),
                        event("queried", "D1", "20"),
                        event("lost", "D1", "20"),
                        event("lost", "D2", "5"),
                        event("won", "D2", "5")))
                .isEqualTo("PARTIALLY_REFUNDED 5000 1500 2000");
    }

    @Test
    void withTimesAFailureEndsAHoldAndAReturnUndoesADebit() {
        Endpoint timed = Endpoint.of(Fixtures.settings("standard-webhooks", Fixtures.SECRET)
                .replace("events: {", "events: {held: authorized, back: returned, ")
                .replace("fields: {", "fields: {time: /at, "));
        BiFunction<String, Integer, ObjectNode> on = (type, day) -> Fixtures.json(
                "{'type': '%s', 'at': '%s', 'data': {'payment': 'P1', 'amount': 50, 'currency': 'EUR'}}",
                type, Endpoint.NOW.plusSeconds(day * 86_400L));

        assertThat(Fixtures.inAnyOrder(timed, on.apply("held", 0), on.apply("declined", 1)))
                .isEqualTo("FAILED 0 0 0");
        assertThat(Fixtures.inAnyOrder(timed, on.apply("declined", 0), on.apply("held", 1)))
                .isEqualTo("AUTHORIZED 0 0 0");
        assertThat(Fixtures.inAnyOrder(timed, on.apply("declined", 0), on.apply("paid", 1)))
                .isEqualTo("SUCCEEDED 5000 0 0");
        assertThat(Fixtures.inAnyOrder(timed, on.apply("held", 0), on.apply("paid", 1), on.apply("back", 5)))
                .isEqualTo("FAILED 0 0 0");
        assertThat(timed.book(on.apply("back", 5), on.apply("paid", 1)).byDay())
                .isEqualTo("1: CAPTURE 5000, 5: CAPTURE -5000");
        assertThat(timed.book(on.apply("paid", 1), on.apply("declined", 5))
                        .payment()
                        .doubts())
                .containsExactly("a failure was reported after the capture, and the capture stays booked");
    }

    @Test
    void amountsAreExactOrACase() {
        Endpoint sender = Fixtures.of("hmac");
        byte[] large = event("paid", "P1", "1")
                .toString()
                .replace("\"amount\":1", "\"amount\":9007199254740.93")
                .getBytes(UTF_8);
        Books books = new Books(sender);
        books.deliver(sender.sign(large));

        assertThat(books.summary()).isEqualTo("SUCCEEDED 900719925474093 0 0");
        assertThat(sender.book(event("paid", "P1", "19.99")).summary()).isEqualTo("SUCCEEDED 1999 0 0");
        assertThat(sender.read(event("paid", "P1", "19.999")))
                .containsExactly(new Reading.Unreadable("/data/amount is not a whole number of KES minor units"));
        assertThat(sender.read(event("paid", "P1", "'1,250'")))
                .containsExactly(new Reading.Unreadable("/data/amount is not an amount such as 1250 or 12.50"));
    }

    @Test
    void manualsExampleBooksWhatItSays() throws IOException {
        String page = Files.readString(Path.of(System.getProperty("semel.root"), "docs/any-sender.md"));
        List<String> blocks = Pattern.compile("```(?:yaml|json)\n(.*?)```", Pattern.DOTALL)
                .matcher(page.substring(page.indexOf("## A worked example")))
                .results()
                .map(block -> block.group(1))
                .toList();
        Endpoint sender = new Endpoint(ConfigFile.parse(
                        "manual",
                        blocks.get(1),
                        Map.of("WALLET_SECRET", "key"),
                        root -> Sources.read(root, Set.of("shop")))
                .named("wallet")
                .orElseThrow());
        JsonNode[] events = blocks.get(0)
                .lines()
                .map(line -> Json.read(line, JsonNode.class))
                .toArray(JsonNode[]::new);

        assertThat(inAnyOrder(sender, events)).isEqualTo("PARTIALLY_REFUNDED 125000 20050 0");
        assertThat(sender.book(events).orderId()).isEqualTo("A-17");
        assertThat(sender.book(Stream.of(Example.PAYMENT, Example.REFUND)
                                .map(kind -> Json.read(Fixtures.example(sender, kind), JsonNode.class))
                                .toArray(JsonNode[]::new))
                        .summary())
                .isEqualTo("PARTIALLY_REFUNDED 5000 1500 0");
    }

    /** The JDK's HMAC is the witness. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            header: S                                                                       | SHA256 | 6b6579 | {}                      | HEX
            header: S, algorithm: HMAC-SHA1, prefix: 'sha1='                                | SHA1   | 6b6579 | {}                      | sha1=HEX
            header: S, algorithm: sha512, encoding: base64, prefix: 'HMAC '                 | SHA512 | 6b6579 | {}                      | HMAC BASE64
            header: S, secret-encoding: hex, algorithm: sha384                              | SHA384 | key    | {}                      | UPPER
            header: S, prefix: 's=', text: 'v0:{timestamp}:{body}', timestamp: {prefix: t=} | SHA256 | 6b6579 | v0:1772366400:{}        | t=1772366400, s=00, s=HEX
            header: S, text: '{body}{timestamp}', timestamp: {header: T, format: iso8601}   | SHA256 | 6b6579 | {}2026-03-01T13:00+01:00 | HEX
            header: S, text: '{timestamp}{body}', timestamp: {header: M, format: milliseconds} | SHA256 | 6b6579 | 1772366400123{}      | HEX
            """)
    void describedSchemeVerifiesWhatSuchASenderSends(
            String signature, String algorithm, String key, String signed, String header)
            throws GeneralSecurityException {
        Mac mac = Mac.getInstance("Hmac" + algorithm);
        mac.init(new SecretKeySpec(key.getBytes(UTF_8), mac.getAlgorithm()));
        byte[] digest = mac.doFinal(signed.getBytes(UTF_8));
        Map<String, String> headers = Map.of(
                "T",
                "2026-03-01T13:00+01:00",
                "M",
                "1772366400123",
                "S",
                header.replace("HEX", HexFormat.of().formatHex(digest))
                        .replace("UPPER", HexFormat.of().withUpperCase().formatHex(digest))
                        .replace("BASE64", Base64.getEncoder().encodeToString(digest)));
        Endpoint sender = Endpoint.of(HMAC + "fields: {event-id: /id}, signature: {" + signature + "}");

        assertThat(sender.authentic(new Request(headers, "{}".getBytes(UTF_8))).secret())
                .isEqualTo(1);
        assertThat(sender.authentic(sender.sign(PING)).secret()).isEqualTo(1);
        assertThat(sender.admit(new Request(headers, PING))).satisfies(refusedAs(Refusal.NO_SECRET_MATCHES));
    }

    @Test
    void unsafeOrIncompleteDescriptionIsRefusedInFull() {
        assertThatThrownBy(() -> Endpoint.of(HMAC + """
                signature: {header: 'X Sig', algorithm: md5, timestamp: {header: T}, id-header: I}, \
                fields: {amount: data.amount}, events: {paid: captured, back: {fact: refunded, amount: /a}, odd: settled}"""))
                .hasMessageContainingAll(
                        "header must be a header's name",
                        "algorithm must be one of",
                        "timestamp is not signed",
                        "id-header is not signed",
                        "amount must be a JSON pointer",
                        "amounts is missing",
                        "paid needs a pointer to the payment-id",
                        "back needs a pointer to the refund-id",
                        "back needs a pointer to the currency",
                        "odd must be one of created");
        assertThatThrownBy(() -> Endpoint.of(HMAC + "signature: {header: S, text: '{timestamp}'}"))
                .hasMessageContainingAll("must hold {body} once", "event-id needs");
    }

    @Test
    void retryThatStraddlesAnEditOfTheMappingIsNoConflict() {
        ObjectNode paid = event("paid", "P1", "50");
        Event before = Endpoint.of(STANDARD + Fixtures.SECRET).identify(paid);
        Event after = Fixtures.of("standard-webhooks").identify(paid);

        assertThat(after.id()).isEqualTo(before.id());
        assertThat(after.fingerprint().conflictsWith(before.fingerprint())).isFalse();
    }

    @Test
    void ed25519VerifiesInBothVersions() {
        Endpoint v1a = Endpoint.of(STANDARD + "[" + Fixtures.SECRET + ", " + PUBLIC_KEY + "]");
        Endpoint v2a = Endpoint.of(STANDARD + PUBLIC_KEY + ", endpoint-id: ep_1");

        assertThat(v1a.authentic(ping("msg_1", "v9,abc " + V1A)).secret()).isEqualTo(2);
        assertThat(v2a.events(ping("msg_1", V2A)))
                .extracting(Event::id, Event::type)
                .containsExactly(tuple("msg_1", "ping"));
        assertThat(v1a.admit(ping("msg_2", V1A))).satisfies(refusedAs(Refusal.NO_SECRET_MATCHES));
        assertThat(Endpoint.of(STANDARD + PUBLIC_KEY + ", endpoint-id: ep_2").admit(ping("msg_1", V2A)))
                .satisfies(refusedAs(Refusal.NO_SECRET_MATCHES));
        assertThat(v1a.admit(ping("msg_1", V2A)).toString()).contains("endpoint-id");
    }

    @Test
    void onlyAPrivateKeySigns() {
        URI handler = URI.create(Fixtures.URL);

        assertThat(Signing.of("standard-webhooks", new Secret(PRIVATE_KEY), handler)
                        .sign("msg_1", PING, NOW)
                        .headers())
                .isEqualTo(ping("msg_1", V1A).headers());
        assertThatThrownBy(() -> Signing.of("standard-webhooks", new Secret(PUBLIC_KEY), handler))
                .hasMessage("is a public key, which cannot sign");
        assertThatThrownBy(() -> Endpoint.of(STANDARD + PUBLIC_KEY).sign(PING)).hasMessageContaining("is a public key");
        assertThatThrownBy(() -> Endpoint.of(STANDARD + "[whsec_, whpk_AAAA, 'no base64']"))
                .hasMessageContainingAll("is empty", "32 bytes", "must be Base64");
    }

    private static Request ping(String id, String signature) {
        return new Request(
                Map.of("webhook-id", id, "webhook-timestamp", "1772366400", "webhook-signature", signature), PING);
    }

    private static ObjectNode event(String type, String id, String amount) {
        return json(
                "{'id': '%s-%s', 'type': '%s', 'data': {'payment': 'P1', 'id': '%s', 'amount': %s, 'currency': 'kes'}}",
                type, id, type, id, amount);
    }
}

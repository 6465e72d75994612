package dev.semel.providers;

import static dev.semel.providers.Endpoint.NOW;
import static dev.semel.providers.Fixtures.json;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.stripe.model.HasId;
import com.stripe.net.Webhook;
import dev.semel.common.Json;
import dev.semel.providers.adapter.Provider;
import dev.semel.providers.redaction.Redaction;
import dev.semel.providers.source.Providers;
import dev.semel.topics.Envelope;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What redaction removes. That it changes no reading is also checked by {@link Endpoint#read}, in every provider's tests. */
class RedactionTest {
    /** The people, addresses and cards in the public samples. */
    private static final Pattern PERSONAL = Pattern.compile(
            "@|Test Customer|\"(Test|John|Doe|00000|95131|4242|3184|8877|9029|539999|CA)\"|Example Str|First St|San (Jose|Francisco)"
                    + "|\\+1555|192\\.0\\.2|7777|2000-01-01|AUTH_f5|ZoVSX2|sq-1-|Guaranty|\"bin\":\"|SHOPPER_REF");

    static Stream<String> providers() {
        return Providers.all().stream().map(Provider::name);
    }

    @ParameterizedTest
    @MethodSource("providers")
    void whateverAProviderAddsIsRemovedAndTheEventStaysTheSame(String provider) {
        for (Example example : Example.values()) {
            assertRedacted(provider, "test", Fixtures.example(Fixtures.of(provider), example));
        }
    }

    @TestFactory
    Stream<DynamicTest> publicSamples() throws IOException {
        return samples("").stream()
                .map(file -> dynamicTest(file.toString(), () -> {
                    JsonNode json = Json.read(Files.readAllBytes(file), JsonNode.class);
                    boolean live = json.path("livemode").asBoolean()
                            || json.path("live").asBoolean()
                            || json.at("/data/domain").asText().equals("live");
                    assertRedacted(file.getParent().getFileName().toString(), live ? "live" : "test", Json.bytes(json));
                }));
    }

    private static void assertRedacted(String provider, String mode, byte[] body) {
        String settings = Fixtures.settings(provider, Fixtures.SECRET).replace("mode: test", "mode: " + mode);
        Endpoint plain = Endpoint.of(settings);
        Endpoint redacting = Endpoint.of(settings + ", redact: true");
        JsonNode planted = Json.read(body, JsonNode.class);
        plant(planted);
        Request request = plain.sign(planted);
        List<Event> events = plain.events(request);
        assertThat(events).isNotEmpty();
        for (int i = 0; i < events.size(); i++) {
            ProducerRecord<byte[], byte[]> whole = plain.source().rawRecord("raw", events.get(i), NOW);
            ProducerRecord<byte[], byte[]> stored = redacting
                    .source()
                    .rawRecord("raw", redacting.events(request).get(i), NOW);
            Envelope envelope = Envelope.of(stored.headers(), "");

            assertThat(envelope.unreadable()).isNull();
            assertThat(whole.value())
                    .isSameAs(events.get(i).payload())
                    .asString(UTF_8)
                    .contains("Planted");
            assertThat(new String(stored.value(), UTF_8))
                    .doesNotContain("Planted", "31612345678")
                    .doesNotContainPattern(PERSONAL);
            // Deduplication sees only these, so the setting can change between two deliveries of one event.
            assertThat(stored.key()).isEqualTo(whole.key());
            assertThat(stored.headers()).isEqualTo(whole.headers());
            assertThat(redacting.source().read(envelope, stored.value(), NOW))
                    .isEqualTo(plain.source().read(envelope, whole.value(), NOW));
            assertThat(redacting.source().redaction().applyTo(stored.value())).isEqualTo(stored.value());
            assertThat(plain.events(plain.sign(stored.value())))
                    .as("as it is forwarded")
                    .singleElement()
                    .extracting(Event::type, Event::subject)
                    .containsExactly(envelope.type(), envelope.subject());
        }
    }

    /** Adds a person to every object, in each shape that a new field could have. */
    private static void plant(JsonNode node) {
        node.forEach(RedactionTest::plant);
        if (node instanceof ObjectNode object) {
            object.setAll(json("""
                    {'holder': 'Ada Planted', 'mobile': 31612345678, 'Planted@example.com': true, 'nicknames': ['Planted'],
                     'residence': {'state': 'Planted', 'value': 'Planted', 'Planted': 1}, 'relatives': [{'id': 'Planted'}]}"""));
        }
    }

    @Test
    void stripesLibraryReadsEveryRedactedSample() throws Exception {
        Endpoint stripe = Endpoint.stripe();
        List<Path> files = samples("stripe");
        assertThat(files).isNotEmpty();
        for (Path file : files) {
            JsonNode whole = Json.read(Files.readAllBytes(file), JsonNode.class);
            byte[] redacted = stripe.redacted(stripe.identify(whole));

            var event = Webhook.constructEvent(
                    new String(redacted, UTF_8),
                    stripe.sign(redacted).header("Stripe-Signature"),
                    Endpoint.STRIPE_SECRET,
                    0);

            assertThat(event.getId()).isEqualTo(whole.path("id").asText());
            assertThat(((HasId) event.getDataObjectDeserializer().deserializeUnsafe()).getId())
                    .isEqualTo(whole.at("/data/object/id").asText());
        }
    }

    @Test
    void aHandlerGetsTheSameShapesAndWhatTheSettingsKeep() {
        Endpoint stripe = Endpoint.of(
                "provider: stripe, mode: test, secrets: key, order-metadata-key: 'order no', redact: true, "
                        + "redact-keep: [/data/object/metadata/cart, /data/object/custom_fields/*/key, /data/object/shipping/address/country]");

        assertThat(stored(stripe, """
                {'id': 'evt_1', 'type': 'charge.updated', 'data': {'object': {'id': 'ch_1', 'amount': 1.50E1, 'paid': true,
                 'receipt_email': 'ada@example.com', 'billing_details': {'name': 'Ada'}, 'tax_ids': [{'value': 'NL1'}],
                 'customer': {'id': 'cus_1', 'object': 'customer', 'name': 'Ada'},
                 'metadata': {'order no': 'caf\\u00e9 é', 'cart': {'size': 2}, 'id': 'Ada'},
                 'custom_fields': [{'key': 'door', 'text': '12'}], 'shipping': {'name': 'Ada', 'address': {'country': 'NL', 'city': 'Ede'}}}}}""")).isEqualTo("""
                        {'id':'evt_1','type':'charge.updated','data':{'object':{'id':'ch_1','amount':1.50E1,'paid':true,\
                        'receipt_email':null,'billing_details':{},'tax_ids':[],'customer':{'id':'cus_1','object':'customer'},\
                        'metadata':{'order no':'caf\\u00e9 é','cart':{'size': 2}},\
                        'custom_fields':[{'key':'door'}],'shipping':{'address':{'country':'NL'}}}}}""");
    }

    @Test
    void aDescribedSenderKeepsItsMappedFieldsWhereverTheyLie() {
        Endpoint sender = Endpoint.of("""
                provider: hmac, mode: test, secrets: key, redact: true, signature: {header: X-Signature}, amounts: minor, \
                fields: {event-id: /meta/no, type: /meta/kind, payment-id: /sale, currency: /a~1b}, \
                events: {paid: {fact: captured, amount: /sums/2/gross}}""");

        assertThat(stored(sender, """
                {'meta': {'no': 7, 'kind': 'paid', 'ip': '192.0.2.1'}, 'sale': {'id': 's1', 'buyer': 'Ada'}, 'a/b': 'EUR',
                 'sums': ['Ada', {'gross': 1}, {'gross': 500, 'note': 'Ada'}, 'Ada'], 'buyer': {'id': 'Ada'}}"""))
                .isEqualTo(
                        "{'meta':{'no':7,'kind':'paid'},'sale':{'id':'s1'},'a/b':'EUR','sums':[null,null,{'gross':500}],'buyer':{}}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"name=Ada", "['Ada']", "{'id': 'evt_1', 'name': 'Ada'", "{'id': 'evt_1'} Ada", "'Ada'"})
    void ofABodyThatIsNoJsonObjectOnlyTheSizeIsKept(String body) {
        assertThat(stored(Endpoint.of("provider: stripe, mode: test, secrets: key, redact: true"), body))
                .isEqualTo("Redacted: %d bytes that could not be read as a JSON object", body.length());
    }

    @Test
    void aBodyInAnotherEncodingOrNestedTooDeepIsNotKeptEither() {
        Redaction redaction = Endpoint.stripe().source().adapter().redaction();

        assertThat(List.of(
                        "{\"id\": \"Ada\"}".getBytes(UTF_16LE),
                        ("{\"data\":".repeat(5_000) + "1" + "}".repeat(5_000)).getBytes(UTF_8)))
                .allSatisfy(body ->
                        assertThat(redaction.applyTo(body)).asString(UTF_8).startsWith("Redacted: "));
    }

    @Test
    void aPathThatIsNoPointerIsRefused() {
        assertThatThrownBy(() -> Endpoint.of(
                        "provider: stripe, mode: test, secrets: key, redact: true, redact-keep: [metadata.cart]"))
                .hasMessageContaining("redact-keep")
                .hasMessageContaining("must be a JSON pointer");
    }

    /** Single quotes stand for double ones. */
    private static String stored(Endpoint endpoint, String body) {
        Event event = endpoint.events(endpoint.sign(body.replace('\'', '"').getBytes(UTF_8)))
                .get(0);
        return new String(endpoint.source().rawRecord("raw", event, NOW).value(), UTF_8).replace('"', '\'');
    }

    private static List<Path> samples(String provider) throws IOException {
        Path root = Samples.webhooks();
        try (Stream<Path> files = Files.walk(root.resolve(provider))) {
            return files.filter(file -> file.toString().endsWith(".json") && !root.equals(file.getParent()))
                    .sorted()
                    .toList();
        }
    }
}

package dev.semel.providers;

import static dev.semel.providers.Endpoint.NOW;
import static dev.semel.providers.Endpoint.refusedAs;
import static dev.semel.providers.Fixtures.OTHER_SECRET;
import static dev.semel.providers.Fixtures.SECRET;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.common.BadInputException;
import dev.semel.common.Json;
import dev.semel.config.ConfigFile;
import dev.semel.config.Secret;
import dev.semel.core.Fact;
import dev.semel.core.Payment;
import dev.semel.core.Reading;
import dev.semel.core.Totals;
import dev.semel.providers.source.Providers;
import dev.semel.providers.source.Signing;
import dev.semel.providers.source.Sources;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What every provider must do. {@link SignatureVectorsTest} adds the public vectors. */
class ProviderContractTest {
    private static final GoCardlessMock GOCARDLESS = new GoCardlessMock();

    static List<String> providers() {
        return Providers.names();
    }

    @AfterAll
    static void stop() {
        GOCARDLESS.close();
    }

    @ParameterizedTest
    @MethodSource("providers")
    void tamperingIsRefused(String provider) {
        Endpoint endpoint = Fixtures.of(provider);
        Request signed = signed(endpoint, Example.PAYMENT);
        Event original = endpoint.events(signed).get(0);

        for (int i = 0; i < signed.body().length; i++) {
            byte[] body = signed.body().clone();
            body[i] ^= 1;
            if (endpoint.admit(new Request(signed.headers(), body)) instanceof Admission.Authentic authentic) {
                assertThat(provider)
                        .as("only Adyen leaves part of a body unsigned")
                        .isEqualTo("adyen");
                assertThat(authentic.events()).extracting(Event::id).containsExactly(original.id());
            }
        }
        signed.headers().keySet().forEach(header -> {
            Map<String, String> headers = new HashMap<>(signed.headers());
            headers.computeIfPresent(header, (name, value) -> value + "0");
            if (endpoint.admit(new Request(headers, signed.body())) instanceof Admission.Authentic authentic) {
                assertThat(header).isEqualTo("X-Razorpay-Event-Id");
                assertThat(authentic.events()).extracting(Event::id).containsExactly(original.id());
            }
        });
        assertThat(endpoint.admit(new Request(Map.of(), Fixtures.example(endpoint, Example.PAYMENT))))
                .satisfies(refusedAs(Refusal.MISSING_SIGNATURE));
    }

    @ParameterizedTest
    @MethodSource("providers")
    void oldSecretVerifiesUntilItExpires(String provider) {
        Request old = signed(Fixtures.of(provider), Example.PAYMENT);
        String rotating = "[%s, {name: old, value: %s, expires: '%s'}]";

        assertThat(Fixtures.of(provider, rotating.formatted(OTHER_SECRET, SECRET, NOW.plusSeconds(1)))
                        .authentic(old)
                        .secret())
                .isEqualTo(2);
        assertThat(Fixtures.of(provider, rotating.formatted(OTHER_SECRET, SECRET, NOW))
                        .admit(old))
                .isEqualTo(new Admission.Refused(
                        Refusal.EXPIRED_SECRET, "signed with secret 2 (old), which expired at " + NOW));
        assertThat(Fixtures.of(provider, OTHER_SECRET).admit(old)).satisfies(refusedAs(Refusal.NO_SECRET_MATCHES));
    }

    @ParameterizedTest
    @MethodSource("providers")
    void sendingSkipsAnExpiredSecret(String provider) {
        Endpoint endpoint =
                Fixtures.of(provider, "[{value: %s, expires: 2020-01-01}, %s]".formatted(OTHER_SECRET, SECRET));

        assertThat(endpoint.authentic(signed(endpoint, Example.PAYMENT)).secret())
                .isEqualTo(2);
    }

    @ParameterizedTest
    @MethodSource("providers")
    void secretThatIsNotSetVerifiesAndSignsNothing(String provider, @TempDir Path folder) throws IOException {
        Path file = Files.writeString(
                folder.resolve("semel.yaml"),
                "sources: {main: {merchant: shop, %s}}"
                        .formatted(Fixtures.settings(provider, "['${UNSET}', '${EMPTY}', '${file:absent}']")));
        Endpoint endpoint = new Endpoint(
                ConfigFile.read(file, Map.of("EMPTY", ""), keys -> false, root -> Sources.read(root, Set.of("shop")))
                        .named("main")
                        .orElseThrow());

        assertThat(endpoint.source().secrets()).isEmpty();
        assertThat(endpoint.admit(signed(Fixtures.of(provider), Example.PAYMENT)))
                .satisfies(refusedAs(Refusal.NO_SECRET_MATCHES));
        assertThatThrownBy(() -> signed(endpoint, Example.PAYMENT))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("not set in this process");
    }

    @ParameterizedTest
    @MethodSource("providers")
    void anotherProvidersRequestIsNamed(String provider) {
        for (String other : providers()) {
            if (!other.equals(provider) && !other.equals("hmac")) {
                assertThat(Fixtures.of(provider).admit(signed(Fixtures.of(other), Example.PAYMENT)))
                        .isEqualTo(new Admission.Refused(
                                Refusal.OTHER_PROVIDER,
                                "it is signed as %s signs, and the source is for %s".formatted(other, provider)));
            }
        }
    }

    @ParameterizedTest
    @MethodSource("providers")
    void retryIsADuplicateAndNoOtherEventIs(String provider) {
        Endpoint endpoint = Fixtures.of(provider);
        Set<String> ids = new HashSet<>();
        for (Example example : Example.values()) {
            Event first = endpoint.events(signed(endpoint, example)).get(0);
            String laterAndIndented = Json.read(
                            endpoint.source().adapter().example(example, "A-17", NOW.plusSeconds(60)), JsonNode.class)
                    .toPrettyString();
            Event retry = endpoint.events(endpoint.sign(laterAndIndented.getBytes(UTF_8)))
                    .get(0);
            Event other = endpoint.events(
                            endpoint.sign(endpoint.source().adapter().example(example, "A-18", NOW)))
                    .get(0);

            assertThat(retry)
                    .extracting(Event::id, Event::fingerprint)
                    .containsExactly(first.id(), first.fingerprint());
            ids.addAll(List.of(first.id(), other.id()));
        }
        assertThat(ids).hasSize(6);
    }

    @ParameterizedTest
    @MethodSource("providers")
    void sameEventWithAnotherMeaningIsAConflict(String provider) {
        Endpoint endpoint = Fixtures.of(provider);
        String body = new String(Fixtures.example(endpoint, Example.PAYMENT), UTF_8);
        Event first = endpoint.events(endpoint.sign(body.getBytes(UTF_8))).get(0);
        Event changed = endpoint.events(endpoint.sign(body.replaceAll("(?<=[:\"])50\\.?00(?=[,\"}])", "70")
                        .replace("confirmed", "failed")
                        .getBytes(UTF_8)))
                .get(0);

        assertThat(changed.id()).isEqualTo(first.id());
        assertThat(changed.fingerprint().conflictsWith(first.fingerprint())).isTrue();
    }

    @ParameterizedTest
    @MethodSource("providers")
    void examplesBookTheSameInAnyOrder(String provider) {
        Endpoint endpoint = booking(provider);
        JsonNode[] events = Stream.of(Example.values())
                .map(example -> Json.read(Fixtures.example(endpoint, example), JsonNode.class))
                .toArray(JsonNode[]::new);

        // GoCardless charges back whole payments only.
        assertThat(Fixtures.inAnyOrder(endpoint, events))
                .isEqualTo("PARTIALLY_REFUNDED 5000 1500 " + (provider.equals("gocardless") ? 5000 : 3500));
        assertThat(endpoint.book(events).orderId()).isEqualTo("A-17");
        assertThat(endpoint.identify(events[0]).subject())
                .isEqualTo(endpoint.book(events).subject().id());
    }

    @ParameterizedTest
    @MethodSource("providers")
    void unknownEventTypeIsKeptAndCounted(String provider) {
        Endpoint endpoint = booking(provider);
        ObjectNode event = Fixtures.json("""
                {'id': 'E1', 'event_id': 'E1', 'type': 'novel.thing', 'event': 'novel.thing', 'event_type': 'novel.thing', 'data': {},
                 'events': [{'id': 'E1', 'resource_type': 'novel', 'action': 'thing'}],
                 'notificationItems': [{'NotificationRequestItem': {'pspReference': 'E1', 'eventCode': 'novel.thing', 'success': 'true'}}]}""");

        assertThat(endpoint.identify(event))
                .extracting(Event::type, Event::unreadable)
                .containsExactly("novel.thing", null);
        assertThat(endpoint.read(event)).containsExactly(new Reading.UnknownType());
    }

    @ParameterizedTest
    @MethodSource("providers")
    void missingOrMistypedFieldNeverBooksOtherMoney(String provider) {
        Endpoint endpoint = booking(provider);
        int cases = 0;
        for (Example example : Example.values()) {
            JsonNode whole = Json.read(Fixtures.example(endpoint, example), JsonNode.class);
            String right = moneyOf(endpoint, whole);
            for (JsonNode flawed : flawedCopies(whole, whole, "")) {
                String money = moneyOf(endpoint, flawed);
                assertThat(money).as(flawed.toString()).isIn(right, "case", "0 0 0");
                cases += money.equals("case") ? 1 : 0;
            }
        }
        assertThat(cases).isGreaterThan(10);
    }

    @ParameterizedTest
    @MethodSource("providers")
    void authenticBodyThatIsNotJsonIsKeptAsUnreadable(String provider) {
        Endpoint endpoint = Fixtures.of(provider);
        for (String body : List.of("", "secret-card-4242", "[]", "{\"a\":".repeat(5_000), "{\"a\":1e99999999999}")) {
            if (provider.equals("adyen")) {
                assertThat(endpoint.admit(new Request(Map.of(), body.getBytes(UTF_8))))
                        .satisfies(refusedAs(Refusal.MALFORMED_BODY));
                continue;
            }
            assertThat(endpoint.events(endpoint.sign(body.getBytes(UTF_8))))
                    .singleElement()
                    .satisfies(event -> {
                        assertThat(event.unreadable()).isNotNull().doesNotContain("4242");
                        assertThat(event.payload()).asString(UTF_8).isEqualTo(body);
                    });
        }
    }

    @ParameterizedTest
    @MethodSource("providers")
    void storedEventCanBeSignedForAHandler(String provider) {
        Event stored = Fixtures.of(provider)
                .events(signed(Fixtures.of(provider), Example.PAYMENT))
                .get(0);
        URI handler = URI.create(Fixtures.URL);
        if (provider.equals("hmac") || provider.equals("paypal")) {
            assertThatThrownBy(() -> Signing.of(provider, new Secret(OTHER_SECRET), handler))
                    .hasMessageContaining("choose standard-webhooks");
            return;
        }
        Request forwarded =
                Signing.of(provider, new Secret(OTHER_SECRET), handler).sign(stored.id(), stored.payload(), NOW);

        assertThat(Fixtures.of(provider, OTHER_SECRET).events(forwarded))
                .extracting(Event::id, Event::fingerprint)
                .containsExactly(tuple(stored.id(), stored.fingerprint()));
    }

    private static Request signed(Endpoint endpoint, Example example) {
        return endpoint.sign(Fixtures.example(endpoint, example));
    }

    private static Endpoint booking(String provider) {
        if (!provider.equals("gocardless")) {
            return Fixtures.of(provider);
        }
        Endpoint endpoint = Endpoint.of(Fixtures.settings(provider, SECRET) + ", " + GOCARDLESS.settings());
        GOCARDLESS.refundedPayment =
                endpoint.events(signed(endpoint, Example.PAYMENT)).get(0).subject();
        return endpoint;
    }

    private static String moneyOf(Endpoint endpoint, JsonNode body) {
        List<Fact> facts = new ArrayList<>();
        try {
            if (!(endpoint.admit(endpoint.sign(body)) instanceof Admission.Authentic authentic)
                    || authentic.events().get(0).unreadable() != null) {
                return "case";
            }
            for (Reading reading : endpoint.readInFull(authentic.events().get(0))) {
                if (reading instanceof Reading.Unreadable) {
                    return "case";
                }
                facts.addAll(reading instanceof Reading.AboutPayment about ? about.facts() : List.of());
            }
        } catch (UnreadableException cannotBeSigned) {
            return "case";
        }
        Totals totals = Payment.derive(null, facts).totals();
        return "%d %d %d".formatted(totals.captured(), totals.refunded(), totals.chargedBack());
    }

    /** For each field under the pointer: without it, and with values of other kinds. */
    private static List<JsonNode> flawedCopies(JsonNode whole, JsonNode node, String pointer) {
        List<JsonNode> copies = new ArrayList<>();
        if (node.isArray() && !node.isEmpty()) {
            return flawedCopies(whole, node.get(0), pointer + "/0");
        }
        node.properties().forEach(field -> {
            for (String value : List.of("", "null", "[]", "{}", "-1", "0.001", "\"\\u0000\"", "99999999999999999999")) {
                JsonNode copy = whole.deepCopy();
                ObjectNode owner = (ObjectNode) copy.at(pointer);
                owner.remove(field.getKey());
                if (!value.isEmpty()) {
                    owner.set(field.getKey(), Json.read(value, JsonNode.class));
                }
                copies.add(copy);
            }
            copies.addAll(flawedCopies(whole, field.getValue(), pointer + "/" + field.getKey()));
        });
        return copies;
    }
}

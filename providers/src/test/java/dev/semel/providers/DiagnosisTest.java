package dev.semel.providers;

import static dev.semel.providers.Endpoint.NOW;
import static dev.semel.providers.Fixtures.OTHER_SECRET;
import static dev.semel.providers.Fixtures.SECRET;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.semel.common.Json;
import dev.semel.config.Secret;
import dev.semel.providers.diagnosis.CapturedRequest;
import dev.semel.providers.diagnosis.Diagnosis;
import dev.semel.providers.diagnosis.Explanation;
import dev.semel.providers.source.Signing;
import dev.semel.providers.source.Sources;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class DiagnosisTest {
    private static final String COMPACT =
            "{\"id\":\"evt_1\",\"url\":\"a/b\",\"name\":\"Zoë <3\",\"list\":[1.50,{},[]],\"note\":\"x, \\\"y\\\": {\"}";
    private static final String INDENTED = """
            {
              "id": "evt_1",
              "url": "a/b",
              "name": "Zoë <3",
              "list": [
                1.50,
                {},
                []
              ],
              "note": "x, \\"y\\": {"
            }""";

    @ParameterizedTest
    @MethodSource("dev.semel.providers.ProviderContractTest#providers")
    void anotherSourcesSecretIsNamed(String provider) {
        Endpoint other = Fixtures.of(provider, OTHER_SECRET);
        Request request = other.sign(Fixtures.example(other, Example.PAYMENT));
        Sources sources = Endpoint.sources(entry("main", provider, SECRET), entry("other", provider, OTHER_SECRET));

        assertThat(explain(sources, request, NOW)).satisfies(cause("another_source", "secret 1 of the source other"));
        assertThat(explain(provider, OTHER_SECRET, request).authentic()).isTrue();
        assertThat(explain(provider, SECRET, request))
                .extracting(Explanation::cause, Explanation::certain)
                .containsExactly("no_secret_matches", false);
    }

    @ParameterizedTest
    @CsvSource({
        "stripe, sk_live_abc",
        "razorpay, rzp_live_abc",
        "square, EAAAabc",
        "paddle, pdl_live_apikey_abc",
        "paystack, pk_live_abc",
        "gocardless, live_abc"
    })
    void apiKeyGivenAsTheSecret(String provider, String key) {
        Explanation explanation = explain(provider, key, signed(provider, SECRET, COMPACT));

        assertThat(explanation).satisfies(cause("api_key_as_secret", "Secret 1 looks like an API key"));
        assertThat(explanation.detail()).doesNotContain(key);
    }

    @Test
    void strayWhiteSpaceOrQuotesInEitherCopyOfTheSecret() {
        assertThat(explain("razorpay", SECRET, signed("razorpay", SECRET + "\n", COMPACT)))
                .satisfies(cause("white_space", "ends in a line break"));
        assertThat(explain("razorpay", "\"" + SECRET + "\\u200B\"", signed("razorpay", SECRET, COMPACT)))
                .satisfies(cause("white_space", "invisible character"));
        assertThat(explain("razorpay", "'\"" + SECRET + "\"'", signed("razorpay", SECRET, COMPACT)))
                .satisfies(cause("miscopied_secret", "quotes"));
        assertThat(explain("stripe", SECRET, signed("stripe", "whsec_" + SECRET, COMPACT)))
                .satisfies(cause("miscopied_secret", "whsec_ prefix"));
    }

    @Test
    void bodyThatWasChangedOnItsWay() {
        assertThat(changed(COMPACT, COMPACT + "\n")).satisfies(cause("white_space", "had no white space"));
        assertThat(changed(INDENTED, INDENTED.replace("\n", "\r\n"))).satisfies(cause("white_space", "LF line ends"));
        assertThat(changed(INDENTED, COMPACT)).satisfies(cause("body_reserialised", "indented by two spaces"));
        assertThat(changed(COMPACT, INDENTED)).satisfies(cause("body_reserialised", "without white space"));
        assertThat(changed(COMPACT.replace("/", "\\/").replace("ë", "\\u00eb"), INDENTED))
                .satisfies(cause("body_reserialised", "slashes and non-ASCII"));
        assertThat(changed(COMPACT, COMPACT.replace("<", "\\u003c")))
                .satisfies(cause("body_reserialised", "nothing escaped"));
        assertThat(changed(COMPACT, COMPACT.replace("1.50", "9.50")).cause()).isEqualTo("no_secret_matches");
    }

    @Test
    void squaresUrlDiffersByASlash() {
        Request request = Signing.of("square", new Secret(SECRET), URI.create(Fixtures.URL + "/"))
                .sign("", COMPACT.getBytes(UTF_8), NOW);

        assertThat(explain("square", SECRET, request))
                .satisfies(cause(
                        "url_differs",
                        "signed for " + Fixtures.URL + "/, which differs from the source's url by a trailing slash"));
    }

    @Test
    void wrongAlgorithm() {
        Request sha256 = signed("razorpay", SECRET, COMPACT);

        assertThat(explain(
                        "paystack",
                        SECRET,
                        new Request(
                                Map.of("x-paystack-signature", sha256.header("X-Razorpay-Signature")), sha256.body())))
                .satisfies(cause("scheme_differs", "is an HMAC-SHA256 in hex, and this source expects an HMAC-SHA512"));
    }

    @Test
    void plainRefusalsKeepTheirReasons() {
        Sources stripe = Endpoint.sources(entry("main", "stripe", SECRET));
        Request request = signed("stripe", SECRET, COMPACT);

        assertThat(explain(stripe, request, NOW.plusSeconds(412)))
                .satisfies(cause("timestamp_out_of_tolerance", "412 seconds behind"));
        assertThat(explain(stripe, request, NOW.minusSeconds(412)))
                .satisfies(cause("timestamp_out_of_tolerance", "412 seconds ahead of"));
        assertThat(explain(stripe, new Request(Map.of(), request.body()), NOW))
                .satisfies(cause("missing_signature", "Stripe-Signature is missing"));
        assertThat(explain(stripe, signed("paddle", SECRET, COMPACT), NOW))
                .satisfies(cause("other_provider", "as paddle signs"));
        assertThat(explain("stripe", "[{value: " + SECRET + ", expires: 2026-01-01}]", request))
                .satisfies(cause("expired_secret", "2026-01-01"));
    }

    @Test
    void everyFormOfCaptureGivesTheSameRequest() {
        String header = "X-Sig: a\n";
        String length = "Content-Length: " + INDENTED.getBytes(UTF_8).length + "\n";
        for (String capture : List.of(
                "POST /webhooks/main HTTP/1.1\r\nx-sig:a\r\n\r\n" + INDENTED,
                "\uFEFF\n" + header + "\n" + INDENTED,
                ":method: POST\n" + header + length + "\n" + INDENTED + "\n\n",
                (header + length + "\n" + INDENTED + "\n").replace("\n", "\r\n"),
                header + "Transfer-Encoding: chunked\n\n" + INDENTED,
                header
                        + "Transfer-Encoding: chunked\n\n2\r\n{\n\r\n%x\r\n%s\r\n0\r\n\r\n"
                                .formatted(INDENTED.getBytes(UTF_8).length - 2, INDENTED.substring(2)),
                Json.text(Map.of("headers", Map.of("x-sig", List.of("a")), "body", INDENTED)))) {
            Request request = CapturedRequest.parse(capture.getBytes(UTF_8));

            assertThat(request.header("X-Sig")).as(capture).isEqualTo("a");
            assertThat(request.body()).asString(UTF_8).as(capture).isEqualTo(INDENTED);
        }
    }

    @Test
    void captureThatCannotBeReadSaysWhy() {
        assertThatThrownBy(() -> CapturedRequest.parse("X-Sig: a\n{}".getBytes(UTF_8)))
                .hasMessageContaining("blank line");
        assertThatThrownBy(() -> CapturedRequest.parse("{\"headers\": {}, \"body\": {}}".getBytes(UTF_8)))
                .hasMessageContaining("bytes are lost");
        assertThatThrownBy(() ->
                        CapturedRequest.parse("X-Sig: a\n\n{}".getBytes(java.nio.charset.StandardCharsets.UTF_16)))
                .hasMessageContaining("UTF-8");
    }

    private static Explanation changed(String sent, String captured) {
        return explain(
                "stripe", SECRET, new Request(signed("stripe", SECRET, sent).headers(), captured.getBytes(UTF_8)));
    }

    private static Request signed(String provider, String secret, String body) {
        return Signing.of(provider, new Secret(secret), URI.create(Fixtures.URL))
                .sign("msg_1", body.getBytes(UTF_8), NOW);
    }

    private static String entry(String name, String provider, String secrets) {
        return name + ": {merchant: shop, " + Fixtures.settings(provider, secrets) + "}";
    }

    private static Explanation explain(String provider, String secrets, Request request) {
        return explain(Endpoint.sources(entry("main", provider, secrets)), request, NOW);
    }

    private static Explanation explain(Sources sources, Request request, Instant at) {
        Explanation explanation = Diagnosis.of(sources, sources.named("main").orElseThrow(), request, at);
        assertThat(Json.text(explanation))
                .as("neither a secret nor a signature")
                .doesNotContainPattern("[A-Za-z0-9+]{20}");
        return explanation;
    }

    private static Consumer<Explanation> cause(String cause, String detail) {
        return explanation -> {
            assertThat(explanation)
                    .extracting(Explanation::authentic, Explanation::cause)
                    .containsExactly(false, cause);
            assertThat(explanation.detail()).contains(detail);
        };
    }
}

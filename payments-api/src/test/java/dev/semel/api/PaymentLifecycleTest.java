package dev.semel.api;

import static dev.semel.testing.Merchant.fresh;
import static dev.semel.testing.Merchant.order;
import static dev.semel.testing.Merchant.path;
import static dev.semel.testing.Waiting.soon;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.sandbox.Fault;
import dev.semel.sandbox.Gateway;
import dev.semel.testing.Http;
import dev.semel.testing.Installation;
import dev.semel.testing.Machine;
import java.net.URI;
import java.nio.file.Files;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A payment from the shopper's step to its refunds. */
class PaymentLifecycleTest extends ApiTestBase {
    @ParameterizedTest
    @EnumSource
    void shoppersStepIsPassedOnAndAWebhookSettlesIt(Gateway gateway) {
        String key = fresh();
        ObjectNode order =
                order(gateway, "pm_card_authenticationRequired").put("return_url", "https://shop.example/back");

        Http.Answer waiting = shop.pay(key, order);

        assertThat(waiting.status()).isEqualTo(202);
        assertThat(waiting.json().path("state").asText()).isEqualTo("PROCESSING");
        URI step =
                URI.create(waiting.json().path("next_action").findValue("url").asText());
        assertThat(semel.get(path(waiting.json(), "/history")).toString()).doesNotContain("secret");
        Http.get(step.getPort(), step.getPath(), Map.of());
        JsonNode settled = shop.settle("/v1/payments", key, order);
        assertThat(settled.path("captured").asLong()).isEqualTo(5_000);
        assertThat(settled.path("next_action").isNull()).isTrue();
    }

    @ParameterizedTest
    @EnumSource
    void authorisationIsCapturedInPartOrCancelled(Gateway gateway) {
        JsonNode held = shop.paid(order(gateway, VISA).put("capture", false));
        JsonNode other = shop.paid(order(gateway, VISA).put("capture", false));

        assertThat(held.path("state").asText()).isEqualTo("AUTHORIZED");
        assertThat(shop.post(path(held, "/refunds"), fresh(), "")
                        .json()
                        .path("code")
                        .asText())
                .isEqualTo("wrong_state");
        assertThat(shop.post(path(held, "/capture"), fresh(), "{\"amount\": 5001}")
                        .json()
                        .path("code")
                        .asText())
                .isEqualTo("amount_too_large");
        assertThat(shop.settle(path(held, "/capture"), fresh(), "{\"amount\": 3000}")
                        .path("captured")
                        .asLong())
                .isEqualTo(3_000);
        assertThat(shop.post(path(held, "/cancel"), fresh(), "").status()).isEqualTo(409);
        assertThat(shop.settle(path(other, "/cancel"), fresh(), "")
                        .path("state")
                        .asText())
                .isEqualTo("CANCELED");
    }

    @ParameterizedTest
    @EnumSource(names = {"STRIPE", "ADYEN_AUTOMATIC"})
    void concurrentRefundsNeverExceedWhatWasCaptured(Gateway gateway) {
        JsonNode payment = shop.paid(order(gateway, VISA));
        sandbox.faults().setRate(Fault.REFUND_PENDING, 1);

        List<Http.Answer> answers = Machine.inParallel(
                4,
                Collections.nCopies(8, "{\"amount\": 1500}"),
                body -> shop.post(path(payment, "/refunds"), fresh(), body));

        assertThat(answers)
                .filteredOn(answer -> answer.status() < 300)
                .extracting(answer -> answer.json().at("/operation/refund_id").asText())
                .hasSize(3)
                .doesNotHaveDuplicates();
        assertThat(shop.settle(path(payment, "/refunds"), fresh(), "")
                        .at("/operation/amount")
                        .asLong())
                .isEqualTo(500);
        soon().until(() -> semel.get(path(payment, "")).path("state").asText().equals("REFUNDED"));
        assertThat(sandbox.books()
                        .payment(payment.path("provider_id").asText())
                        .orElseThrow()
                        .refunded())
                .isEqualTo(5_000);
    }

    @Test
    void curlExamplesInTheManualGiveWhatItSays() throws Exception {
        String manual = Files.readString(Machine.ROOT.resolve("docs/api.md")).replace("shop-stripe", "stripe");
        String script = Pattern.compile("```sh\n(.*?)```", Pattern.DOTALL)
                .matcher(manual)
                .results()
                .map(block -> block.group(1))
                .collect(Collectors.joining());
        ProcessBuilder shell = new ProcessBuilder("sh", "-ec", script).redirectErrorStream(true);
        shell.environment()
                .putAll(Map.of(
                        "API",
                        "http://127.0.0.1:" + semel.apiPort(),
                        "KEY",
                        Installation.API_KEY,
                        "no_proxy",
                        "127.0.0.1"));

        String output = new String(shell.start().getInputStream().readAllBytes(), UTF_8);

        List<String> promised = Pattern.compile("# -> (\\d{3})")
                .matcher(script)
                .results()
                .map(found -> found.group(1))
                .toList();
        assertThat(Pattern.compile("HTTP/1.1 (\\d{3})")
                        .matcher(output)
                        .results()
                        .map(found -> found.group(1)))
                .as(output)
                .hasSizeGreaterThan(5)
                .isEqualTo(promised);
    }
}

package dev.semel.providers;

import static dev.semel.providers.Endpoint.sources;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.semel.common.Json;
import dev.semel.common.OperatorException;
import dev.semel.config.ConfigException;
import dev.semel.config.ConfigFile;
import dev.semel.providers.source.Source;
import dev.semel.providers.source.Sources;
import dev.semel.topics.Envelope;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SourcesTest {
    private static final String STRIPE = "merchant: shop, provider: stripe, mode: test, secrets: whsec_x";

    @Test
    void everyFlawIsListedAndNoSecretIsQuoted() {
        assertThatThrownBy(() -> sources(
                        "a: {merchant: other, provider: stripe, mode: test, secrets: ' whsec_hidden', capture: manual}",
                        "b: {merchant: shop, provider: adyen, mode: hidden, secrets: hidden}",
                        "c/d: {merchant: shop, provider: hidden, mode: test}"))
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll(
                        "a.merchant must be one of the merchants: shop",
                        "a.secrets begins or ends with white space",
                        "a.capture is not a setting",
                        "b.mode must be one of test, live",
                        "b.secrets must be the webhook's HMAC key",
                        "b.capture is missing",
                        "c/d is part of a URL",
                        "c/d.provider must be one of")
                .hasMessageNotContaining("hidden");
    }

    @Test
    void renamedSourceStillReadsItsAccountsEvents() {
        Source before = sources("old: {" + STRIPE + "}").named("old").orElseThrow();
        Envelope stored = before.envelope(Event.unreadable(new byte[0], "empty"));

        assertThat(sources("new: {account: old, " + STRIPE + "}").of(stored))
                .map(Source::name)
                .contains("new");
        assertThat(sources("new: {" + STRIPE + "}").of(stored)).isEmpty();
    }

    @Test
    void accountHasOneProvider() {
        assertThatThrownBy(() -> sources(
                        "a: {" + STRIPE + "}",
                        "b: {account: a, merchant: shop, provider: adyen, mode: test, capture: manual, secrets: AB}"))
                .hasMessageContaining("sources.b shares its account with a");
    }

    @Test
    void testAndLiveMoneyCannotShareAnAccount() {
        String stripe = ": {account: main, merchant: shop, provider: stripe, secrets: whsec_x, mode: ";

        assertThatThrownBy(() -> sources("a" + stripe + "live}", "b" + stripe + "test}"))
                .isInstanceOf(ConfigException.class);
    }

    @Test
    void reloadSwapsWhatWasEditedAndKeepsTheRest() {
        Sources running = sources("kept: {" + STRIPE + "}", "edited: {" + STRIPE + "}", "removed: {" + STRIPE + "}");
        Source kept = running.named("kept").orElseThrow();

        Set<String> changed = running.reload(
                sources("kept: {" + STRIPE + "}", "edited: {" + STRIPE + ", tolerance: 1m}", "added: {" + STRIPE + "}"),
                List.of(),
                Endpoint.NOW);

        assertThat(changed).containsExactly("added", "edited", "removed");
        assertThat(running.all()).extracting(Source::name).containsExactly("kept", "edited", "added");
        assertThat(running.named("kept")).containsSame(kept);
    }

    @Test
    void guardSeesTheNewAccountsAndCanKeepTheOld() {
        Sources running = sources("a: {" + STRIPE + "}");
        running.beforeChange(accounts -> {
            throw new OperatorException(accounts.stream().map(Source::account).toList() + " is pinned");
        });

        assertThatThrownBy(() -> running.reload(
                        sources("b: {" + STRIPE + "}", "c: {account: b, " + STRIPE + "}"), List.of(), Endpoint.NOW))
                .hasMessage("[b] is pinned");
        assertThat(running.all()).extracting(Source::name).containsExactly("a");
    }

    @Test
    void basicAuthenticationThatIsNotSetAdmitsNobody(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(
                folder.resolve("semel.yaml"),
                "sources: {a: {" + STRIPE + ", basic-auth: {user: me, password: '${UNSET}'}}}");
        Endpoint unset =
                new Endpoint(ConfigFile.read(file, Map.of(), keys -> false, root -> Sources.read(root, Set.of("shop")))
                        .named("a")
                        .orElseThrow());
        Request signed = Fixtures.of("stripe", "whsec_x").sign(Json.object());

        for (String guess : List.of("", "me:", ":", "me:${UNSET}")) {
            Map<String, String> headers = new HashMap<>(signed.headers());
            headers.put("Authorization", "Basic " + Base64.getEncoder().encodeToString(guess.getBytes(UTF_8)));
            assertThat(unset.admit(new Request(headers, signed.body())))
                    .satisfies(Endpoint.refusedAs(Refusal.BAD_CREDENTIALS));
        }
    }

    @Test
    void expiryThatMovesToAnotherSecretIsAChange() {
        String source = "a: {merchant: shop, provider: stripe, mode: test, secrets: [{value: x%s}, {value: y%s}]}";
        Sources running = sources(source.formatted(", expires: 2030-01-01", ""));

        assertThat(running.reload(sources(source.formatted("", ", expires: 2030-01-01")), List.of(), Endpoint.NOW))
                .containsExactly("a");
    }

    @Test
    void apiKeyThatThisRoleLacksIsStillAChange(@TempDir Path folder) throws IOException {
        String source = "a: {merchant: shop, provider: gocardless, mode: test, secrets: x%s}";
        Sources running = sources(source.formatted(""));
        Path file = Files.writeString(
                folder.resolve("semel.yaml"),
                "sources: {" + source.formatted(", api: {key: '${UNSET}', url: '${UNSET}'}") + "}");

        assertThat(running.reload(
                        ConfigFile.read(file, Map.of(), keys -> false, root -> Sources.read(root, Set.of("shop"))),
                        List.of(),
                        Endpoint.NOW))
                .containsExactly("a");
    }
}

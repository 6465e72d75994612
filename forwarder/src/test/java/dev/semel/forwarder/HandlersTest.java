package dev.semel.forwarder;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.semel.config.ConfigFile;
import dev.semel.providers.source.Sources;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HandlersTest {
    @TempDir
    private Path folder;

    private Handler read(String provider, String forward) throws IOException {
        Path file = Files.writeString(
                folder.resolve("semel.yaml"),
                "sources: {shop: {merchant: shop, provider: %s, mode: test, secrets: AB12, forward: {%s}}}"
                        .formatted(provider, forward));
        return ConfigFile.read(file, Map.of(), root -> Handlers.read(root, Sources.read(root, Set.of("shop"))))
                .named("shop");
    }

    @Test
    void everyBadSettingIsNamed() {
        assertThatThrownBy(
                        () -> read(
                                "adyen",
                                "url: 'http://127.0.0.1/hook', secret: not-hex, concurrency: 0, timeout: 1h, from: later, types: 'a, b', signing: jwt, retries: 3"))
                .hasMessageContainingAll(
                        "forward.secret",
                        "forward.concurrency",
                        "forward.timeout",
                        "forward.from",
                        "forward.types",
                        "forward.signing",
                        "forward.retries")
                .hasMessageNotContaining("not-hex");
        assertThatThrownBy(() -> read("stripe", "url: 'file:///hook'"))
                .hasMessageContainingAll("forward.url must be an http", "forward.secret is missing");
    }

    @Test
    void onlyAMerchantsWebhookNeedsASecretOf24Bytes() throws IOException {
        String endpoint = "url: 'http://127.0.0.1/hook', secret: 'whsec_%s'";
        String tooShort = endpoint.formatted(Base64.getEncoder().encodeToString(new byte[23]));
        String enough = endpoint.formatted(Base64.getEncoder().encodeToString(new byte[24]));

        assertThatThrownBy(() -> readWebhook(tooShort))
                .hasMessageContaining("shipping.secret must hold at least 24 bytes");
        assertThat(readWebhook(enough).target()).isNotNull();
        assertThat(read("stripe", tooShort + ", signing: standard-webhooks").target())
                .isNotNull();
    }

    private static Handler readWebhook(String settings) {
        return ConfigFile.parse(
                        "semel.yaml",
                        """
                        sources: {shop: {merchant: shop, provider: stripe, mode: test, secrets: AB12}}
                        merchants: {shop: {webhooks: {shipping: {%s}}}}
                        """.formatted(settings),
                        Map.of(),
                        root -> Handlers.read(root, Sources.read(root, Set.of("shop"))))
                .named("shop:shipping");
    }

    @Test
    @Tag("slow")
    void answerThatNeverEndsIsCutOffAtTheTimeout() throws Exception {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> exchange.sendResponseHeaders(200, 10));
        server.start();
        try {
            Handler handler = read(
                    "stripe",
                    "url: 'http://127.0.0.1:%d/', secret: whsec_1, timeout: 1s"
                            .formatted(server.getAddress().getPort()));
            Delivery delivery = new Delivery(
                    "évènement 1",
                    1,
                    "type",
                    "lane",
                    0,
                    0,
                    0,
                    Instant.EPOCH,
                    Instant.EPOCH,
                    Delivery.Standing.of(Delivery.State.WAITING),
                    0,
                    List.of());
            HandlerClient client = new HandlerClient(handler.target(), handler.timeout(), Clock.systemUTC());
            DeliveryOutcome outcome = client.send(delivery, client.request(delivery, "{}".getBytes(UTF_8)))
                    .get(1, TimeUnit.MINUTES);
            assertThat(outcome.attempt().error()).isEqualTo("no whole answer came within 1000 ms");
        } finally {
            server.stop(0);
        }
    }
}

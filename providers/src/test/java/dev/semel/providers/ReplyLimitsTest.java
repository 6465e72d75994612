package dev.semel.providers;

import static dev.semel.providers.StubProvider.answer;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpHandler;
import dev.semel.common.OutageException;
import dev.semel.common.Threads;
import dev.semel.core.OperationKind;
import dev.semel.core.operation.Reply;
import dev.semel.providers.api.EventArchive;
import dev.semel.providers.api.ProviderApi;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A reply that is too large, too slow or not plain JSON proves nothing, whichever call it answers. */
class ReplyLimitsTest {
    private static final String AUTHORISED = "{\"pspReference\": \"PSP1\", \"resultCode\": \"Authorised\"}";

    @AutoClose
    private final StubProvider provider = new StubProvider();

    /** Writes until the caller hangs up. */
    private static HttpHandler endless(int bytes, Duration pause) {
        return exchange -> {
            exchange.sendResponseHeaders(200, 0);
            while (true) {
                exchange.getResponseBody().write(" ".repeat(bytes).getBytes(UTF_8));
                exchange.getResponseBody().flush();
                Threads.sleep(pause);
            }
        };
    }

    @Test
    void replyAtTheLimitIsReadAndOneByteMoreIsNot() {
        ProviderApi adyen = provider.adapter("adyen", "30s").api().orElseThrow();
        String full = AUTHORISED + " ".repeat((1 << 20) - AUTHORISED.length());

        provider.will(answer(200, full));
        assertThat(StubProvider.send(adyen, OperationKind.PAYMENT)).isInstanceOf(Reply.Answered.class);
        provider.will(answer(200, full + " "));
        assertUnknown(adyen, "larger than 1 MiB");
    }

    @Test
    void endlessReply() {
        provider.will(endless(1 << 16, Duration.ZERO));
        assertNoCallIsAnswered("30s", "larger than");
    }

    @Test
    void replyThatTrickles() {
        provider.will(endless(1, Duration.ofMillis(10)));
        assertUnknown(provider.adapter("adyen", "1s").api().orElseThrow(), "in time");
    }

    @Test
    void compressedReply() throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (GZIPOutputStream gzip = new GZIPOutputStream(packed)) {
            gzip.write(AUTHORISED.getBytes(UTF_8));
        }
        provider.will(answer(200, Map.of("Content-Encoding", "gzip"), packed.toByteArray()));
        assertNoCallIsAnswered("30s", "compressed");
    }

    @Test
    void deeplyNestedReply() {
        provider.will(answer(200, "{\"data\":" + "[".repeat(100_000) + "]".repeat(100_000) + "}"));
        assertNoCallIsAnswered("30s", "nested deeper");
    }

    @Test
    void backfillAsksForFewerEventsWhereAHundredAreTooLarge() {
        provider.will(exchange -> (exchange.getRequestURI().getQuery().contains("limit=100")
                        ? endless(1 << 16, Duration.ZERO)
                        : answer(200, "{\"data\": [], \"has_more\": false}"))
                .handle(exchange));

        assertThat(archive("30s").page(null, Endpoint.NOW, Endpoint.NOW, null).next())
                .isNull();
    }

    private void assertNoCallIsAnswered(String timeout, String why) {
        ProviderApi stripe = provider.adapter("stripe", timeout).api().orElseThrow();
        assertUnknown(stripe, why);
        assertUnknown(provider.adapter("adyen", timeout).api().orElseThrow(), why);
        assertThatThrownBy(() -> stripe.retrieve("pi_1", null))
                .isInstanceOf(OutageException.class)
                .hasMessageContaining(why);
        assertThatThrownBy(() -> archive(timeout).page(null, Endpoint.NOW, Endpoint.NOW, null))
                .isInstanceOf(OutageException.class)
                .hasMessageContaining(why);
    }

    private EventArchive archive(String timeout) {
        return provider.adapter("stripe", timeout)
                .events()
                .orElseThrow()
                .archive()
                .orElseThrow();
    }

    private static void assertUnknown(ProviderApi api, String why) {
        assertThat(StubProvider.send(api, OperationKind.PAYMENT))
                .isInstanceOfSatisfying(
                        Reply.Unknown.class,
                        unknown -> assertThat(unknown.reason()).contains(why));
    }
}

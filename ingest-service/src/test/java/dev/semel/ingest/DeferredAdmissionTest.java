package dev.semel.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.config.Mode;
import dev.semel.config.Settings;
import dev.semel.providers.Admission;
import dev.semel.providers.Refusal;
import dev.semel.providers.Request;
import dev.semel.providers.adapter.Adapter;
import dev.semel.providers.source.Source;
import dev.semel.providers.source.Sources;
import dev.semel.testing.TestConfig;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.lang.reflect.Proxy;
import java.time.Clock;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeferredAdmissionTest {
    private final MeterRegistry metrics = new SimpleMeterRegistry();
    private final CompletableFuture<Admission> verdict = new CompletableFuture<>();

    @ParameterizedTest
    @CsvSource({"CERTIFICATE_UNAVAILABLE, UNAVAILABLE, unavailable", "UNTRUSTED_CERTIFICATE, REFUSED, refused"})
    void theCallerDoesNotWaitAndTheAnswerFollowsTheVerdict(
            Refusal reason, WebhookHandler.Outcome outcome, String counted) {
        Sources sources = new TestConfig()
                .read(root -> Sources.read(
                        root, Settings.read(root).credentials().merchants().keySet()));
        Adapter deferring = (Adapter) Proxy.newProxyInstance(
                Adapter.class.getClassLoader(),
                new Class<?>[] {Adapter.class},
                (self, method, arguments) -> new Admission.Deferred(verdict));
        Source source = new Source("slow", "slow", "shop", "slow", Mode.TEST, null, deferring, null);
        WebhookHandler handler =
                new WebhookHandler(sources, null, new IngestCounters(sources, metrics), Clock.systemUTC());

        CompletableFuture<WebhookHandler.Outcome> answer = handler.receive(source, new Request(Map.of(), new byte[0]));
        assertThat(answer).isNotDone();
        verdict.complete(new Admission.Refused(reason, "why"));

        assertThat(answer).isCompletedWithValue(outcome);
        assertThat(metrics.counter("semel.deliveries", "source", "slow", "outcome", counted)
                        .count())
                .isOne();
        assertThat(metrics.counter("semel.refusals", "source", "slow", "reason", reason.toString())
                        .count())
                .isOne();
    }
}

package dev.semel.api.operation;

import dev.semel.common.OutageException;
import dev.semel.common.Threads;
import dev.semel.providers.UnreadableException;
import dev.semel.providers.api.Finding;
import dev.semel.providers.api.ProviderApi;
import dev.semel.providers.api.Reply;
import dev.semel.providers.source.Sources;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Calls providers, outside any transaction, and counts what comes of it. */
public final class ProviderCaller {
    private static final int TRIES_WITHOUT_EFFECT = 3;
    private static final Duration LONGEST_INLINE_WAIT = Duration.ofSeconds(2);

    private final Sources sources;
    private final MeterRegistry metrics;
    private final Clock clock;

    public ProviderCaller(Sources sources, MeterRegistry metrics, Clock clock) {
        this.sources = sources;
        this.metrics = metrics;
        this.clock = clock;
        sources.all().forEach(source -> timeouts(source.account()));
    }

    public Optional<ProviderApi> of(String account) {
        return sources.callerFor(account).flatMap(source -> source.adapter().api());
    }

    /** The first send. It is repeated only while every attempt is proven to have had no effect. */
    public List<Attempt> sendFirst(Operation operation) {
        List<Attempt> attempts = new ArrayList<>();
        while (true) {
            Attempt attempt = send(operation, "send");
            attempts.add(attempt);
            if (attempts.size() == TRIES_WITHOUT_EFFECT
                    || !(attempt.reply() instanceof Reply.NotRun notRun)
                    || notRun.needsOperator()
                    || notRun.retryAfter().compareTo(LONGEST_INLINE_WAIT) > 0) {
                return attempts;
            }
            long backoff = 100L << attempts.size();
            Threads.sleep(
                    notRun.retryAfter().plusMillis(ThreadLocalRandom.current().nextLong(backoff / 2, backoff)));
        }
    }

    /** Asks after an unsettled operation: with its own key while the provider is sure to know it, and by looking. */
    public List<Attempt> ask(Operation operation, @Nullable String providerId) {
        ProviderApi api = of(operation.account()).orElse(null);
        List<Attempt> attempts = new ArrayList<>();
        if (api == null) {
            return attempts;
        }
        boolean keyIsRemembered = clock.instant().isBefore(operation.createdAt().plus(api.keyLifetime()));
        // Also where a webhook has overtaken a lost reply: only the reply holds the shopper's next step.
        if (operation.progress().resendable() && keyIsRemembered) {
            Attempt resent = send(operation, "resend");
            attempts.add(resent);
            if ((resent.reply() instanceof Reply.Answered answered && !answered.replayed())
                    || !resent.retryAfter().isZero()) {
                return attempts;
            }
        }
        if (api.canLookUp()) {
            attempts.add(lookUp(api, operation, providerId != null ? providerId : namedIn(attempts)));
        }
        return attempts;
    }

    private static @Nullable String namedIn(List<Attempt> attempts) {
        return attempts.stream()
                .flatMap(attempt -> attempt.findings().stream())
                .map(finding -> finding.reading().subject().id())
                .findFirst()
                .orElse(null);
    }

    private Attempt send(Operation operation, String action) {
        Instant at = clock.instant();
        Reply reply = of(operation.account())
                .map(api -> api.send(operation.instruction(), operation.call(), operation.createdAt()))
                .orElse(new Reply.NotRun("the source no longer has an API key", Duration.ZERO, true));
        if (reply instanceof Reply.Unknown unknown && unknown.timedOut()) {
            timeouts(operation.account()).increment();
        }
        return Attempt.sent(at, action, reply);
    }

    private Attempt lookUp(ProviderApi api, Operation operation, @Nullable String providerId) {
        Instant at = clock.instant();
        try {
            List<Finding> found = api.lookUp(operation.instruction(), providerId, operation.createdAt());
            return Attempt.lookedUp(at, found.isEmpty() ? "found nothing, which proves nothing" : "found", found);
        } catch (OutageException | UnreadableException e) {
            return Attempt.lookedUp(at, "failed: " + e.getMessage(), List.of());
        }
    }

    private Counter timeouts(String account) {
        return metrics.counter("semel.provider.timeouts", "account", account);
    }
}

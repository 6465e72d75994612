package dev.semel.ingest;

import static java.util.Objects.requireNonNull;

import dev.semel.providers.Admission;
import dev.semel.providers.Refusal;
import dev.semel.providers.SecretLabel;
import dev.semel.topics.IngestActivity;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What one source has received since this instance started. */
final class SourceCounters {
    private static final String DELIVERIES = "semel.deliveries";

    private final String source;
    private final Counter accepted;
    private final Counter refused;
    private final Counter unavailable;
    private final Timer acknowledgement;
    private final Map<Refusal, Counter> refusals = new EnumMap<>(Refusal.class);
    private final SecretUsage uses = new SecretUsage();
    private final RecentRefusals recent = new RecentRefusals();

    SourceCounters(String source, MeterRegistry metrics) {
        this.source = source;
        accepted = metrics.counter(DELIVERIES, "source", source, "outcome", "accepted");
        refused = metrics.counter(DELIVERIES, "source", source, "outcome", "refused");
        unavailable = metrics.counter(DELIVERIES, "source", source, "outcome", "unavailable");
        acknowledgement = metrics.timer("semel.acknowledgement");
        for (Refusal reason : Refusal.values()) {
            refusals.put(reason, metrics.counter("semel.refusals", "source", source, "reason", reason.toString()));
        }
    }

    void verified(SecretLabel secret, Instant at) {
        uses.verified(secret.id(), at);
    }

    void accepted(Instant at, Duration took) {
        accepted.increment();
        acknowledgement.record(took);
        uses.accepted(at);
    }

    void refused(Admission.Refused refusal, int bytes, Instant at) {
        (refusal.reason().isTemporary() ? unavailable : refused).increment();
        requireNonNull(refusals.get(refusal.reason())).increment();
        recent.add(refusal, bytes, at);
    }

    void learn(IngestActivity.SourceActivity other) {
        uses.learn(other);
    }

    void unavailable() {
        unavailable.increment();
    }

    IngestActivity.SourceActivity snapshot(List<SecretLabel> secrets, int mostRefusals, Instant now) {
        Map<String, Long> byReason = new TreeMap<>();
        refusals.forEach((reason, counter) -> {
            if (counter.count() > 0) {
                byReason.put(reason.toString(), (long) counter.count());
            }
        });
        return new IngestActivity.SourceActivity(
                source,
                (long) accepted.count(),
                byReason,
                (long) unavailable.count(),
                uses.lastAccepted(),
                uses.of(secrets, now),
                recent.list(mostRefusals, now));
    }
}

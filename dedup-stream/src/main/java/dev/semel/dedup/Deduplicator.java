package dev.semel.dedup;

import static java.util.Objects.requireNonNull;

import dev.semel.topics.Envelope;
import dev.semel.topics.Topics;
import dev.semel.topics.Verdict;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.processor.Cancellable;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.Punctuator;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.KeyValueStore;

/** Finds duplicates by event ID. Never by transaction ID, because one payment has many events. */
@SuppressWarnings("JavaLangClash") // Kafka Streams names its class Record.
final class Deduplicator implements Processor<byte[], byte[], byte[], byte[]> {
    static final String CLEAN_SINK = "clean";
    static final String REPEATS_SINK = "repeats";

    private final Duration retention;
    private final CommitPace pace;
    private final Map<Verdict, Counter> counters = new EnumMap<>(Verdict.class);

    @SuppressWarnings("NullAway.Init")
    private ProcessorContext<byte[], byte[]> context;

    @SuppressWarnings("NullAway.Init")
    private KeyValueStore<Bytes, byte[]> seen;

    @SuppressWarnings("NullAway.Init")
    private ExpiryPurge purge;

    private boolean awaitsCommit;

    Deduplicator(Duration retention, CommitPace pace, MeterRegistry metrics) {
        this.pace = pace;
        this.retention = retention;
        for (Verdict verdict : Verdict.values()) {
            counters.put(verdict, metrics.counter("semel.dedup.events", "verdict", verdict.toString()));
        }
    }

    @Override
    public void init(ProcessorContext<byte[], byte[]> context) {
        this.context = context;
        this.seen = context.getStateStore(Topics.DEDUP_STORE);
        this.purge = new ExpiryPurge(seen, retention, context.currentSystemTimeMs());
        // A task that is revived has lost its timers.
        this.awaitsCommit = false;
        after(ExpiryPurge.TICK, this::purge);
    }

    /** Streams commits a transaction after every timer that fires, even an empty one. So no timer runs without a reason. */
    private void after(Duration delay, Punctuator work) {
        AtomicReference<Cancellable> timer = new AtomicReference<>();
        timer.set(context.schedule(delay, PunctuationType.WALL_CLOCK_TIME, now -> {
            requireNonNull(timer.get()).cancel();
            work.punctuate(now);
        }));
    }

    private void purge(long now) {
        after(purge.tick(now), this::purge);
    }

    private void commitIfDue(long now) {
        if (pace.takeTurn(now)) {
            context.commit();
        }
        awaitsCommit = pace.hasUncommitted();
        if (awaitsCommit) {
            after(CommitPace.TICK, this::commitIfDue);
        }
    }

    @Override
    public void process(Record<byte[], byte[]> delivery) {
        String place = context.recordMetadata()
                .map(at -> Envelope.place(at.topic(), at.partition(), at.offset()))
                .orElseThrow();
        Envelope envelope = Envelope.of(delivery.headers(), place);
        Verdict verdict = judge(envelope, delivery.timestamp());
        purge.processed(delivery.timestamp(), context.currentSystemTimeMs());
        pace.processed(delivery.timestamp(), context.currentSystemTimeMs());
        if (!awaitsCommit) {
            awaitsCommit = true;
            after(CommitPace.TICK, this::commitIfDue);
        }
        requireNonNull(counters.get(verdict)).increment();
        if (verdict == Verdict.FIRST) {
            context.forward(delivery.withKey(envelope.paymentKey()), CLEAN_SINK);
            return;
        }
        Headers headers = envelope.toHeaders();
        verdict.mark(headers);
        byte[] payload = verdict == Verdict.DUPLICATE ? null : delivery.value();
        context.forward(new Record<>(envelope.eventKey(), payload, delivery.timestamp(), headers), REPEATS_SINK);
    }

    private Verdict judge(Envelope envelope, long receivedAt) {
        Bytes key = Bytes.wrap(envelope.eventKey());
        byte[] stored = seen.get(key);
        SeenEvent earlier = stored == null ? null : SeenEvent.of(stored);
        if (earlier != null && receivedAt - earlier.receivedAtMillis() <= retention.toMillis()) {
            return earlier.fingerprint().conflictsWith(envelope.fingerprint()) ? Verdict.CONFLICT : Verdict.DUPLICATE;
        }
        // Relies on exactly_once_v2. Without it a crash could keep this mark and lose the output, and the event would
        // then be dropped as its own duplicate.
        seen.put(key, new SeenEvent(receivedAt, envelope.fingerprint()).toBytes());
        return envelope.unreadable() == null ? Verdict.FIRST : Verdict.UNREADABLE;
    }
}

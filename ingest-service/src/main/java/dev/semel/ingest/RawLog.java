package dev.semel.ingest;

import dev.semel.common.BackgroundLoop;
import dev.semel.common.Health;
import dev.semel.common.RepeatedFailures;
import dev.semel.common.Threads;
import dev.semel.providers.Event;
import dev.semel.providers.source.Source;
import dev.semel.topics.Cluster;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.producer.Producer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Appends events to the raw topic. {@code Producer.send} can block, so one thread of its own calls it; the bytes that
 * wait for it or for Kafka are bounded.
 */
final class RawLog implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RawLog.class);
    /** Providers give up after five seconds. */
    private static final Duration DEADLINE = Duration.ofMillis(3_500);

    private static final int MOST_BYTES_IN_FLIGHT = 32 << 20;
    private static final int BYTES_OF_OVERHEAD = 1 << 10;

    private static final String WORK = "storing webhooks";

    private final String topic;
    private final Producer<byte[], byte[]> producer;
    private final ExecutorService sender = Executors.newSingleThreadExecutor(Threads.named("raw-log"));
    private final Semaphore room = new Semaphore(MOST_BYTES_IN_FLIGHT);
    private final AtomicBoolean failing = new AtomicBoolean();
    private final RepeatedFailures refusals = new RepeatedFailures(System::nanoTime);
    private final Queue<Append> oldestFirst = new ConcurrentLinkedQueue<>();
    private final BackgroundLoop deadlines =
            BackgroundLoop.every(Duration.ofMillis(50), "raw-log-deadlines", this::giveUpOnOverdue);

    RawLog(Cluster cluster) {
        topic = cluster.topics().raw();
        producer = cluster.producer(Map.of(
                "client.id",
                "semel-ingest",
                // Each request costs the broker a write to every partition, and on a lone broker a sync of each.
                "linger.ms",
                4,
                // A broker takes a connection's requests one by one, so sending ahead only makes the batches smaller.
                "max.in.flight.requests.per.connection",
                1,
                "batch.size",
                512 << 10,
                "max.block.ms",
                1_000,
                "request.timeout.ms",
                3_000,
                "delivery.timeout.ms",
                5_000));
    }

    /** Completes with true once Kafka has every event. After false they may still be written, and the retry is then a duplicate. */
    CompletableFuture<Boolean> append(Source source, List<Event> events, Instant receivedAt) {
        int bytes = 0;
        for (Event event : events) {
            bytes += event.payload().length + BYTES_OF_OVERHEAD;
        }
        if (!room.tryAcquire(bytes)) {
            return CompletableFuture.completedFuture(false);
        }
        Append append = new Append(events.size(), bytes);
        sender.execute(() -> events.forEach(event -> send(source, event, receivedAt, append)));
        oldestFirst.add(append);
        return append.stored;
    }

    /** One sweep for all requests costs less than a timer for each. */
    private void giveUpOnOverdue() {
        for (Append oldest = oldestFirst.peek();
                oldest != null && (oldest.stored.isDone() || System.nanoTime() - oldest.began > DEADLINE.toNanos());
                oldest = oldestFirst.peek()) {
            oldestFirst.remove().stored.complete(false);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback has the result.
    private void send(Source source, Event event, Instant receivedAt, Append append) {
        if (append.stored.isDone()) {
            // The provider already got 503 and will retry, so there is no need to send this one late.
            append.settle();
            return;
        }

        try {
            producer.send(source.rawRecord(topic, event, receivedAt), (metadata, failure) -> sent(append, failure));
        } catch (RuntimeException e) {
            sent(append, e);
        }
    }

    private void sent(Append append, @Nullable Exception failure) {
        if (failure != null) {
            append.stored.complete(false);
            refusals.failed(WORK, Health.waiting("Kafka is not taking events: " + failure));
            if (failing.compareAndSet(false, true)) {
                LOG.warn("Kafka is not taking events, so providers get 503: {}", failure.toString());
            }
        } else if (failing.compareAndSet(true, false)) {
            refusals.clear(WORK);
            LOG.info("Kafka is taking events again");
        }
        append.settle();
    }

    /** Up again after a while without requests, or an instance that is out of its load balancer would never recover. */
    Health health() {
        return refusals.health();
    }

    @Override
    public void close() {
        Threads.stop(sender, DEADLINE);
        producer.close(DEADLINE);
        deadlines.close(Duration.ZERO);
    }

    /** One request's events. */
    private final class Append {
        private final CompletableFuture<Boolean> stored = new CompletableFuture<>();
        private final long began = System.nanoTime();
        private final AtomicInteger unsettled;
        private final int bytes;

        Append(int events, int bytes) {
            this.unsettled = new AtomicInteger(events);
            this.bytes = bytes;
        }

        void settle() {
            if (unsettled.decrementAndGet() == 0) {
                room.release(bytes);
                stored.complete(true);
            }
        }
    }
}

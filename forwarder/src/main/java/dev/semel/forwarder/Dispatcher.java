package dev.semel.forwarder;

import static java.util.Objects.requireNonNull;

import dev.semel.common.BackgroundLoop;
import dev.semel.common.Threads;
import dev.semel.database.Database;
import dev.semel.database.Sql;
import dev.semel.ledger.Books;
import dev.semel.topics.Cluster;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends one handler's due events, a few at a time and never two of one payment, for as long as it holds the lease. */
final class Dispatcher implements BackgroundLoop.Step {
    private static final Logger LOG = LoggerFactory.getLogger(Dispatcher.class);
    private static final Duration IDLE = Duration.ofMillis(250);
    private static final Duration BETWEEN_RENEWALS = Duration.ofSeconds(2);
    /** Requests begin only this soon after a renewal, so that each has ended before the lease can pass on. */
    private static final Duration SENDING_WINDOW = Duration.ofSeconds(10);

    private static final Duration CLOSING = Duration.ofSeconds(10);
    private static final Duration LONGEST_HOLD = Duration.ofHours(1);
    private static final int TOO_MANY_REQUESTS = 429;

    private final Handlers handlers;
    private final Handler handler;
    private final String instance;
    private final Database database;
    private final Clock clock;
    private final PayloadCache payloads;
    private final HandlerClient client;
    private final HandlerMetrics metrics;
    private final Runnable onOutcome;
    private final BlockingQueue<DeliveryOutcome> arrived = new LinkedBlockingQueue<>();
    private final List<DeliveryOutcome> unrecorded = new ArrayList<>();
    private final Set<String> busyLanes = new HashSet<>();
    private final CircuitBreaker breaker;
    private HandlerQueue queue;
    private Instant renewedAt = Instant.MIN;
    private boolean leased;

    /** What all dispatchers of a process share. */
    record Context(Cluster cluster, Books books, Handlers handlers, String instance, MeterRegistry metrics) {}

    Dispatcher(Context context, Handler handler, Runnable onOutcome) {
        this.handlers = context.handlers();
        this.handler = handler;
        this.instance = context.instance();
        this.database = context.books().database();
        this.clock = context.books().clock();
        this.payloads = new PayloadCache(context.cluster(), handler.account());
        this.client = new HandlerClient(requireNonNull(handler.target()), handler.timeout(), clock);
        this.metrics = new HandlerMetrics(context.metrics(), handler.source(), clock);
        this.onOutcome = onOutcome;
        this.queue = database.transaction(sql -> HandlerQueue.of(sql, handlers, handler, clock.instant()));
        this.breaker = new CircuitBreaker(handler.backoff(), database.transaction(queue.row()::isDown));
    }

    @Override
    public Duration run() {
        if (clock.instant().isAfter(renewedAt.plus(BETWEEN_RENEWALS))) {
            renew();
        }
        record();
        if (leased && busyLanes.size() < handler.concurrency()) {
            database.transaction(this::due).forEach(this::send);
        }
        return IDLE;
    }

    private void renew() {
        Instant now = clock.instant();
        queue = database.transaction(sql -> HandlerQueue.of(sql, handlers, handler, now));
        leased = database.transaction(sql -> {
            queue.lock(sql);
            boolean held = queue.row().lease(sql, instance, handler.timeout().plus(SENDING_WINDOW));
            if (held) {
                queue.skipResolved(sql, now);
            }
            return held;
        });
        renewedAt = now;
        metrics.refresh(() -> database.transaction(sql -> HandlerStatus.of(sql, handler, null)));
    }

    private List<Delivery> due(Sql sql) {
        Instant now = clock.instant();
        if (queue.row().isHeld(sql, now)) {
            return List.of();
        }
        sql.update("SET LOCAL enable_seqscan = off");
        int room = handler.concurrency() - busyLanes.size();
        List<Delivery> due = new ArrayList<>();
        for (boolean neverTried : List.of(true, false)) {
            if (!breaker.isOpen()) {
                due.addAll(queue.due(sql, neverTried, false, busyLanes, room, now));
            } else if (breaker.mayProbe(neverTried, now)) {
                // Probe with the newest event: it is the least likely to fail for the same reason as the last ones.
                due.addAll(queue.due(sql, neverTried, neverTried, busyLanes, 1, now));
            }
        }
        return due.stream()
                .sorted(Comparator.comparing(
                        delivery -> requireNonNull(delivery.standing().dueAt())))
                .limit(room)
                .toList();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A client's future never fails.
    private void send(Delivery delivery) {
        Optional<byte[]> payload = payloads.of(delivery);
        Instant now = clock.instant();
        if (now.isAfter(renewedAt.plus(SENDING_WINDOW)) || !busyLanes.add(delivery.lane())) {
            return;
        }
        breaker.sending(delivery);
        payload.map(bytes -> client.send(delivery, bytes))
                .orElseGet(() -> CompletableFuture.completedFuture(
                        DeliveryOutcome.unsent(delivery, "Kafka no longer holds it", now)))
                .thenAccept(outcome -> {
                    arrived.add(outcome);
                    onOutcome.run();
                });
    }

    /** Outcomes that the database did not take are kept, with their lanes busy, until it does. */
    private void record() {
        for (DeliveryOutcome outcome = arrived.poll(); outcome != null; outcome = arrived.poll()) {
            note(outcome);
        }
        if (unrecorded.isEmpty()) {
            return;
        }
        metrics.gaveUp(database.transaction(sql -> {
            queue.lock(sql);
            recordHandler(sql);
            return queue.record(sql, unrecorded, handler.backoff(), clock.instant());
        }));
        unrecorded.forEach(outcome -> busyLanes.remove(outcome.delivery().lane()));
        unrecorded.clear();
    }

    private void note(DeliveryOutcome outcome) {
        boolean wasDown = breaker.isOpen();
        breaker.note(outcome);
        metrics.note(outcome);
        unrecorded.add(outcome);
        if (outcome.delivered()) {
            payloads.forget(outcome.delivery());
        }
        if (breaker.isOpen() && !wasDown) {
            LOG.warn(
                    "The handler of {} seems to be down, and is only probed: {}",
                    handler.source(),
                    outcome.attempt().error());
        } else if (wasDown && !breaker.isOpen()) {
            LOG.info("The handler of {} is back", handler.source());
        }
    }

    private void recordHandler(Sql sql) {
        DeliveryAttempt failure = null;
        Instant deliveredAt = null;
        Instant heldUntil = null;
        for (DeliveryOutcome outcome : unrecorded) {
            DeliveryAttempt attempt = outcome.attempt();
            if (outcome.delivered()) {
                deliveredAt = attempt.end();
                continue;
            }
            failure = attempt;
            // Any other Retry-After may be about the one event, and must not hold up other payments.
            if (breaker.isOpen() || Objects.equals(attempt.status(), TOO_MANY_REQUESTS)) {
                Instant asked = attempt.end().plus(Collections.min(List.of(outcome.retryAfter(), LONGEST_HOLD)));
                heldUntil = heldUntil == null || asked.isAfter(heldUntil) ? asked : heldUntil;
            }
        }
        queue.row().note(sql, breaker.isOpen(), heldUntil, deliveredAt, failure);
    }

    @Override
    public void reset() {
        renewedAt = Instant.MIN;
        payloads.close();
    }

    /** Waits for the requests in flight, so that an orderly stop sends nothing twice. */
    @Override
    public void close() {
        payloads.close();
        Instant deadline = Instant.now().plus(CLOSING);
        record();
        while (!busyLanes.isEmpty() && Instant.now().isBefore(deadline)) {
            Threads.sleep(Duration.ofMillis(20));
            record();
        }
        if (busyLanes.isEmpty()) {
            database.run(sql -> queue.row().lease(sql, instance, Duration.ZERO));
        }
    }
}

package dev.semel.forwarder;

import static java.util.Objects.requireNonNull;

import dev.semel.common.Activity;
import dev.semel.common.BackgroundLoop;
import dev.semel.common.Threads;
import dev.semel.database.Database;
import dev.semel.database.Sql;
import dev.semel.ledger.Books;
import dev.semel.topics.Cluster;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends one handler's due events, a few at a time and never two of one payment, for as long as it holds the lease. */
final class Dispatcher implements BackgroundLoop.Step {
    private static final Logger LOG = LoggerFactory.getLogger(Dispatcher.class);
    private static final Duration IDLE = Duration.ofMillis(250);
    private static final Duration CLOSING = Duration.ofSeconds(10);

    private final Handlers handlers;
    private final Handler handler;
    private final Database database;
    private final SenderClock clock;
    private final SenderLease lease;
    private final RequestMaker requests;
    private final HandlerLog log;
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
        this.database = context.books().database();
        this.clock = new SenderClock(context.books().clock());
        this.lease = new SenderLease(context.instance(), handler);
        this.requests = new RequestMaker(context.cluster(), context.books(), handler);
        this.metrics = new HandlerMetrics(
                context.metrics(), handler.source(), context.books().clock());
        this.onOutcome = onOutcome;
        this.queue = database.transaction(
                sql -> HandlerQueue.of(sql, handlers, handler, context.books().now()));
        this.breaker = new CircuitBreaker(handler.backoff(), database.transaction(queue.row()::isDown));
        this.log = new HandlerLog(context.cluster(), database);
    }

    @Override
    public Duration run() {
        renewIfDue();
        record();
        if (!leased) {
            return IDLE;
        }
        log.check(queue, clock.now(), this::renewIfDue);
        List<RequestMaker.Prepared> prepared = requests.prepare(database.transaction(this::due));
        // Fetching the payloads may have taken a while.
        renewIfDue();
        if (!prepared.isEmpty()) {
            send(prepared);
        } else if (logNews()) {
            return Duration.ZERO;
        } else if (busyLanes.isEmpty()) {
            endHoldAfterFailover();
        }
        // The feeder and each outcome wake it, so only a retry that falls due needs the short pause.
        return Activity.OF_PROCESS.isQuiet() && metrics.hasEmptyQueue() ? SenderLease.BETWEEN_RENEWALS : IDLE;
    }

    private void renewIfDue() {
        Instant began = SenderClock.monotonic();
        if (began.isBefore(renewedAt.plus(SenderLease.BETWEEN_RENEWALS))) {
            return;
        }
        queue = database.transaction(sql -> HandlerQueue.of(sql, handlers, handler, clock.now()));
        Optional<SenderClock.Reading> held = database.transaction(sql -> {
            queue.lock(sql);
            if (!lease.hold(sql, queue)) {
                return Optional.empty();
            }
            SenderClock.Reading now = clock.align(sql, queue);
            queue.skipResolved(sql, now.wall());
            return Optional.of(now);
        });
        held.ifPresent(clock::set);
        leased = held.isPresent();
        if (!leased) {
            log.doubt();
            log.dropNotes();
        }
        renewedAt = began;
        metrics.refresh(() -> database.transaction(sql -> HandlerStatus.of(sql, handler, null)));
    }

    private List<Delivery> due(Sql sql) {
        Instant now = clock.now();
        int room = handler.concurrency() - busyLanes.size();
        if (room == 0 || queue.row().isHeld(sql, now)) {
            return List.of();
        }
        sql.update("SET LOCAL enable_seqscan = off");
        boolean probing = breaker.isOpen();
        List<Delivery> due = new ArrayList<>();
        if (!probing || breaker.mayProbe(true, SenderClock.monotonic())) {
            // The newest event is the least likely to fail for the same reason as the last ones.
            due.addAll(queue.fresh(sql, probing || requests.isHalted(), busyLanes, probing ? 1 : room));
        }
        if (!probing || breaker.mayProbe(false, SenderClock.monotonic())) {
            due.addAll(queue.retries(sql, busyLanes, probing ? 1 : room, now));
        }
        return due.stream()
                .sorted(Comparator.comparing(
                        delivery -> requireNonNull(delivery.standing().dueAt())))
                .limit(room)
                .toList();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A client's future never fails.
    private void send(List<RequestMaker.Prepared> prepared) {
        Set<String> counted =
                logEntry(prepared.stream().map(RequestMaker.Prepared::delivery).toList());
        for (RequestMaker.Prepared next : prepared) {
            Delivery delivery = next.delivery();
            if (counted.contains(delivery.eventId()) && maySend() && busyLanes.add(delivery.lane())) {
                breaker.sending(delivery);
                next.send().get().thenAccept(outcome -> {
                    arrived.add(outcome);
                    onOutcome.run();
                });
            }
        }
    }

    /** Whether an entry was written, so that there may be more. */
    private boolean logNews() {
        if (!leased || !log.isChecked() || !database.transaction(sql -> log.hasNews(sql, queue))) {
            return false;
        }
        logEntry(List.of());
        return log.isChecked();
    }

    /** Counts attempts in the database and then in Kafka. Answers with the IDs of the events that may now be sent. */
    private Set<String> logEntry(List<Delivery> attempts) {
        Set<String> counted = new HashSet<>();
        Optional<ForwardingLog.Entry> entry = database.transaction(sql -> {
            queue.lock(sql);
            counted.clear();
            if (!lease.isMine(sql, queue)) {
                return Optional.empty();
            }
            return log.next(sql, queue, clock.now(), () -> {
                if (!attempts.isEmpty() && !queue.row().isHeld(sql, clock.now())) {
                    counted.addAll(queue.countAttempts(
                            sql, attempts.stream().map(Delivery::eventId).toList()));
                }
                return attempts.stream()
                        .filter(next -> counted.contains(next.eventId()))
                        .toList();
            });
        });
        entry.ifPresentOrElse(log::commit, this::reset);
        return counted;
    }

    private void endHoldAfterFailover() {
        Function<Sql, Optional<RestoreHold>> ready =
                sql -> RestoreHold.of(sql, queue).filter(hold -> hold.failover() && hold.requeued());
        if (database.transaction(ready).isPresent()) {
            database.run(sql -> {
                queue.lock(sql);
                ready.apply(sql)
                        .ifPresent(hold ->
                                hold.resume(sql, queue, handler.source(), ResumePoint.LAST_SENT, "semel", clock.now()));
            });
        }
    }

    private boolean maySend() {
        return SenderClock.monotonic().isBefore(renewedAt.plus(SenderLease.SENDING_WINDOW));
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
            queue.row().note(sql, breaker.isOpen(), unrecorded, clock.now());
            return queue.record(sql, unrecorded, handler.backoff(), clock.now());
        }));
        unrecorded.forEach(outcome -> busyLanes.remove(outcome.delivery().lane()));
        unrecorded.clear();
    }

    private void note(DeliveryOutcome outcome) {
        boolean wasDown = breaker.isOpen();
        breaker.note(outcome, SenderClock.monotonic());
        metrics.note(outcome);
        unrecorded.add(outcome);
        if (outcome.delivered()) {
            requests.forget(outcome.delivery());
            log.noteDelivered(outcome.delivery());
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

    @Override
    public void reset() {
        renewedAt = Instant.MIN;
        log.doubt();
        requests.close();
    }

    /** Waits for the requests in flight, so that an orderly stop sends nothing twice. */
    @Override
    public void close() {
        requests.close();
        try (log) {
            Instant deadline = SenderClock.monotonic().plus(CLOSING);
            record();
            while ((logNews() || !busyLanes.isEmpty())
                    && SenderClock.monotonic().isBefore(deadline)) {
                Threads.sleep(Duration.ofMillis(20));
                record();
            }
            if (busyLanes.isEmpty()) {
                database.run(sql -> lease.release(sql, queue));
            }
        }
    }
}

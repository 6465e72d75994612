package dev.semel.consumer;

import static java.util.Objects.requireNonNull;

import dev.semel.common.Threads;
import dev.semel.database.Database;
import dev.semel.ledger.flow.Flow;
import dev.semel.ledger.flow.FlowSamples;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Adds what the ledger booked to the console's samples: off the booking thread, and at most once in two seconds. */
final class FlowRecorder {
    private static final Logger LOG = LoggerFactory.getLogger(FlowRecorder.class);
    private static final Executor SOON =
            CompletableFuture.delayedExecutor(2, TimeUnit.SECONDS, work -> Threads.start("flow", work));

    private final Database database;
    private final AtomicReference<Flow> unwritten = new AtomicReference<>(Flow.NONE);

    FlowRecorder(Database database) {
        this.database = database;
    }

    void add(Flow flow, Instant now) {
        if (!flow.equals(Flow.NONE) && Flow.NONE.equals(unwritten.getAndAccumulate(flow, Flow::plus))) {
            SOON.execute(() -> write(now));
        }
    }

    private void write(Instant at) {
        Flow flow = requireNonNull(unwritten.getAndSet(Flow.NONE));
        try {
            database.run(sql -> FlowSamples.add(sql, at, flow));
        } catch (RuntimeException e) {
            // Losing a sample only leaves a gap in a chart, and the role's health already reports an outage.
            LOG.debug("A sample of the flow was not written", e);
        }
    }
}

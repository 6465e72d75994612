package dev.semel.consumer;

import dev.semel.common.Health;
import dev.semel.common.Role;
import dev.semel.common.Threads;
import dev.semel.database.Database;
import dev.semel.ledger.Books;
import dev.semel.ledger.booking.DoubtCases;
import dev.semel.ledger.cases.PaidTwice;
import dev.semel.ledger.payloads.EventReader;
import dev.semel.providers.source.Sources;
import dev.semel.topics.Cluster;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The role that books events. It waits out any outage, and halts rather than skip a record. */
public final class LedgerConsumer implements Role {
    private static final Logger LOG = LoggerFactory.getLogger(LedgerConsumer.class);
    private static final Duration PAUSE = Duration.ofSeconds(1);
    private static final Duration CLOSING = Duration.ofSeconds(20);

    private final Supplier<ConsumerSession> sessions;
    private final Thread thread;
    private final ScheduledExecutorService sweeper;
    private final OutboxRelay relay;
    private volatile boolean leads;
    private volatile boolean closed;
    private volatile Health health = Health.waiting("Starting");

    /** {@code instance} is a name that outlives restarts, so that the group need not wait for a killed process. */
    public LedgerConsumer(
            Cluster cluster, String instance, Books books, Sources sources, Duration caseGrace, MeterRegistry metrics) {
        Database database = books.database();
        BatchWriter writer =
                new BatchWriter(database, books.ledger(), new EventReader(sources), metrics, books.clock());
        this.sessions = () -> new ConsumerSession(cluster, instance, database, writer);
        this.thread = Threads.start("ledger", this::run);
        this.relay = new OutboxRelay(cluster, books, () -> leads);
        Duration sweep = Collections.min(List.of(caseGrace, Duration.ofSeconds(5)));
        this.sweeper = Threads.every(
                sweep,
                "doubts",
                () -> database.run(sql -> {
                    DoubtCases.sweep(sql, caseGrace, books.clock().instant());
                    PaidTwice.sweep(sql, books.clock().instant());
                }));
    }

    private void run() {
        while (!closed) {
            try (ConsumerSession session = sessions.get()) {
                while (!closed) {
                    if (session.step()) {
                        report(Health.UP);
                    }
                    leads = session.leads();
                }
            } catch (RuntimeException e) {
                leads = false;
                report(Health.after(e));
                LOG.debug("The ledger's consumer stopped", e);
                Threads.sleep(PAUSE);
            }
        }
    }

    private void report(Health now) {
        if (!now.isUp() && !now.equals(health)) {
            LOG.warn("The ledger is not booking: {}", now.detail());
        }
        health = now;
    }

    @Override
    public Health health() {
        return health;
    }

    @Override
    public void close() {
        closed = true;
        Threads.stop(sweeper, CLOSING);
        Threads.join(thread, CLOSING);
        relay.close();
    }
}

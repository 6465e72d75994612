package dev.semel.api.resolution;

import dev.semel.api.operation.LeaseRenewer;
import dev.semel.api.operation.OperationLease;
import dev.semel.api.operation.OperationRecords;
import dev.semel.api.operation.OperationService;
import dev.semel.api.operation.OperationStore;
import dev.semel.api.operation.ProviderCaller;
import dev.semel.common.Activity;
import dev.semel.common.BackgroundLoop;
import dev.semel.common.Health;
import dev.semel.common.OutageException;
import dev.semel.common.RepeatedFailures;
import dev.semel.common.StallTimer;
import dev.semel.common.Threads;
import dev.semel.core.operation.Attempt;
import dev.semel.database.Database;
import dev.semel.database.Sql;
import dev.semel.ledger.Books;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks providers after unsettled operations. Leases make it safe on any number of instances. */
public final class Resolver implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Resolver.class);
    private static final int AT_ONCE = 256;

    /** A share, so that one hanging provider leaves room for the others. */
    private static final int FOR_ONE_ACCOUNT = 64;

    private static final int EACH_TICK = 32;

    private final Books books;
    private final Function<Sql, OperationRecords> records;
    private final OperationService operations;
    private final ProviderCaller providers;
    private final LeaseRenewer leases;

    private final Set<OperationLease> inHand = ConcurrentHashMap.newKeySet();
    private final ExecutorService askers = Executors.newCachedThreadPool(Threads.named("resolver"));
    private final RepeatedFailures failures = new RepeatedFailures(System::nanoTime);
    private final BackgroundLoop ticks;
    private final BackgroundLoop clockSteps;
    private volatile long resolvedAt = System.nanoTime();

    public Resolver(
            Books books,
            Function<Sql, OperationRecords> records,
            OperationService operations,
            ProviderCaller providers,
            LeaseRenewer leases) {
        this.books = books;
        this.records = records;
        this.operations = operations;
        this.providers = providers;
        this.leases = leases;

        this.ticks = BackgroundLoop.every(Duration.ofMillis(200), "resolver-schedule", this::tick);
        this.clockSteps = BackgroundLoop.every(Duration.ofSeconds(2), "resolver-clock", this::lookAhead);
    }

    private void lookAhead() {
        books.run(sql -> {
            OperationStore.endStretchedWaits(sql, books.now());
            if (OperationStore.isAnyDueBy(sql, books.now().plus(Activity.HORIZON))) {
                Activity.OF_PROCESS.note();
            }
        });
    }

    private void tick() {
        List<String> busy = inHand.stream()
                .collect(Collectors.groupingBy(OperationLease::account, Collectors.counting()))
                .entrySet()
                .stream()
                .filter(account -> account.getValue() >= FOR_ONE_ACCOUNT)
                .map(Map.Entry::getKey)
                .toList();
        List<OperationLease> due = books.transaction(sql -> records.apply(sql).isCurrent()
                ? OperationStore.takeDue(sql, books.now(), busy, Math.min(EACH_TICK, AT_ONCE - inHand.size()))
                : List.of());
        for (OperationLease operation : due) {
            Activity.OF_PROCESS.note();
            inHand.add(operation);
            askers.execute(() -> {
                String work = "resolving operation " + operation.id();
                try {
                    resolve(operation, false);
                    failures.clear(work);
                    resolvedAt = System.nanoTime();
                } catch (RuntimeException | Error e) {
                    failures.failed(work, Health.after(e));
                    LOG.atLevel(e instanceof OutageException ? org.slf4j.event.Level.DEBUG : org.slf4j.event.Level.WARN)
                            .addKeyValue("payment_id", operation.paymentId())
                            .setCause(e)
                            .log("Operation {} will be taken up again when its lease ends", operation.id());
                } finally {
                    inHand.remove(operation);
                }
            });
        }
    }

    /** Whether it can work at all. One operation that fails, or bad data, must not take the API out of service. */
    public Health health() {
        List<Health> blocked = failures.stalls().stream()
                .filter(stall -> stall.state() == Health.State.WAITING)
                .toList();
        boolean nothingMoves = blocked.size() > 1 && System.nanoTime() - resolvedAt > StallTimer.LIMIT.toNanos();
        return nothingMoves ? blocked.get(0) : ticks.lastingTrouble();
    }

    /** Not up while any one operation keeps failing. */
    public Health progress() {
        return failures.health();
    }

    /** Takes a leased operation. It asks the provider if that is due, or {@code now} is set. */
    public void resolve(OperationLease held, boolean now) {
        Database database = books.database();
        leases.holding(
                held,
                () -> database.transaction(sql -> operations.resume(records.apply(sql), held, now))
                        .map(ask -> {
                            List<Attempt> attempts = providers.ask(ask);
                            database.run(sql -> operations.finish(records.apply(sql), ask, attempts));
                            return attempts;
                        }));
    }

    @Override
    public void close() {
        clockSteps.close();
        ticks.close(Duration.ofSeconds(5));
        Threads.stop(askers, Duration.ofSeconds(5));
    }
}

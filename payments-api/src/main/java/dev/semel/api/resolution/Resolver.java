package dev.semel.api.resolution;

import dev.semel.api.operation.Attempt;
import dev.semel.api.operation.LeaseRenewer;
import dev.semel.api.operation.Operation;
import dev.semel.api.operation.OperationStore;
import dev.semel.api.operation.ProviderCaller;
import dev.semel.api.operation.Settler;
import dev.semel.common.BackgroundLoop;
import dev.semel.common.OutageException;
import dev.semel.common.Threads;
import dev.semel.database.Sql;
import dev.semel.ledger.Books;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks providers after unsettled operations. LeaseRenewer make it safe on any number of instances. */
public final class Resolver implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Resolver.class);
    private static final int AT_ONCE = 256;

    /** A share, so that one hanging provider leaves room for the others. */
    private static final int FOR_ONE_ACCOUNT = 64;

    private static final int EACH_TICK = 32;

    private final Books books;
    private final Settler settler;
    private final ProviderCaller providers;
    private final LeaseRenewer leases;
    private final Predicate<Sql> ledgerIsCurrent;
    private final Set<Operation> inHand = ConcurrentHashMap.newKeySet();
    private final ExecutorService askers = Executors.newCachedThreadPool(Threads.named("resolver"));
    private final BackgroundLoop ticks;

    public Resolver(
            Books books,
            Settler settler,
            ProviderCaller providers,
            LeaseRenewer leases,
            Predicate<Sql> ledgerIsCurrent) {
        this.books = books;
        this.settler = settler;
        this.providers = providers;
        this.leases = leases;
        this.ledgerIsCurrent = ledgerIsCurrent;
        this.ticks = BackgroundLoop.every(Duration.ofMillis(200), "resolver-schedule", this::tick);
    }

    private void tick() {
        List<String> busy =
                inHand.stream()
                        .collect(Collectors.groupingBy(Operation::account, Collectors.counting()))
                        .entrySet()
                        .stream()
                        .filter(account -> account.getValue() >= FOR_ONE_ACCOUNT)
                        .map(Map.Entry::getKey)
                        .toList();
        List<Operation> due = books.database()
                .transaction(sql -> ledgerIsCurrent.test(sql)
                        ? OperationStore.takeDue(
                                sql, books.clock().instant(), busy, Math.min(EACH_TICK, AT_ONCE - inHand.size()))
                        : List.of());
        for (Operation operation : due) {
            inHand.add(operation);
            askers.execute(() -> {
                try {
                    resolve(operation, false);
                } catch (RuntimeException e) {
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

    /** Takes a leased operation. It asks the provider if that is due, or {@code now} is set. */
    public void resolve(Operation held, boolean now) {
        leases.holding(held, () -> {
            Optional<Settler.Standing> toAsk = books.database().transaction(sql -> {
                Settler.Standing standing = settler.orphaned(sql, held);
                Instant nextAt = standing.operation().progress().nextAt();
                boolean due =
                        now || (nextAt != null && !nextAt.isAfter(books.clock().instant()));
                if (due && !standing.operation().state().isSettled()) {
                    return Optional.of(standing);
                }
                OperationStore.release(sql, held);
                return Optional.empty();
            });
            return toAsk.map(standing -> {
                List<Attempt> attempts =
                        providers.ask(standing.operation(), standing.payment().providerId());
                return books.database().transaction(sql -> settler.record(sql, held, attempts, false));
            });
        });
    }

    @Override
    public void close() {
        ticks.close(Duration.ofSeconds(5));
        Threads.stop(askers, Duration.ofSeconds(5));
    }
}

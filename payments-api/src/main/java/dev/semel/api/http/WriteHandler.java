package dev.semel.api.http;

import dev.semel.api.idempotency.IdempotencyStore;
import dev.semel.api.operation.Attempt;
import dev.semel.api.operation.LeaseRenewer;
import dev.semel.api.operation.Operation;
import dev.semel.api.operation.Operation.State;
import dev.semel.api.operation.OperationStore;
import dev.semel.api.operation.ProviderCaller;
import dev.semel.api.operation.Settler;
import dev.semel.common.OutageException;
import dev.semel.database.Database;
import dev.semel.database.LostRaceException;
import dev.semel.database.Sql;
import dev.semel.ledger.Books;
import dev.semel.providers.api.ProviderApi;
import dev.semel.web.Problem;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MutableHttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One write request: claim its key and commit its operation, call the provider, record the reply. */
final class WriteHandler {
    /** What the first transaction leaves to do. */
    private sealed interface Next {}

    private record Respond(HttpResponse<byte[]> response) implements Next {}

    private record Send(
            Operation operation, boolean first, @Nullable String providerId) implements Next {}

    private final Database database;
    private final OperationOpener opener;
    private final Settler settler;
    private final ProviderCaller providers;
    private final LeaseRenewer leases;
    private final Predicate<Sql> ledgerIsCurrent;
    private final Map<String, AtomicInteger> callsByAccount = new ConcurrentHashMap<>();
    private final Counter replays;
    private final Counter inFlight;
    private final Counter conflicts;

    WriteHandler(
            Books books,
            Settler settler,
            ProviderCaller providers,
            LeaseRenewer leases,
            Predicate<Sql> ledgerIsCurrent,
            MeterRegistry metrics) {
        this.database = books.database();
        this.opener = new OperationOpener(books, providers, settler);
        this.settler = settler;
        this.providers = providers;
        this.leases = leases;
        this.ledgerIsCurrent = ledgerIsCurrent;
        this.replays = metrics.counter("semel.api.repeats", "outcome", "replayed");
        this.inFlight = metrics.counter("semel.api.repeats", "outcome", "in_flight");
        this.conflicts = metrics.counter("semel.api.key.conflicts");
    }

    HttpResponse<byte[]> write(String merchant, String key, Supplier<WriteRequest> request) {
        try (Slot slot = new Slot()) {
            WriteRequest intent = read(merchant, key, request);
            IdempotencyStore.Claim claim = new IdempotencyStore.Claim(
                    merchant, key, intent.operationId(merchant, key), intent.fingerprint(), null);
            Next next = database.transaction(sql -> {
                Next decided = begin(sql, claim, intent);
                if (decided instanceof Send send) {
                    slot.take(send.operation().account());
                }
                return decided;
            });
            return next instanceof Send send
                    ? leases.holding(send.operation(), () -> send(claim, send))
                    : ((Respond) next).response();
        } catch (OutageException | LostRaceException e) {
            throw Problem.unavailable(
                            "The database is not answering, so the outcome cannot be told. Repeat the request with the same key.")
                    .with("code", "try_again");
        }
    }

    /** A 400 says that the key is free, which is false for a retry that has turned invalid, as when its source was renamed. */
    private WriteRequest read(String merchant, String key, Supplier<WriteRequest> request) {
        try {
            return request.get();
        } catch (Problem invalid) {
            if (!database.<Boolean>transaction(sql -> IdempotencyStore.isHeld(sql, merchant, key))) {
                throw invalid;
            }
            throw keyReused(
                    "This key was used for a valid request, and this one is not: " + invalid.getMessage(), List.of());
        }
    }

    private Problem keyReused(String detail, List<String> fields) {
        conflicts.increment();
        return new Problem(422, detail).with("code", "key_reused").with("fields", fields);
    }

    private Next begin(Sql sql, IdempotencyStore.Claim claim, WriteRequest intent) {
        Optional<IdempotencyStore.Claim> holder = IdempotencyStore.claim(sql, claim);
        if (holder.isPresent() && !holder.get().operationId().equals(claim.operationId())) {
            List<String> fields = claim.differencesFrom(holder.get());
            throw keyReused(
                    "This key was used for another request, which differs in: " + String.join(", ", fields), fields);
        }
        Optional<String> answer = holder.map(IdempotencyStore.Claim::answer);
        if (answer.isPresent()) {
            return replay(Receipts.stored(answer.get()));
        }
        Optional<Operation> known = OperationStore.find(sql, claim.operationId());
        if (known.isPresent() && known.get().state() != State.NOT_RUN) {
            return repeat(sql, claim, known.get());
        }
        if (holder.isPresent()) {
            throw new LostRaceException("The key was freed meanwhile");
        }
        requireCurrentLedger(sql);
        Operation operation = opener.open(sql, claim, intent, known);
        return operation.leased()
                ? new Send(operation, true, null)
                : replay(Receipts.of(sql, claim, settler.review(sql, operation)));
    }

    private Next repeat(Sql sql, IdempotencyStore.Claim claim, Operation known) {
        if (known.state() != State.SENDING) {
            return replay(Receipts.of(sql, claim, settler.review(sql, known)));
        }
        if (known.leased()) {
            throw stillRunning();
        }
        requireCurrentLedger(sql);
        Settler.Standing standing = settler.review(sql, known);
        if (standing.operation().state() == State.NOT_RUN) {
            throw new LostRaceException("The key was freed meanwhile");
        }
        if (standing.operation().state() != State.SENDING) {
            return replay(Receipts.of(sql, claim, standing));
        }
        // Its sender has died, so this request takes the lease and resumes the same operation.
        Operation taken = OperationStore.take(sql, known.id()).orElseThrow(this::stillRunning);
        return new Send(
                settler.orphaned(sql, taken).operation(),
                false,
                standing.payment().providerId());
    }

    private HttpResponse<byte[]> send(IdempotencyStore.Claim claim, Send send) {
        Operation operation = send.operation();
        List<Attempt> attempts =
                send.first() ? providers.sendFirst(operation) : providers.ask(operation, send.providerId());
        return database.transaction(sql -> {
            Settler.Standing standing = settler.record(sql, operation, attempts, send.first());
            if (standing.operation().state() != State.NOT_RUN) {
                return Receipts.of(sql, claim, standing);
            }
            IdempotencyStore.free(sql, claim);
            return Receipts.notRun(attempts.get(attempts.size() - 1).reply()).response();
        });
    }

    private void requireCurrentLedger(Sql sql) {
        if (!ledgerIsCurrent.test(sql)) {
            throw Problem.unavailable(
                            "Writes wait until the ledger is known to be up to date. Repeat the request with the same key.")
                    .with("code", "try_again");
        }
    }

    private Next replay(MutableHttpResponse<byte[]> response) {
        replays.increment();
        return new Respond(response.header("Idempotent-Replayed", "true"));
    }

    private Problem stillRunning() {
        inFlight.increment();
        return new Problem(409, "The first request with this key is still running. Repeat it unchanged.")
                .with("code", "key_in_use")
                .retryAfter(Duration.ofSeconds(1));
    }

    /** A request's place among an account's calls, so that one hanging provider cannot hold every thread. */
    private final class Slot implements AutoCloseable {
        private @Nullable AtomicInteger calls;

        void take(String account) {
            close();
            calls = callsByAccount.computeIfAbsent(account, name -> new AtomicInteger());
            if (calls.incrementAndGet()
                    > providers.of(account).map(ProviderApi::concurrency).orElse(1)) {
                throw Problem.unavailable(
                                "Too many calls to this provider are under way. Repeat the request with the same key.")
                        .with("code", "try_again");
            }
        }

        @Override
        public void close() {
            if (calls != null) {
                calls.decrementAndGet();
                calls = null;
            }
        }
    }
}

package dev.semel.api.http;

import dev.semel.api.idempotency.IdempotencyStore;
import dev.semel.api.idempotency.IdempotencyStore.Claim;
import dev.semel.api.operation.LeaseRenewer;
import dev.semel.api.operation.OperationRecords;
import dev.semel.api.operation.OperationService;
import dev.semel.api.operation.OperationService.Ask;
import dev.semel.api.operation.OperationService.Next;
import dev.semel.api.operation.ProviderCaller;
import dev.semel.api.operation.RefusedException;
import dev.semel.common.DatabaseRefusedException;
import dev.semel.common.LostRaceException;
import dev.semel.common.OutageException;
import dev.semel.core.OperationKind;
import dev.semel.core.operation.Attempt;
import dev.semel.core.operation.Instruction;
import dev.semel.core.operation.OperationRefusal;
import dev.semel.database.Database;
import dev.semel.database.Sql;
import dev.semel.database.audit.Audit;
import dev.semel.providers.UnsupportedException;
import dev.semel.providers.api.ProviderApi;
import dev.semel.web.Problem;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micronaut.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** One write request: claim its key and commit its operation, call the provider, record the reply. */
final class WriteHandler {
    private final Database database;
    private final Function<Sql, OperationRecords> records;
    private final OperationService operations;
    private final ProviderCaller providers;
    private final LeaseRenewer leases;
    private final Map<String, AtomicInteger> callsByAccount = new ConcurrentHashMap<>();
    private final Counter replays;
    private final Counter inFlight;
    private final Counter conflicts;

    WriteHandler(
            Database database,
            Function<Sql, OperationRecords> records,
            OperationService operations,
            ProviderCaller providers,
            LeaseRenewer leases,
            MeterRegistry metrics) {
        this.database = database;
        this.records = records;
        this.operations = operations;
        this.providers = providers;
        this.leases = leases;
        this.replays = metrics.counter("semel.api.repeats", "outcome", "replayed");
        this.inFlight = metrics.counter("semel.api.repeats", "outcome", "in_flight");
        this.conflicts = metrics.counter("semel.api.key.conflicts");
    }

    /** {@code apiKey} is the name of the caller's API key, and {@code key} the idempotency key. */
    HttpResponse<byte[]> write(String merchant, String apiKey, String key, Supplier<WriteRequest> parser) {
        try (Slot slot = new Slot()) {
            WriteRequest request = read(merchant, key, parser);
            Claim claim = new Claim(merchant, key, request.operationId(merchant, key), request.fingerprint(), null);
            Next next = database.transaction(sql -> {
                Next begun = begin(records.apply(sql), claim, request);
                if (begun instanceof Ask ask) {
                    slot.take(ask.lease().account());
                    Audit.record(
                            sql,
                            apiKey,
                            "api write",
                            new AuditedWrite(
                                    request.kind(),
                                    claim.operationId(),
                                    ask.lease().paymentId(),
                                    (Long) request.parameters().get("amount")));
                }
                return begun;
            });
            if (next instanceof Ask ask) {
                return Receipts.response(leases.holding(ask.lease(), () -> {
                    List<Attempt> attempts = providers.ask(ask);
                    return database.transaction(sql -> operations.finish(records.apply(sql), claim, ask, attempts));
                }));
            }
            replays.increment();
            return Receipts.response(next).header("Idempotent-Replayed", "true");
        } catch (RefusedException e) {
            throw counted(e.refusal());
        } catch (UnsupportedException e) {
            throw Problem.badField(e.field(), String.valueOf(e.getMessage()));
        } catch (OutageException | LostRaceException e) {
            throw Problem.unavailable(
                            "The database is not answering, so the outcome cannot be told. Repeat the request with the same key.")
                    .with("code", "try_again");
        } catch (DatabaseRefusedException e) {
            // The provider may have been called by now, so this must not look like a final answer.
            LoggerFactory.getLogger(WriteHandler.class).error("A write failed: {}", e.getMessage());
            throw Problem.unavailable(
                            "The database refuses this request until an operator mends it, so the outcome cannot be told. Repeat the request with the same key.")
                    .with("code", "try_again");
        }
    }

    /** A 400 says that the key is free, which is false for a retry that has turned invalid, as when its source was renamed. */
    private WriteRequest read(String merchant, String key, Supplier<WriteRequest> parser) {
        try {
            return parser.get();
        } catch (Problem invalid) {
            if (!database.<Boolean>transaction(sql -> IdempotencyStore.isHeld(sql, merchant, key))) {
                throw invalid;
            }
            throw counted(new OperationRefusal(
                    OperationRefusal.Reason.KEY_REUSED,
                    "This key was used for a valid request, and this one is not: " + invalid.getMessage(),
                    null,
                    Map.of("fields", List.of())));
        }
    }

    private Next begin(OperationRecords transaction, Claim claim, WriteRequest request) {
        if (request instanceof WriteRequest.OnPayment later) {
            return operations.modify(
                    transaction, claim, later.paymentId(), later.input(claim.operationId(), claim.key()));
        }
        WriteRequest.Pay pay = (WriteRequest.Pay) request;
        Instruction instruction = new Instruction(
                claim.operationId(),
                pay.kind(),
                pay.amount().minorUnits(),
                pay.amount().currency().getCurrencyCode(),
                pay.subAccount(),
                null,
                pay.charge(),
                null,
                pay.options(),
                null);
        return operations.pay(transaction, claim, pay.source().account(), instruction, pay.split());
    }

    private Problem counted(OperationRefusal refusal) {
        if (refusal.reason() == OperationRefusal.Reason.KEY_REUSED) {
            conflicts.increment();
        } else if (refusal.reason() == OperationRefusal.Reason.KEY_IN_USE) {
            inFlight.increment();
        }
        return Receipts.refused(refusal);
    }

    /** It leaves out the order and the idempotency key, which a merchant may make from a customer's ID. */
    private record AuditedWrite(
            OperationKind kind,
            String operation,
            String payment,
            @Nullable Long amount) {}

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

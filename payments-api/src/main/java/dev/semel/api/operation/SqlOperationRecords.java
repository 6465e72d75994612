package dev.semel.api.operation;

import dev.semel.api.idempotency.IdempotencyStore;
import dev.semel.api.idempotency.IdempotencyStore.Claim;
import dev.semel.core.Fact;
import dev.semel.core.operation.Attempt;
import dev.semel.core.operation.Operation;
import dev.semel.core.operation.OperationInput;
import dev.semel.core.operation.OwnFacts;
import dev.semel.core.operation.PaymentOperations;
import dev.semel.core.operation.ProviderRecord;
import dev.semel.database.Sql;
import dev.semel.ledger.Books;
import dev.semel.ledger.booking.RepeatPolicy;
import dev.semel.ledger.cases.Cases;
import dev.semel.ledger.cases.NewCase;
import dev.semel.ledger.events.Evidence;
import dev.semel.ledger.events.FactCodec;
import dev.semel.ledger.query.PaymentView;
import dev.semel.providers.api.Call;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The records in PostgreSQL.
 *
 * @param receipts writes the body of an answer
 */
public record SqlOperationRecords(
        Sql sql, Books books, Predicate<Sql> ledgerIsCurrent, BiFunction<PaymentView, Operation, String> receipts)
        implements OperationRecords {

    record Owner(String account, String paymentId) {}

    record StoredEvent(String eventId, @Nullable String facts) {}

    @Override
    public boolean isCurrent() {
        return ledgerIsCurrent.test(sql);
    }

    @Override
    public Optional<Claim> claim(Claim claim) {
        return IdempotencyStore.claim(sql, claim);
    }

    @Override
    public String storeAnswer(Claim claim, String answer) {
        return IdempotencyStore.store(sql, claim, answer);
    }

    @Override
    public void freeKey(Claim claim) {
        IdempotencyStore.free(sql, claim);
    }

    @Override
    public Optional<PaymentOperations> lockPayment(String merchant, String paymentId) {
        return books.payments()
                .lock(sql, books.accounts().of(merchant), paymentId)
                .map(this::read);
    }

    @Override
    public Optional<PaymentOperations> lockPaymentOf(String operationId) {
        return sql.first("SELECT account, payment_id FROM operations WHERE id = ?", Owner.class, operationId)
                .flatMap(owner -> books.payments().lock(sql, List.of(owner.account()), owner.paymentId()))
                .map(this::read);
    }

    private PaymentOperations read(PaymentView payment) {
        List<Operation> operations = new ArrayList<>();
        Set<String> leased = new HashSet<>();
        Map<String, OwnFacts.Key> ownEvents = new HashMap<>();
        for (OperationStore.Stored stored : OperationStore.of(sql, payment.id())) {
            Operation operation = stored.operation();
            operations.add(operation);
            if (stored.leased()) {
                leased.add(operation.id());
            }
            for (OwnFacts.Key key :
                    List.of(new OwnFacts.Key(operation.id(), false), new OwnFacts.Key(operation.id(), true))) {
                ownEvents.put(OperationEvidence.eventId(key), key);
            }
        }
        List<Fact> reported = new ArrayList<>();
        Map<OwnFacts.Key, List<Fact>> booked = new HashMap<>();
        for (StoredEvent event :
                sql.list("SELECT event_id, facts FROM events WHERE payment_id = ?", StoredEvent.class, payment.id())) {
            OwnFacts.Key own = ownEvents.get(event.eventId());
            if (own == null) {
                reported.addAll(FactCodec.decode(event.facts()));
            } else {
                booked.put(own, FactCodec.decode(event.facts()));
            }
        }
        return new PaymentOperations(
                payment.account(),
                payment.id(),
                new ProviderRecord(payment.providerId(), reported),
                operations,
                leased,
                booked);
    }

    @Override
    public void lockOrder(String merchant, String orderId) {
        sql.exists("SELECT pg_advisory_xact_lock(hashtextextended(?, 0))", "order/" + merchant + "/" + orderId);
    }

    @Override
    public List<OperationInput.OrderPayment> otherPayments(String account, String orderId, String paymentId) {
        // OFFSET 0 makes the order's index go first. A payment that a restore has left missing closes its order too,
        // and a withdrawn one never does.
        return sql.list("""
                SELECT id, state, EXISTS (SELECT FROM operations WHERE payment_id = attempts.id AND split) AS split
                FROM (SELECT id, state, account, listed FROM payments WHERE order_id = ? AND details::json -> 'withdrawn' IS NULL
                      UNION ALL SELECT id, state, account, true FROM missing_payments WHERE order_id = ? OFFSET 0) attempts
                WHERE listed AND id <> ? AND account IN (
                    SELECT account FROM accounts WHERE merchant = (SELECT merchant FROM accounts WHERE account = ?))
                """, OperationInput.OrderPayment.class, orderId, orderId, paymentId, account);
    }

    @Override
    public OperationLease begin(String account, String paymentId, Operation operation, Call call) {
        return OperationStore.begin(sql, account, paymentId, operation, call);
    }

    @Override
    public void save(Operation operation) {
        OperationStore.save(sql, operation, books.now());
    }

    @Override
    public Optional<OperationLease> take(String operationId) {
        return OperationStore.take(sql, operationId);
    }

    @Override
    public void release(OperationLease held) {
        OperationStore.release(sql, held);
    }

    @Override
    public void log(String operationId, Attempt attempt) {
        sql.update(
                "INSERT INTO attempts (operation_id, at, action, outcome) VALUES (?, ?, ?, ?)",
                operationId,
                attempt.at(),
                attempt.action(),
                attempt.outcome());
    }

    @Override
    public void book(List<Evidence> evidence) {
        books.ledger().book(sql, RepeatPolicy.REPLACE, evidence);
    }

    @Override
    public void openCase(NewCase opened) {
        Cases.reopen(sql, opened, books.clock().instant());
    }

    @Override
    public void closeCase(String id, String reason) {
        Cases.closeByItself(sql, List.of(id), reason, books.clock().instant());
    }

    @Override
    public String receipt(String account, String paymentId, Operation operation) {
        return receipts.apply(
                books.payments().find(sql, List.of(account), paymentId).orElseThrow(), operation);
    }
}

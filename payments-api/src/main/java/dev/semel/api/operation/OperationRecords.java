package dev.semel.api.operation;

import dev.semel.api.idempotency.IdempotencyStore.Claim;
import dev.semel.core.operation.Attempt;
import dev.semel.core.operation.Operation;
import dev.semel.core.operation.OperationInput;
import dev.semel.core.operation.PaymentOperations;
import dev.semel.ledger.cases.NewCase;
import dev.semel.ledger.events.Evidence;
import dev.semel.providers.api.Call;
import java.util.List;
import java.util.Optional;

/** What {@link OperationService} reads and writes, within one transaction. The simulation keeps these in memory. */
public interface OperationRecords {

    /** False while a restored database catches up, when nothing may be sent. */
    boolean isCurrent();

    /** Claims the key, or else answers with the claim that holds it. */
    Optional<Claim> claim(Claim claim);

    /** The first answer stored is the answer for good, and is the one returned. */
    String storeAnswer(Claim claim, String answer);

    void freeKey(Claim claim);

    /** The payment cannot change until the transaction ends. */
    Optional<PaymentOperations> lockPayment(String merchant, String paymentId);

    Optional<PaymentOperations> lockPaymentOf(String operationId);

    /** Racing requests for one order take turns, so that the second sees the first. */
    void lockOrder(String merchant, String orderId);

    /** An order's other payments, at any account of the merchant's. */
    List<OperationInput.OrderPayment> otherPayments(String account, String orderId, String paymentId);

    /** Stores a new operation, or arms again one that never ran. One that is SENDING starts out leased. */
    OperationLease begin(String account, String paymentId, Operation operation, Call call);

    /** Also marks it as reviewed, so that only newer evidence wakes it. */
    void save(Operation operation);

    Optional<OperationLease> take(String operationId);

    void release(OperationLease held);

    void log(String operationId, Attempt attempt);

    /** Evidence replaces what is stored under its key. */
    void book(List<Evidence> evidence);

    /** Opens the case even if an operator has resolved it before. */
    void openCase(NewCase opened);

    void closeCase(String id, String reason);

    /** The body of the answer to a write. */
    String receipt(String account, String paymentId, Operation operation);
}

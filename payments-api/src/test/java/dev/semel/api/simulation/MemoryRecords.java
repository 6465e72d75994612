package dev.semel.api.simulation;

import static java.util.Objects.requireNonNull;

import dev.semel.api.idempotency.IdempotencyStore.Claim;
import dev.semel.api.operation.OperationLease;
import dev.semel.api.operation.OperationRecords;
import dev.semel.core.Fact;
import dev.semel.core.Ids;
import dev.semel.core.Payment;
import dev.semel.core.Reading;
import dev.semel.core.Subject;
import dev.semel.core.Totals;
import dev.semel.core.operation.Attempt;
import dev.semel.core.operation.Operation;
import dev.semel.core.operation.OperationInput;
import dev.semel.core.operation.OperationState;
import dev.semel.core.operation.OwnFacts;
import dev.semel.core.operation.PaymentOperations;
import dev.semel.ledger.cases.CaseEvidence;
import dev.semel.ledger.cases.NewCase;
import dev.semel.ledger.events.Cause;
import dev.semel.ledger.events.Evidence;
import dev.semel.ledger.events.ProviderKey;
import dev.semel.providers.api.Call;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The database, in memory. A run has one merchant and one order, and its transactions never overlap. */
final class MemoryRecords implements OperationRecords {
    record Row(Operation operation, OperationLease lease, long leasedUntil, boolean woken) {}

    record CaseRow(NewCase opened, boolean open) {
        String operation() {
            return ((CaseEvidence.UnresolvedCall) opened.evidence()).operation();
        }
    }

    final Map<String, Row> operations = new LinkedHashMap<>();
    final Map<String, MemoryPayment> payments = new LinkedHashMap<>();
    final Map<String, CaseRow> cases = new LinkedHashMap<>();
    final Map<String, Claim> keys = new HashMap<>();
    /** Payments' IDs, by account and the provider's ID or the operation's. */
    private final Map<ProviderKey, String> names = new HashMap<>();

    private final SeededWorld time;
    boolean current = true;

    MemoryRecords(SeededWorld time) {
        this.time = time;
    }

    MemoryRecords copy() {
        MemoryRecords copy = new MemoryRecords(time);
        copy.operations.putAll(operations);
        copy.payments.putAll(payments);
        copy.cases.putAll(cases);
        copy.keys.putAll(keys);
        copy.names.putAll(names);
        copy.current = current;
        return copy;
    }

    @Override
    public boolean isCurrent() {
        return current;
    }

    @Override
    public Optional<Claim> claim(Claim claim) {
        return Optional.ofNullable(keys.putIfAbsent(claim.key(), claim));
    }

    @Override
    public String storeAnswer(Claim claim, String answer) {
        Claim stored = keys.computeIfPresent(
                claim.key(),
                (key, held) -> held.answer() != null
                        ? held
                        : new Claim(held.merchant(), key, held.operationId(), held.fingerprint(), answer));
        return stored == null ? answer : requireNonNull(stored.answer());
    }

    @Override
    public void freeKey(Claim claim) {
        keys.remove(claim.key());
    }

    @Override
    public Optional<PaymentOperations> lockPayment(String merchant, String paymentId) {
        MemoryPayment payment = payments.get(paymentId);
        if (payment == null) {
            return Optional.empty();
        }
        List<Operation> own = new ArrayList<>();
        Set<String> leased = new HashSet<>();
        for (Row row : operations.values()) {
            if (row.lease().paymentId().equals(paymentId)) {
                own.add(row.operation());
                if (row.leasedUntil() > time.now()) {
                    leased.add(row.operation().id());
                }
            }
        }
        return Optional.of(
                new PaymentOperations(payment.account, paymentId, payment.provider(), own, leased, payment.own));
    }

    @Override
    public Optional<PaymentOperations> lockPaymentOf(String operationId) {
        Row row = operations.get(operationId);
        return row == null ? Optional.empty() : lockPayment("", row.lease().paymentId());
    }

    @Override
    public void lockOrder(String merchant, String orderId) {}

    @Override
    public List<OperationInput.OrderPayment> otherPayments(String account, String orderId, String paymentId) {
        List<OperationInput.OrderPayment> others = new ArrayList<>();
        for (MemoryPayment other : payments.values()) {
            Payment payment = other.derived().payment();
            if (!other.id.equals(paymentId)
                    && !payment.withdrawn()
                    && orderId.equals(payment.references().get(Fact.ReferenceKind.ORDER))) {
                others.add(new OperationInput.OrderPayment(other.id, payment.state(), false));
            }
        }
        return others;
    }

    @Override
    public OperationLease begin(String account, String paymentId, Operation operation, Call call) {
        Row earlier = operations.get(operation.id());
        if (earlier != null && earlier.operation().state() != OperationState.NOT_RUN) {
            throw new AssertionError("Operation " + operation.id() + " began twice");
        }
        OperationLease lease = new OperationLease(
                operation.id(),
                account,
                paymentId,
                earlier == null ? 1 : earlier.lease().lease() + 1,
                call);
        operations.put(
                operation.id(),
                new Row(operation, lease, operation.state() == OperationState.SENDING ? Long.MAX_VALUE : 0, false));
        time.note(() -> "begin " + operation);
        return lease;
    }

    @Override
    public void save(Operation operation) {
        Row row = requireNonNull(operations.get(operation.id()));
        operations.put(operation.id(), new Row(operation, row.lease(), row.leasedUntil(), false));
        time.note(() -> "save " + operation.id() + " " + operation.status() + " " + operation.retry() + " "
                + operation.decision());
    }

    /** A live holder renews its lease, so it lasts until {@link #expire} or {@link #release}. */
    @Override
    public Optional<OperationLease> take(String operationId) {
        Row row = requireNonNull(operations.get(operationId));
        if (row.leasedUntil() > time.now()) {
            return Optional.empty();
        }
        OperationLease old = row.lease();
        OperationLease lease =
                new OperationLease(operationId, old.account(), old.paymentId(), old.lease() + 1, old.call());
        operations.put(operationId, new Row(row.operation(), lease, Long.MAX_VALUE, row.woken()));
        return Optional.of(lease);
    }

    @Override
    public void release(OperationLease held) {
        expire(held, 0);
    }

    void expire(OperationLease held, long delay) {
        operations.computeIfPresent(
                held.id(),
                (id, row) -> row.lease().lease() == held.lease()
                        ? new Row(row.operation(), row.lease(), time.now() + delay, row.woken())
                        : row);
    }

    @Override
    public void log(String operationId, Attempt attempt) {}

    @Override
    public void book(List<Evidence> batch) {
        for (Evidence evidence : batch) {
            Reading.AboutPayment reading =
                    evidence.reading(Reading.AboutPayment.class).orElseThrow();
            String eventId = evidence.key().id();
            if (evidence.cause() == Cause.OPERATOR || operations.containsKey(eventId)) {
                OwnFacts.Key key = evidence.cause() == Cause.OPERATOR
                        ? new OwnFacts.Key(requireNonNull(cases.get(eventId)).operation(), true)
                        : new OwnFacts.Key(eventId, false);
                time.note(() -> "book " + key + " " + reading.facts());
                store(paymentOf(evidence.key().account(), reading.subject()).withOwn(key, reading.facts()));
            } else {
                book(evidence.key().account(), eventId, reading);
            }
        }
    }

    void book(String account, String eventId, Reading.AboutPayment reading) {
        time.note(() -> "book " + eventId + " " + reading);
        Subject subject = reading.subject();
        store(paymentOf(account, subject)
                .withReported(
                        subject.link() == Subject.Link.OWN ? "" : subject.id(), Map.of(eventId, reading.facts())));
    }

    /** As in the ledger, a call's payment takes in the first payment that carries the call's ID. A second stands alone. */
    private MemoryPayment paymentOf(String account, Subject subject) {
        ProviderKey name = new ProviderKey(account, subject.id());
        if (subject.operation() == null) {
            return named(name, subject.id());
        }
        MemoryPayment made = named(new ProviderKey(account, subject.operation()), null);
        if (subject.link() == Subject.Link.OWN) {
            return made;
        }
        if (made.providerId != null) {
            return named(name, subject.id());
        }
        MemoryPayment early = payments.remove(names.put(name, made.id));
        return early == null ? made : made.withReported(subject.id(), early.reported);
    }

    private MemoryPayment named(ProviderKey name, @Nullable String providerId) {
        String id = names.computeIfAbsent(name, unknown -> Ids.payment(name.account(), name.id()));
        return payments.computeIfAbsent(
                id, unknown -> new MemoryPayment(id, name.account(), providerId, Map.of(), Map.of()));
    }

    private void store(MemoryPayment payment) {
        payments.put(payment.id, payment);
        operations.replaceAll(
                (id, row) -> row.operation().isOpen() && row.lease().paymentId().equals(payment.id)
                        ? new Row(row.operation(), row.lease(), row.leasedUntil(), true)
                        : row);
    }

    @Override
    public void openCase(NewCase opened) {
        time.note(() -> "case: " + opened.summary());
        cases.put(opened.id(), new CaseRow(opened, true));
    }

    @Override
    public void closeCase(String id, String reason) {
        cases.computeIfPresent(id, (same, row) -> new CaseRow(row.opened(), false));
    }

    /** Like the real one, it shows the payment's totals of the moment. */
    @Override
    public String receipt(String account, String paymentId, Operation operation) {
        Totals totals =
                requireNonNull(payments.get(paymentId)).derived().payment().totals();
        String next = operation.status().nextAction();
        return paymentId + " " + operation.state() + " "
                + (next == null ? "none" : next.contains("expired") ? "expired" : "step") + " " + totals.captured()
                + " " + totals.refunded();
    }
}

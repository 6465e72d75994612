package dev.semel.api.http;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.semel.api.idempotency.IdempotencyStore;
import dev.semel.api.operation.Operation;
import dev.semel.api.operation.Operation.Progress;
import dev.semel.api.operation.Operation.State;
import dev.semel.api.operation.OperationStore;
import dev.semel.api.operation.Outcomes;
import dev.semel.api.operation.Placeholder;
import dev.semel.api.operation.ProviderCaller;
import dev.semel.api.operation.Settler;
import dev.semel.core.Fact;
import dev.semel.core.Ids;
import dev.semel.core.OperationKind;
import dev.semel.core.PaymentState;
import dev.semel.database.Sql;
import dev.semel.ledger.Books;
import dev.semel.ledger.events.StoredFacts;
import dev.semel.ledger.query.PaymentView;
import dev.semel.providers.UnsupportedException;
import dev.semel.providers.api.Call;
import dev.semel.providers.api.Instruction;
import dev.semel.providers.api.ProviderApi;
import dev.semel.web.Problem;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;

/** Makes the operation for a freshly claimed key, in the claim's transaction. */
final class OperationOpener {
    private final Books books;
    private final ProviderCaller providers;
    private final Settler settler;

    OperationOpener(Books books, ProviderCaller providers, Settler settler) {
        this.books = books;
        this.providers = providers;
        this.settler = settler;
    }

    /**
     * Answers with an operation that is leased and ready to send. But where the books already hold its effects, as
     * after a restore, it is only recorded.
     *
     * @param earlier the same request's operation, if that proved to have had no effect
     */
    Operation open(Sql sql, IdempotencyStore.Claim claim, WriteRequest intent, Optional<Operation> earlier) {
        Operation operation = intent instanceof WriteRequest.Pay pay
                ? payment(sql, claim, pay, earlier)
                : modification(sql, claim, (WriteRequest.Modify) intent, earlier);
        Operation stored = OperationStore.begin(sql, operation);
        Placeholder.book(sql, books, stored);
        return stored;
    }

    private Operation payment(
            Sql sql, IdempotencyStore.Claim claim, WriteRequest.Pay intent, Optional<Operation> earlier) {
        String account = intent.source().account();
        String paymentId = Ids.payment(account, claim.operationId());
        Instruction instruction = new Instruction(
                claim.operationId(),
                intent.kind(),
                intent.amount().minorUnits(),
                intent.amount().currency().getCurrencyCode(),
                intent.subAccount(),
                null,
                intent.charge());
        Call call = prepare(account, instruction, "source");
        // One that never ran is FAILED. If it is anything more, a later try did run, and a restore has lost the record.
        boolean ran = books.payments()
                .find(sql, List.of(account), paymentId)
                .filter(payment -> earlier.isEmpty() || payment.state() != PaymentState.FAILED)
                .isPresent();
        if (!ran) {
            Guards.requireUnpaid(sql, books, claim.merchant(), intent, paymentId);
        }
        return operation(claim, instruction, call, account, paymentId, intent.split(), 0, ran);
    }

    private Operation modification(
            Sql sql, IdempotencyStore.Claim claim, WriteRequest.Modify intent, Optional<Operation> earlier) {
        List<String> accounts = books.accounts().of(claim.merchant());
        PaymentView locked = books.payments()
                .lock(sql, accounts, intent.paymentId())
                .orElseThrow(() -> new Problem(404, "No such payment"));
        Optional<Long> done = amountAlreadyMoved(sql, claim.operationId(), intent, locked);
        OperationStore.unresolved(sql, locked.id()).stream()
                .filter(other -> !other.leased())
                .forEach(other -> settler.orphaned(sql, other));
        // Read again: looking at them may have settled some, and begun a capture.
        List<Operation> unresolved = OperationStore.unresolved(sql, locked.id());
        PaymentView payment = books.payments().lock(sql, accounts, locked.id()).orElseThrow();
        // One provider key always goes with one request, so an amount that was left open stays as it first was.
        Long asked = earlier.map(operation -> operation.instruction().amount()).orElse(intent.amount());
        long amount = done.orElseGet(() -> Guards.amountFor(intent.kind(), asked, payment, unresolved));
        Instruction instruction = new Instruction(
                claim.operationId(),
                intent.kind(),
                amount,
                requireNonNull(payment.currency()),
                payment.subAccount(),
                payment.providerId(),
                null);
        return operation(
                claim,
                instruction,
                prepare(payment.account(), instruction, "id"),
                payment.account(),
                payment.id(),
                false,
                payment.captured(),
                done.isPresent());
    }

    private static Optional<Long> amountAlreadyMoved(
            Sql sql, String operationId, WriteRequest.Modify intent, PaymentView payment) {
        if (intent.kind() == OperationKind.REFUND) {
            String refundId = Ids.refund(payment.account(), operationId);
            return payment.refunds().stream()
                    .filter(refund -> refund.id().equals(refundId) && refund.providerId() != null)
                    .map(PaymentView.Refund::amount)
                    .findFirst();
        }
        return Outcomes.answerTo(operationId, StoredFacts.of(sql, payment.id())) == Fact.Outcome.UNKNOWN
                ? Optional.empty()
                : Optional.of(requireNonNullElse(intent.amount(), payment.amount()));
    }

    private Call prepare(String account, Instruction instruction, String field) {
        ProviderApi api = providers
                .of(account)
                .orElseThrow(
                        () -> Problem.badField(
                                field,
                                "leads to a source that Semel cannot call: it needs provider stripe or adyen, and an api key in its settings"));
        try {
            return api.prepare(instruction);
        } catch (UnsupportedException e) {
            throw Problem.badField(e.field(), String.valueOf(e.getMessage()));
        }
    }

    private Operation operation(
            IdempotencyStore.Claim claim,
            Instruction instruction,
            Call call,
            String account,
            String paymentId,
            boolean split,
            long capturedBefore,
            boolean ran) {
        Instant now = books.clock().instant().truncatedTo(ChronoUnit.MILLIS);
        return new Operation(
                instruction,
                call,
                account,
                paymentId,
                claim.key(),
                split,
                capturedBefore,
                now,
                Progress.starting(ran ? State.UNKNOWN : State.SENDING, now),
                0,
                !ran);
    }
}

package dev.semel.api.operation;

import static java.util.Objects.requireNonNull;

import dev.semel.common.BadInputException;
import dev.semel.core.Fact;
import dev.semel.core.Money;
import dev.semel.core.OperationKind;
import dev.semel.database.Sql;
import dev.semel.ledger.Books;
import dev.semel.ledger.booking.RepeatPolicy;
import dev.semel.ledger.cases.CaseEvidence;
import dev.semel.ledger.cases.CaseKind;
import dev.semel.ledger.cases.Cases;
import dev.semel.ledger.cases.NewCase;
import dev.semel.ledger.events.Cause;
import dev.semel.ledger.events.Evidence;
import dev.semel.ledger.events.ProviderKey;
import dev.semel.ledger.query.PaymentView;
import java.time.Instant;
import java.util.List;

/** The case for an operation whose schedule ended without an outcome, and an operator's decision on it. */
public final class UnresolvedCase {
    private UnresolvedCase() {}

    public static String id(Operation operation) {
        return NewCase.id(CaseKind.UNRESOLVED_PAYMENT, operation.id());
    }

    public static NewCase of(Operation operation) {
        return new NewCase(
                id(operation),
                CaseKind.UNRESOLVED_PAYMENT,
                operation.account(),
                null,
                operation.paymentId(),
                "The provider never gave the outcome of a %s of %s"
                        .formatted(operation.kind(), operation.instruction().money()),
                new CaseEvidence.UnresolvedCall(
                        operation.id(),
                        operation.idempotencyKey(),
                        operation.createdAt(),
                        operation.progress().asks(),
                        null));
    }

    /** Books the decision as a fact. It is a lower bound or a stand-in, so the provider's late word adds nothing to it. */
    public static void decide(Sql sql, Books books, Cases.Case found, boolean succeeded) {
        PaymentView payment = books.payments()
                .lock(sql, List.of(found.account()), requireNonNull(found.paymentId()))
                .orElseThrow();
        Operation operation = OperationStore.find(sql, ((CaseEvidence.UnresolvedCall) found.evidence()).operation())
                .orElseThrow();
        if (operation.state().isSettled()) {
            throw new BadInputException("The outcome is already known: " + operation.state());
        }
        Instant now = books.clock().instant();
        books.ledger()
                .book(
                        sql,
                        RepeatPolicy.FIRST_WINS,
                        List.of(Evidence.of(
                                new ProviderKey(operation.account(), found.id()),
                                "operator.decision",
                                Cause.OPERATOR,
                                now,
                                operation.subject(),
                                facts(operation, payment, succeeded, now))));
        OperationStore.save(
                sql,
                operation.with(operation
                        .progress()
                        .ended(
                                succeeded ? Operation.State.SUCCEEDED : Operation.State.FAILED,
                                succeeded ? null : "decided_by_operator")));
    }

    private static List<Fact> facts(Operation operation, PaymentView payment, boolean succeeded, Instant now) {
        Money amount = operation.instruction().money();
        Instant at = operation.createdAt();
        Fact.Outcome outcome = succeeded ? Fact.Outcome.SUCCEEDED : Fact.Outcome.REJECTED;
        if (operation.kind() == OperationKind.REFUND) {
            // Once the provider has named the refund, only a fact under that name counts.
            String name = operation
                    .refundIn(payment)
                    .map(PaymentView.Refund::providerId)
                    .orElse(operation.id());
            return List.of(new Fact.Refund(name, operation.id(), amount, outcome, at, at));
        }
        if (!succeeded) {
            return List.of(
                    operation.kind().makesPayment()
                            ? new Fact.Progress(Fact.Stage.FAILED, now)
                            : new Fact.Answer(operation.id(), outcome, now));
        }
        return List.of(
                switch (operation.kind()) {
                    case AUTHORIZATION -> new Fact.Progress(Fact.Stage.AUTHORIZED, at);
                    case CANCEL -> new Fact.Progress(Fact.Stage.CANCELED, at);
                    default ->
                        new Fact.CapturedTotal(
                                amount.withMinorUnits(operation.capturedBefore() + amount.minorUnits()),
                                Fact.Basis.ASSUMED,
                                at);
                });
    }
}

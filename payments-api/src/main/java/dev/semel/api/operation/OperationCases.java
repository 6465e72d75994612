package dev.semel.api.operation;

import static java.util.Objects.requireNonNull;

import dev.semel.core.operation.CaseReason;
import dev.semel.core.operation.Operation;
import dev.semel.ledger.cases.CaseEvidence;
import dev.semel.ledger.cases.CaseKind;
import dev.semel.ledger.cases.NewCase;

/** The cases that the machine opens, in an operator's words. */
final class OperationCases {
    private OperationCases() {}

    /** An operation has one case for its outcome, whatever the reason. */
    static String id(String operationId) {
        return NewCase.id(CaseKind.UNRESOLVED_PAYMENT, operationId);
    }

    static String id(String operationId, CaseReason reason) {
        return NewCase.id(kindOf(reason), operationId);
    }

    /** Why a case closes by itself. */
    static String ending(Operation operation, CaseReason reason) {
        if (reason == CaseReason.NOT_RETURNED) {
            return "The money has gone back, or is on its way";
        }
        return operation.state().isSettled() ? "The outcome is now known" : "Semel is following the payment up again";
    }

    private static CaseKind kindOf(CaseReason reason) {
        return switch (reason) {
            case NO_OUTCOME, OTHER_AMOUNT, NOT_CANCELLED, NOT_NAMED -> CaseKind.UNRESOLVED_PAYMENT;
            case NOT_RETURNED -> CaseKind.WITHDRAWN_CHECKOUT_PAID;
            case CONTRADICTED -> CaseKind.DECISION_CONTRADICTED;
        };
    }

    static NewCase of(String account, String paymentId, Operation operation, CaseReason reason) {
        CaseKind kind = kindOf(reason);
        return new NewCase(
                NewCase.id(kind, operation.id()),
                kind,
                account,
                null,
                paymentId,
                summary(operation, reason),
                new CaseEvidence.UnresolvedCall(
                        operation.id(),
                        operation.idempotencyKey(),
                        operation.createdAt(),
                        operation.retry().asks(),
                        null));
    }

    private static String summary(Operation operation, CaseReason reason) {
        String call = operation.kind() + " of " + operation.instruction().money();
        return switch (reason) {
            case NO_OUTCOME -> "The provider never gave the outcome of a " + call;
            case OTHER_AMOUNT ->
                "The provider answered a " + call + " with another amount or currency. The books hold the provider's";
            case NOT_CANCELLED -> "A shopper left a " + call + " unfinished, and the provider refused to cancel it";
            case NOT_NAMED ->
                "An operator confirmed the authorisation of a " + call
                        + ", but capturing it needs the provider's ID. Have the provider send its webhook again";
            case NOT_RETURNED ->
                "A shopper finished a " + call
                        + " that the merchant had cancelled, and Semel could not give the money back";
            case CONTRADICTED ->
                "An operator decided that a " + call + " had "
                        + (requireNonNull(operation.decision()).succeeded() ? "succeeded" : "failed")
                        + ", and the provider says otherwise. The books now follow the provider";
        };
    }
}

package dev.semel.core.operation;

import dev.semel.core.OperationKind;
import dev.semel.core.Payment;
import dev.semel.core.PaymentState;
import dev.semel.core.operation.Operation.Retry;
import dev.semel.core.operation.Operation.Status;

/**
 * Cancels a checkout that the provider cannot be told to close, such as an Adyen session. The order is free at once. An old
 * browser tab can still pay the checkout, and that money is then given back.
 */
final class Withdrawal {

    private Withdrawal() {}

    /** It needs no call, so it succeeds as it begins. */
    static Operation carriedOut(Operation cancellation) {
        return cancellation.with(Status.of(OperationState.SUCCEEDED)).with(new Retry(false, 0, 0, null));
    }

    static boolean hasHappened(StepDraft draft) {
        return draft.has(Operation::isWithdrawal);
    }

    static void review(StepDraft draft) {
        Operation checkout = draft.maker().orElse(null);
        if (checkout == null || !hasHappened(draft) || !draft.isUnderReview(checkout)) {
            return;
        }
        // Provisional, so that a late payment wakes it.
        Operation ended = checkout.with(Status.failed("canceled").provisionally())
                .with(checkout.retry().noMoreSends().at(null));
        draft.put(ended.withCase(giveBack(draft, ended) ? null : CaseReason.NOT_RETURNED));
    }

    /** False if the payment holds money and the one call for it has been used, or cannot be made. */
    private static boolean giveBack(StepDraft draft, Operation checkout) {
        Payment books = draft.books();
        boolean held = books.state() == PaymentState.AUTHORIZED;
        long amount = held
                ? books.amount()
                : Guards.left(OperationKind.REFUND, books) - books.totals().chargedBack();
        boolean underWay = draft.has(other -> !other.state().isSettled()
                && (other.kind() == OperationKind.CANCEL || other.kind() == OperationKind.REFUND));
        if (amount <= 0 || underWay) {
            return true;
        }
        OperationKind kind = held ? OperationKind.CANCEL : OperationKind.REFUND;
        String id = kind.id(checkout.id(), "withdrawn");
        if (draft.find(id).isPresent() || !draft.context().capabilities().canCall()) {
            return false;
        }
        draft.beginFollowUp(checkout, id, kind, amount);
        return true;
    }
}

package dev.semel.core.operation;

import dev.semel.core.Ids;
import dev.semel.core.OperationKind;
import dev.semel.core.Payment;
import dev.semel.core.PaymentState;
import dev.semel.core.RefundState;
import dev.semel.core.operation.OperationRefusal.Reason;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a new operation must not do, given the past of its order or its payment. */
final class Guards {
    private static final Set<PaymentState> CANCELLABLE =
            Set.of(PaymentState.CREATED, PaymentState.PROCESSING, PaymentState.AUTHORIZED);

    private Guards() {}

    /** The payment that keeps an order closed: any that holds money, or still may. */
    static Optional<OperationInput.OrderPayment> holder(List<OperationInput.OrderPayment> others, boolean partsCount) {
        return others.stream()
                .filter(other -> other.state() != PaymentState.FAILED && other.state() != PaymentState.CANCELED)
                .filter(other -> partsCount || !other.split())
                .min(Comparator.comparing(OperationInput.OrderPayment::id));
    }

    static OperationRefusal orderIsClosed(OperationInput.OrderPayment holder) {
        String message =
                "This order already has payment %s, which is %s. To pay an order in parts, send split_payment: true."
                        .formatted(holder.id(), holder.state());
        if (!CANCELLABLE.contains(holder.state())) {
            return new OperationRefusal(Reason.ORDER_HAS_PAYMENT, message, holder.id());
        }
        String cancel = "/v1/payments/" + holder.id() + "/cancel";
        return new OperationRefusal(
                Reason.ORDER_HAS_PAYMENT,
                message + " If the shopper has given that payment up, POST " + cancel
                        + ", and pay again once it is CANCELED.",
                holder.id(),
                Map.of("cancel_path", cancel));
    }

    /**
     * @param books the payment with its placeholders and decisions, so that a refund under way reserves its amount
     */
    static Optional<OperationRefusal> check(StepDraft draft, OperationKind kind, @Nullable Long asked, Payment books) {
        String id = draft.paymentId();
        if (kind == OperationKind.CANCEL && books.state() == PaymentState.CANCELED) {
            return wrongState(id, books, "cannot be cancelled again");
        }
        boolean reachable = kind == OperationKind.CANCEL
                ? draft.canCancel()
                : draft.provider().providerId() != null;
        if (!reachable || books.totals().currency() == null) {
            return wrongState(id, books, "has not been confirmed by the provider");
        }
        Optional<Operation> unresolved =
                draft.operations().stream().filter(other -> blocks(other, kind)).findFirst();
        if (unresolved.isPresent()) {
            return Optional.of(unresolved(draft.state(), unresolved.get()));
        }
        if (kind == OperationKind.CAPTURE && books.withdrawn()) {
            return wrongState(id, books, "was withdrawn, so its money goes back to the shopper");
        }
        long captured = books.totals().captured();
        if (kind == OperationKind.CANCEL) {
            if (captured > 0) {
                return wrongState(id, books, "cannot be cancelled");
            }
            return asked == null || asked == books.amount()
                    ? Optional.empty()
                    : Optional.of(new OperationRefusal(
                            Reason.PARTIAL_CANCELLATION,
                            "must be left out or be the whole amount: to let go of a part, capture the rest",
                            id));
        }
        if (captured == 0 && kind == OperationKind.REFUND) {
            return wrongState(id, books, "has no captured money to refund");
        }
        if (captured == 0 && books.state() != PaymentState.AUTHORIZED) {
            return wrongState(id, books, "holds no money to capture");
        }
        long left = Math.max(0, left(kind, books));
        return left > 0 && (asked == null || asked <= left)
                ? Optional.empty()
                : Optional.of(new OperationRefusal(
                        Reason.AMOUNT_TOO_LARGE,
                        "amount is more than the %d that is left to %s".formatted(left, kind),
                        id,
                        Map.of("field", "amount", "available", left)));
    }

    static Optional<OperationRefusal> checkDetails(StepDraft draft, Payment books) {
        String id = draft.paymentId();
        Operation maker = draft.maker().orElse(null);
        if (maker == null) {
            return wrongState(id, books, "was not begun through this API, so it has no step to finish");
        }
        boolean unanswered = maker.isUndecided() && maker.state() != OperationState.PROCESSING;
        if (maker.state() == OperationState.NOT_RUN
                || (unanswered && draft.provider().providerId() == null)) {
            return wrongState(id, books, "has not been confirmed by the provider");
        }
        return draft.operations().stream()
                .filter(other ->
                        other.kind() == OperationKind.CANCEL && !other.state().isSettled() && maker.isUndecided())
                .findFirst()
                .map(cancellation -> unresolved(draft.state(), cancellation));
    }

    /** The most that an operation of this kind can be for. */
    static long left(OperationKind kind, Payment books) {
        if (kind != OperationKind.REFUND) {
            return books.amount() - books.totals().captured();
        }
        long reserved = books.refunds().stream()
                .filter(refund -> refund.state() == RefundState.PENDING)
                .mapToLong(Payment.Refund::amount)
                .sum();
        return books.totals().captured() - books.totals().refunded() - reserved;
    }

    /** A restore can bring back a refund that had been rejected, after others have taken its share. */
    static boolean stillFits(Operation refund, Payment books) {
        long others = books.refunds().stream()
                .filter(other -> other.providerId() != null
                        && other.operation() != null
                        && !other.operation().equals(refund.id()))
                .filter(other -> other.state() == RefundState.SUCCEEDED || other.state() == RefundState.PENDING)
                .mapToLong(Payment.Refund::amount)
                .sum();
        return others == 0
                || others + refund.instruction().amount() <= books.totals().captured();
    }

    static boolean isChange(Operation operation) {
        return operation.kind() == OperationKind.CAPTURE || operation.kind() == OperationKind.CANCEL;
    }

    private static boolean blocks(Operation other, OperationKind kind) {
        return kind == OperationKind.REFUND
                ? other.kind() == OperationKind.REFUND && other.state() == OperationState.UNKNOWN
                : (isChange(other) && !other.state().isSettled())
                        || (kind == OperationKind.CANCEL && ShopperSteps.mayOvertakeCancellation(other));
    }

    private static OperationRefusal unresolved(PaymentOperations payment, Operation other) {
        if (other.kind() != OperationKind.REFUND) {
            return new OperationRefusal(
                    Reason.OPERATION_UNRESOLVED,
                    "A " + (other.kind() == OperationKind.DETAILS ? "shopper's step" : other.kind())
                            + " of this payment is still unresolved",
                    payment.paymentId());
        }
        String refund = Ids.refund(payment.account(), other.id());
        return new OperationRefusal(
                Reason.OPERATION_UNRESOLVED,
                "The outcome of refund " + refund + " is UNKNOWN. Repeat its key until that is settled",
                payment.paymentId(),
                Map.of("refund_id", refund));
    }

    private static Optional<OperationRefusal> wrongState(String paymentId, Payment books, String what) {
        return Optional.of(new OperationRefusal(
                Reason.WRONG_STATE, "The payment is %s, and %s".formatted(books.state(), what), paymentId));
    }
}

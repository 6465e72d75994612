package dev.semel.api.http;

import static java.util.Objects.requireNonNullElse;

import dev.semel.api.operation.Operation;
import dev.semel.core.OperationKind;
import dev.semel.core.PaymentState;
import dev.semel.core.RefundState;
import dev.semel.database.Sql;
import dev.semel.ledger.Books;
import dev.semel.ledger.query.PaymentView;
import dev.semel.web.Problem;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a new operation must not do, given its order's or its payment's past. Each refusal leaves the key free. */
final class Guards {
    private Guards() {}

    /** Racing requests for one order take turns, so the second sees the first. */
    static void requireUnpaid(Sql sql, Books books, String merchant, WriteRequest.Pay intent, String paymentId) {
        String order = intent.charge().orderId();
        sql.exists("SELECT pg_advisory_xact_lock(hashtextextended(?, 0))", "order/" + merchant + "/" + order);
        if (intent.split()) {
            return;
        }
        sql.first(
                        """
                SELECT id, state FROM (SELECT id, state, account, listed FROM payments WHERE order_id = ? OFFSET 0) attempts
                WHERE account = ANY(?) AND listed AND state NOT IN ('FAILED', 'CANCELED') AND id <> ? ORDER BY id LIMIT 1
                """,
                        row -> new Problem(
                                        409,
                                        "This order already has payment %s, which is %s. To pay an order in parts, send split_payment: true."
                                                .formatted(row.text("id"), row.text("state")))
                                .with("code", "order_has_payment")
                                .with("payment_id", row.text("id")),
                        order,
                        books.accounts().of(merchant),
                        paymentId)
                .ifPresent(problem -> {
                    throw problem;
                });
    }

    /** The amount that the call is for. The payment is locked, and {@code unresolved} are its other operations. */
    static long amountFor(OperationKind kind, @Nullable Long asked, PaymentView payment, List<Operation> unresolved) {
        if (payment.providerId() == null || payment.currency() == null) {
            throw wrongState(payment, "has not been confirmed by the provider");
        }
        if (kind == OperationKind.REFUND) {
            return within(asked, refundable(payment), "refund", payment);
        }
        unresolved.stream()
                .filter(other -> other.kind() == OperationKind.CAPTURE || other.kind() == OperationKind.CANCEL)
                .findFirst()
                .ifPresent(other -> {
                    throw unresolved(payment, "A %s of this payment is still unresolved".formatted(other.kind()));
                });
        if (kind == OperationKind.CANCEL) {
            if (payment.captured() > 0 || payment.state() == PaymentState.CANCELED) {
                throw wrongState(payment, "cannot be cancelled");
            }
            if (asked != null && asked != payment.amount()) {
                throw Problem.badField(
                        "amount", "must be left out or be the whole amount: to let go of a part, capture the rest");
            }
            return payment.amount();
        }
        if (payment.state() != PaymentState.AUTHORIZED && payment.captured() == 0) {
            throw wrongState(payment, "holds no money to capture");
        }
        return within(asked, payment.amount() - payment.captured(), "capture", payment);
    }

    private static long refundable(PaymentView payment) {
        long reserved = 0;
        for (PaymentView.Refund refund : payment.refunds()) {
            if (refund.state() == RefundState.UNKNOWN) {
                throw unresolved(
                                payment,
                                "The outcome of refund %s is UNKNOWN. Repeat its key until that is settled"
                                        .formatted(refund.id()))
                        .with("refund_id", refund.id());
            }
            reserved += refund.state() == RefundState.PENDING ? refund.amount() : 0;
        }
        if (payment.captured() == 0) {
            throw wrongState(payment, "has no captured money to refund");
        }
        return payment.captured() - payment.refunded() - reserved;
    }

    private static long within(@Nullable Long asked, long left, String verb, PaymentView payment) {
        if (left <= 0 || (asked != null && asked > left)) {
            throw new Problem(409, "amount is more than the %d that is left to %s".formatted(Math.max(0, left), verb))
                    .with("code", "amount_too_large")
                    .with("field", "amount")
                    .with("available", Math.max(0, left))
                    .with("payment_id", payment.id());
        }
        return requireNonNullElse(asked, left);
    }

    private static Problem wrongState(PaymentView payment, String what) {
        return new Problem(409, "The payment is %s, and %s".formatted(payment.state(), what))
                .with("code", "wrong_state")
                .with("payment_id", payment.id());
    }

    private static Problem unresolved(PaymentView payment, String detail) {
        return new Problem(409, detail).with("code", "operation_unresolved").with("payment_id", payment.id());
    }
}

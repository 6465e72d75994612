package dev.semel.core.operation;

import dev.semel.core.Fact;
import dev.semel.core.Money;
import dev.semel.core.OperationKind;
import dev.semel.core.PaymentState;
import java.util.Optional;

/**
 * What is known of one operation's outcome.
 *
 * @param failure the code to give for a failure, unless the provider's reply had one
 */
record Proof(Kind kind, String failure) {
    enum Kind {
        NONE,
        PENDING,
        /** A payment is authorised, and still awaits its capture. */
        HELD,
        SUCCEEDED,
        FAILED
    }

    static final Proof NONE = new Proof(Kind.NONE, "");
    static final Proof PENDING = new Proof(Kind.PENDING, "");
    static final Proof HELD = new Proof(Kind.HELD, "");
    static final Proof SUCCEEDED = new Proof(Kind.SUCCEEDED, "");

    static Proof failed(String failure) {
        return new Proof(Kind.FAILED, failure);
    }

    boolean tookEffect() {
        return kind == Kind.HELD || kind == Kind.SUCCEEDED;
    }

    /** What the provider's own words prove, whether they came by a reply, a look-up or a webhook. */
    static Proof of(Operation operation, ProviderRecord provider, Capabilities capabilities) {
        return switch (operation.kind()) {
            case PAYMENT, AUTHORIZATION -> ofPayment(operation, provider);
            case CAPTURE, CANCEL -> ofChange(operation, provider, capabilities.canLookUp());
            case DETAILS -> NONE;
            case REFUND ->
                provider.refundBy(operation.id())
                        .map(refund -> switch (refund.state()) {
                            case SUCCEEDED -> SUCCEEDED;
                            case FAILED -> failed("refund_failed");
                            case PENDING -> PENDING;
                            case UNKNOWN -> NONE;
                        })
                        .orElse(NONE);
        };
    }

    static Proof of(Operation operation, OperatorDecision decision, Capabilities capabilities) {
        if (!decision.succeeded()) {
            return failed("decided_by_operator");
        }
        return decision.leavesCaptureToDo(operation, capabilities) ? HELD : SUCCEEDED;
    }

    private static Proof ofPayment(Operation operation, ProviderRecord provider) {
        return switch (provider.payment().state()) {
            case SUCCEEDED, PARTIALLY_REFUNDED, REFUNDED -> SUCCEEDED;
            case AUTHORIZED -> operation.kind() == OperationKind.AUTHORIZATION ? SUCCEEDED : HELD;
            case FAILED -> failed("declined");
            case CANCELED -> failed("canceled");
            case PROCESSING -> PENDING;
            case CREATED -> operation.isCheckout() && provider.providerId() != null ? PENDING : NONE;
            case UNKNOWN -> NONE;
        };
    }

    /** Where a payment can be captured only once, its state answers for the call. */
    private static Proof ofChange(Operation operation, ProviderRecord provider, boolean capturesOnce) {
        Fact.Outcome answer = provider.answerTo(operation.id());
        boolean isCapture = operation.kind() == OperationKind.CAPTURE;
        if (isFailure(answer)) {
            return failed(operation.kind() + "_failed");
        }
        if (isCapture
                && capturesOnce
                && answer != Fact.Outcome.SUCCEEDED
                && capturedByAnotherCall(operation, provider)) {
            return failed("captured");
        }
        if (answer == Fact.Outcome.SUCCEEDED
                || (isCapture ? capturesOnce && captured(operation, provider) : canceled(provider))) {
            return SUCCEEDED;
        }
        if (capturesOnce && wentTheOtherWay(operation, provider)) {
            return failed(isCapture ? "canceled" : "captured");
        }
        return answer == Fact.Outcome.PENDING ? PENDING : NONE;
    }

    /** Whether a payment that was to be captured is cancelled, or the reverse. */
    static boolean wentTheOtherWay(Operation operation, ProviderRecord provider) {
        return operation.kind() == OperationKind.CAPTURE
                ? canceled(provider)
                : operation.kind() == OperationKind.CANCEL && captured(operation, provider);
    }

    private static boolean captured(Operation operation, ProviderRecord provider) {
        return provider.payment().totals().captured() > operation.capturedBefore();
    }

    private static boolean capturedByAnotherCall(Operation operation, ProviderRecord provider) {
        return operation.capturedBefore() == 0
                && provider.has(
                        Fact.Answer.class,
                        other -> other.outcome() == Fact.Outcome.SUCCEEDED
                                && OperationKind.ofId(other.operation()).equals(Optional.of(OperationKind.CAPTURE)));
    }

    private static boolean canceled(ProviderRecord provider) {
        return provider.payment().state() == PaymentState.CANCELED;
    }

    static boolean isFailure(Fact.Outcome outcome) {
        return outcome == Fact.Outcome.REJECTED || outcome == Fact.Outcome.UNDONE;
    }

    /** Whether the provider acted on another amount or currency than the operation asked for. */
    boolean differsInAmount(Operation operation, ProviderRecord provider, boolean capturedByAnother) {
        Money asked = operation.instruction().money();
        long captured = provider.payment().totals().captured() - operation.capturedBefore();
        return switch (operation.kind()) {
            case PAYMENT, AUTHORIZATION ->
                tookEffect()
                        && (provider.has(
                                        Fact.Requested.class,
                                        stated -> stated.priority() == Fact.Priority.STATED
                                                && !stated.amount().equals(asked))
                                || (operation.kind() == OperationKind.PAYMENT
                                        && kind == Kind.SUCCEEDED
                                        && !capturedByAnother
                                        && captured != asked.minorUnits()));
            case CAPTURE ->
                capturedInAnotherCurrency(provider, asked)
                        || (tookEffect()
                                && !provider.has(
                                        Fact.Capture.class,
                                        capture -> capture.amount().equals(asked)
                                                && capture.outcome() == Fact.Outcome.SUCCEEDED)
                                && captured != asked.minorUnits());
            case REFUND ->
                provider.amountsRefundedBy(operation.id()).stream().anyMatch(amount -> !amount.equals(asked));
            case CANCEL, DETAILS -> false;
        };
    }

    /** Read from the facts, because the payment's totals either leave such money out or take over its currency. */
    private static boolean capturedInAnotherCurrency(ProviderRecord provider, Money asked) {
        return provider.has(
                Fact.Monetary.class,
                fact -> !fact.amount().currency().equals(asked.currency())
                        && ((fact instanceof Fact.CapturedTotal total && total.basis() == Fact.Basis.STATED)
                                || (fact instanceof Fact.Capture capture
                                        && capture.outcome() == Fact.Outcome.SUCCEEDED)));
    }
}

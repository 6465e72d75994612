package dev.semel.core.operation;

import static java.util.Objects.requireNonNull;

import dev.semel.core.OperationKind;
import dev.semel.core.operation.Operation.Status;
import java.util.List;

/**
 * The operations that hand the result of a shopper's step to the provider. Each ends when its attempt is declined, or else
 * as its payment does. None needs a case, because the payment has one.
 */
final class ShopperSteps {

    private ShopperSteps() {}

    /** Whether a step can still decide the payment. Sending one can debit the card, so none is sent otherwise. */
    static boolean isAwaited(StepDraft draft) {
        return !draft.hasOpenChange()
                && draft.maker()
                        .filter(maker -> maker.isUndecided() && !tookEffect(draft, maker))
                        .isPresent();
    }

    /** A checkout is exempt: what is paid on it after its cancellation is given back. */
    static boolean mayOvertakeCancellation(Operation operation) {
        return operation.kind() == OperationKind.DETAILS
                && !OperationKind.isCheckout(
                        requireNonNull(operation.instruction().payment()))
                && (operation.state() == OperationState.SENDING || operation.state() == OperationState.UNKNOWN)
                && operation.retry().nextAt() != null;
    }

    /** Whether the provider has the step, so that only its payment is still followed up. */
    static boolean isHandedOver(Operation operation) {
        return operation.kind() == OperationKind.DETAILS && operation.state() == OperationState.PROCESSING;
    }

    /** A step's answer names the payment's next step, or why it failed. A checkout keeps what its browser needs to try again. */
    static void passOnToPayment(StepDraft draft, Operation asked, List<Attempt> attempts) {
        if (asked.kind() != OperationKind.DETAILS) {
            return;
        }
        for (Attempt attempt : attempts) {
            Operation maker = draft.maker().orElseThrow();
            if (attempt.reply() instanceof Reply.Answered answered
                    && maker.isUndecided()
                    && maker.state() == OperationState.PROCESSING
                    && !maker.isCheckout()) {
                draft.put(maker.with(new Status(maker.state(), answered.failure(), answered.nextAction(), false)));
            }
        }
    }

    static void review(StepDraft draft) {
        for (Operation step : List.copyOf(draft.operations())) {
            if (step.kind() == OperationKind.DETAILS && draft.isUnderReview(step)) {
                Operation judged = step.with(statusOf(draft, step));
                draft.put(
                        judged.state() == OperationState.UNKNOWN
                                ? judged
                                : judged.with(judged.retry().noMoreSends().at(null)));
            }
        }
    }

    private static Status statusOf(StepDraft draft, Operation step) {
        Operation maker = draft.maker().orElseThrow();
        if (maker.state() == OperationState.SUCCEEDED) {
            return Status.of(OperationState.SUCCEEDED);
        }
        if (step.state().isSettled()) {
            return step.status();
        }
        if (maker.state().isSettled()) {
            return Status.failed(requireNonNull(maker.status().failure()));
        }
        if (tookEffect(draft, maker)) {
            return Status.of(OperationState.PROCESSING);
        }
        // Its first sender has gone without a verdict, so the provider may have it.
        return step.state() == OperationState.SENDING ? Status.of(OperationState.UNKNOWN) : step.status();
    }

    private static boolean tookEffect(StepDraft draft, Operation maker) {
        return Proof.of(maker, draft.provider(), draft.context().capabilities()).tookEffect();
    }
}

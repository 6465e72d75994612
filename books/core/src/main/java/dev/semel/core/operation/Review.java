package dev.semel.core.operation;

import static java.util.Objects.requireNonNull;

import dev.semel.core.Fact;
import dev.semel.core.OperationKind;
import dev.semel.core.operation.Operation.Status;
import dev.semel.core.operation.OperatorDecision.Fate;
import dev.semel.core.operation.Proof.Kind;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Brings a payment's open operations into line with the evidence, and begins the calls that follow from it. */
final class Review {
    /** A cancellation is also refused when the shopper has just finished. This leaves time to hear of that. */
    private static final Duration AFTER_REFUSED_CANCELLATION = Duration.ofMinutes(1);

    private static final String EXPIRED = "{\"type\":\"expired\"}";

    private final StepDraft draft;
    private final ProviderRecord provider;
    private final Capabilities capabilities;
    private final Instant now;

    private Review(StepDraft draft) {
        this.draft = draft;
        this.provider = draft.provider();
        this.capabilities = draft.context().capabilities();
        this.now = draft.context().now();
    }

    static void all(StepDraft draft) {
        Review review = new Review(draft);
        // The operation that made the payment goes last, because it follows its capture or cancellation.
        for (Operation operation : List.copyOf(draft.operations())) {
            if (!operation.kind().makesPayment() && operation.kind() != OperationKind.DETAILS) {
                review.one(operation);
            }
        }
        draft.maker().filter(maker -> !Withdrawal.hasHappened(draft)).ifPresent(review::one);
        Withdrawal.review(draft);
        ShopperSteps.review(draft);
    }

    private void one(Operation before) {
        if (!draft.isUnderReview(before)) {
            return;
        }
        Operation operation = judged(before);
        if (operation.state().isSettled()) {
            operation = operation.with(operation.retry().noMoreSends().at(null));
        } else if (before.state().isSettled() && operation.standingDecision() == null) {
            // The decision that had ended it has gone, so it is followed up again.
            operation = operation.with(operation.retry().at(now));
        }
        draft.put(operation.withCase(caseFor(operation)));
    }

    private Operation judged(Operation before) {
        Proof verdict = Proof.of(before, provider, capabilities);
        boolean differs = differsInAmount(before, verdict);
        Operation operation = before;
        OperatorDecision decision = before.standingDecision();
        if (decision != null) {
            Fate fate = fateOf(decision, before, verdict, differs);
            if (fate == Fate.STANDING) {
                return byDecision(before, decision);
            }
            operation = endDecision(before, decision, fate);
        } else if (before.state() == OperationState.SENDING) {
            // Its first sender has gone without a verdict, so the provider may have it.
            operation = before.with(Status.of(OperationState.UNKNOWN));
        } else if (before.status().provisional()) {
            operation = before.with(Status.of(OperationState.PROCESSING));
        }
        if (differs) {
            return operation
                    .with(new Status(OperationState.UNKNOWN, Replies.OTHER_AMOUNT, null, false))
                    .with(operation.retry().noMoreSends());
        }
        return follow(operation, verdict);
    }

    private boolean differsInAmount(Operation operation, Proof verdict) {
        OperatorDecision decision = operation.decision();
        boolean accepted = decision != null && decision.acceptsAmount() && decision.fate() != Fate.TAKEN_BACK;
        if (accepted || verdict.kind() == Kind.FAILED) {
            return false;
        }
        return Replies.OTHER_AMOUNT.equals(operation.status().failure())
                || verdict.differsInAmount(
                        operation,
                        provider,
                        operation.kind().makesPayment()
                                && hasChange(change -> change.kind() == OperationKind.CAPTURE
                                        && change.state() != OperationState.NOT_RUN));
    }

    /** A decision stands until the provider gives the outcome, or shows something that the operator cannot have seen. */
    private Fate fateOf(OperatorDecision decision, Operation operation, Proof verdict, boolean differs) {
        if (differs) {
            return Fate.CONTRADICTED;
        }
        if (verdict.tookEffect() || verdict.kind() == Kind.FAILED) {
            // An authorisation that is cancelled later did succeed.
            boolean succeeded = verdict.tookEffect()
                    || (operation.kind().makesPayment() && decision.succeeded() && wasCancelledHold());
            return succeeded == decision.succeeded() ? Fate.CONFIRMED : Fate.CONTRADICTED;
        }
        if (decision.succeeded()) {
            return Proof.wentTheOtherWay(operation, provider) ? Fate.CONTRADICTED : Fate.STANDING;
        }
        boolean alive = verdict.kind() == Kind.PENDING
                && (decision.from() != OperationState.PROCESSING
                        || (operation.kind().makesPayment()
                                && provider.has(
                                        Fact.Progress.class,
                                        progress -> progress.stage() == Fact.Stage.PROCESSING
                                                && progress.at().isAfter(decision.at()))));
        return alive ? Fate.CONTRADICTED : Fate.STANDING;
    }

    private boolean wasCancelledHold() {
        return provider.has(Fact.Progress.class, progress -> progress.stage() == Fact.Stage.AUTHORIZED)
                && hasChange(change -> change.kind() == OperationKind.CANCEL);
    }

    private Operation endDecision(Operation operation, OperatorDecision decision, Fate fate) {
        Operation ended = operation
                .with(decision.ended(fate))
                .with(Status.of(decision.from()))
                .with(operation.retry().at(now));
        if (fate == Fate.CONTRADICTED) {
            draft.contradicted(ended.id());
        }
        return ended;
    }

    private Operation byDecision(Operation operation, OperatorDecision decision) {
        Operation decided =
                follow(operation.with(Status.of(decision.from())), Proof.of(operation, decision, capabilities));
        Instant deadline = decision.at().plus(draft.context().resolveFor());
        return decided.with(decided.status().provisionally())
                .with(decided.retry().at(now.isBefore(deadline) ? deadline : null));
    }

    private Operation follow(Operation operation, Proof verdict) {
        Status status = operation.status();
        return switch (verdict.kind()) {
            case SUCCEEDED -> operation.with(Status.of(OperationState.SUCCEEDED));
            case FAILED -> {
                boolean replySaidWhy =
                        status.failure() != null && !status.failure().equals(Replies.OTHER_AMOUNT);
                yield operation.with(
                        Status.failed(replySaidWhy ? requireNonNull(status.failure()) : verdict.failure()));
            }
            case HELD ->
                held(operation
                        .with(Status.of(OperationState.PROCESSING))
                        .with(operation.retry().noMoreSends()));
            case PENDING ->
                waiting(operation.with(
                        new Status(OperationState.PROCESSING, status.failure(), status.nextAction(), false)));
            case NONE -> status.state().isSettled() ? operation : waiting(operation);
        };
    }

    /** A payment that is authorised, and that the client wanted captured. */
    private Operation held(Operation payment) {
        OperatorDecision decision = payment.decision();
        if (decision != null && !decision.succeeded()) {
            // The client was told that it failed, and the order may have been paid another way.
            draft.contradicted(payment.id());
            return payment.with(Status.failed("not_captured"));
        }
        Optional<Operation> decided = endedByDecidedChange(payment);
        if (decided.isPresent()) {
            return decided.get();
        }
        String captureId = OperationKind.CAPTURE.id(payment.id());
        Optional<Operation> capture = draft.find(captureId);
        if (provider.has(Fact.Capture.class, reported -> Proof.isFailure(reported.outcome()))) {
            return payment.with(Status.failed("capture_failed"));
        }
        if (capture.isPresent() && capture.get().state() == OperationState.FAILED) {
            return payment.with(new Status(
                    OperationState.FAILED,
                    "capture_failed",
                    null,
                    capture.get().status().provisional()));
        }
        if (capture.isEmpty()
                && capabilities.leavesHoldsToSemel()
                && provider.providerId() != null
                && !draft.hasOpenChange()) {
            draft.beginFollowUp(payment, captureId, OperationKind.CAPTURE);
        }
        return payment;
    }

    /** An operation without an outcome. A shopper's step that outlasts the schedule is cancelled, which frees its order. */
    private Operation waiting(Operation operation) {
        if (!operation.kind().makesPayment()) {
            return operation;
        }
        if (operation.retry().nextAt() == null
                && (operation.status().nextAction() != null || operation.isCheckout())
                && capabilities.canCall()
                && draft.canCancel()
                && !draft.hasOpenChange()
                && !draft.has(ShopperSteps::mayOvertakeCancellation)) {
            String cancelId = OperationKind.CANCEL.id(operation.id());
            if (draft.find(cancelId).isEmpty()) {
                draft.beginFollowUp(operation, cancelId, OperationKind.CANCEL);
            }
        }
        return endedByDecidedChange(operation).orElseGet(() -> markedIfExpired(operation));
    }

    /** An expired checkout stays open, because its last attempt, or the webhook about it, may still be under way. */
    private Operation markedIfExpired(Operation payment) {
        boolean expired = provider.providerId() == null
                && provider.has(
                        Fact.Progress.class, end -> end.stage() == Fact.Stage.EXPIRES && !now.isBefore(end.at()));
        return expired ? payment.with(new Status(payment.state(), null, EXPIRED, false)) : payment;
    }

    /** A decision on a capture or a cancellation ends the payment's own operation, as the provider's answer would have. */
    private Optional<Operation> endedByDecidedChange(Operation payment) {
        return draft.operations().stream()
                .filter(change -> Guards.isChange(change)
                        && change.status().provisional()
                        && change.state() == OperationState.SUCCEEDED)
                .findFirst()
                .map(change -> change.kind() == OperationKind.CAPTURE
                        ? Status.of(OperationState.SUCCEEDED)
                        : Status.failed("canceled"))
                .map(status -> payment.with(status.provisionally()));
    }

    private @Nullable CaseReason caseFor(Operation operation) {
        if (operation.state().isSettled()) {
            return null;
        }
        if (Replies.OTHER_AMOUNT.equals(operation.status().failure())) {
            return CaseReason.OTHER_AMOUNT;
        }
        if (operation.kind().makesPayment()) {
            // A capture or a cancellation has its own schedule and its own case, and the payment waits for it.
            if (draft.hasOpenChange()) {
                return null;
            }
            // A checkout keeps its next action while a bank debit is under way, when a refusal is to be expected.
            if (operation.status().nextAction() != null
                    && (!operation.isCheckout() || operation.retry().nextAt() == null)
                    && hasChange(change -> isRefusedCancellation(change)
                            && (operation.retry().nextAt() == null
                                    || change.createdAt()
                                            .plus(AFTER_REFUSED_CANCELLATION)
                                            .isBefore(now)))) {
                return CaseReason.NOT_CANCELLED;
            }
        }
        if (operation.retry().nextAt() != null) {
            return null;
        }
        return operation.status().provisional() ? CaseReason.NOT_NAMED : CaseReason.NO_OUTCOME;
    }

    private static boolean isRefusedCancellation(Operation change) {
        return change.kind() == OperationKind.CANCEL
                && change.status().failure() != null
                && !change.status().failure().equals(Replies.NOT_RUN);
    }

    private boolean hasChange(Predicate<Operation> test) {
        return draft.has(operation -> Guards.isChange(operation) && test.test(operation));
    }
}

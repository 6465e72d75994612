package dev.semel.api.operation;

import static java.util.Objects.requireNonNullElse;

import dev.semel.api.operation.Operation.Progress;
import dev.semel.api.operation.Operation.State;
import dev.semel.core.Fact;
import dev.semel.core.OperationKind;
import dev.semel.core.PaymentState;
import dev.semel.ledger.query.PaymentView;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What the books prove about an operation, whether they learned it from a reply, a webhook or an operator. */
public final class Outcomes {
    private Outcomes() {}

    /**
     * Empty where they prove nothing. An authorisation that still awaits its capture is {@code PROCESSING}.
     *
     * @param soleChange whether a payment can be captured only once, so that its state answers for the call
     */
    static Optional<Progress> of(Operation operation, PaymentView payment, List<Fact> facts, boolean soleChange) {
        Progress now = operation.progress();
        return switch (operation.kind()) {
            case PAYMENT, AUTHORIZATION -> ofPayment(operation, payment, facts);
            case REFUND ->
                operation.refundIn(payment).flatMap(refund -> switch (refund.state()) {
                    case SUCCEEDED -> Optional.of(now.ended(State.SUCCEEDED, null));
                    case FAILED -> failed(now, "refund_failed");
                    case PENDING ->
                        refund.providerId() == null ? Optional.empty() : Optional.of(now.in(State.PROCESSING));
                    case UNKNOWN -> Optional.empty();
                });
            case CAPTURE, CANCEL -> ofChange(operation, payment, answerTo(operation.id(), facts), soleChange);
        };
    }

    private static Optional<Progress> ofPayment(Operation operation, PaymentView payment, List<Fact> facts) {
        Progress now = operation.progress();
        return switch (payment.state()) {
            case SUCCEEDED, PARTIALLY_REFUNDED, REFUNDED -> Optional.of(now.ended(State.SUCCEEDED, null));
            case AUTHORIZED -> {
                if (operation.kind() == OperationKind.AUTHORIZATION) {
                    yield Optional.of(now.ended(State.SUCCEEDED, null));
                }
                boolean captureFailed = facts.stream()
                        .anyMatch(fact -> fact instanceof Fact.Capture capture && isFailure(capture.outcome()));
                yield captureFailed
                        ? failed(now, "capture_failed")
                        : Optional.of(new Progress(State.PROCESSING, false, null, null, now.asks(), now.nextAt()));
            }
            case FAILED -> failed(now, "declined");
            case CANCELED -> failed(now, "canceled");
            case PROCESSING -> Optional.of(now.in(State.PROCESSING));
            case CREATED, UNKNOWN -> Optional.empty();
        };
    }

    private static Optional<Progress> ofChange(
            Operation operation, PaymentView payment, Fact.Outcome answer, boolean soleChange) {
        Progress now = operation.progress();
        boolean captured = payment.captured() > operation.capturedBefore();
        boolean canceled = payment.state() == PaymentState.CANCELED;
        boolean isCapture = operation.kind() == OperationKind.CAPTURE;
        if (isFailure(answer)) {
            return failed(now, operation.kind() + "_failed");
        }
        if (answer == Fact.Outcome.SUCCEEDED || (isCapture ? soleChange && captured : canceled)) {
            return Optional.of(now.ended(State.SUCCEEDED, null));
        }
        if (soleChange && (captured || canceled)) {
            return failed(now, isCapture ? "canceled" : "captured");
        }
        return answer == Fact.Outcome.PENDING ? Optional.of(now.in(State.PROCESSING)) : Optional.empty();
    }

    public static Fact.Outcome answerTo(String operationId, List<Fact> facts) {
        return facts.stream()
                .flatMap(fact ->
                        fact instanceof Fact.Answer answer && answer.operation().equals(operationId)
                                ? Stream.of(answer.outcome())
                                : Stream.empty())
                .max(Comparator.naturalOrder())
                .orElse(Fact.Outcome.UNKNOWN);
    }

    private static boolean isFailure(Fact.Outcome outcome) {
        return outcome == Fact.Outcome.REJECTED || outcome == Fact.Outcome.UNDONE;
    }

    private static Optional<Progress> failed(Progress now, String unlessTheProviderSaidWhy) {
        return Optional.of(now.ended(State.FAILED, requireNonNullElse(now.failure(), unlessTheProviderSaidWhy)));
    }
}

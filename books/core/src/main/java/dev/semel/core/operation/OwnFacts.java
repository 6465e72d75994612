package dev.semel.core.operation;

import static java.util.Objects.requireNonNull;

import dev.semel.core.Fact;
import dev.semel.core.Money;
import dev.semel.core.OperationKind;
import dev.semel.core.Payment;
import dev.semel.core.PaymentState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The facts that the machine itself puts into the books. They hold a place until the provider speaks, and then go. */
public final class OwnFacts {
    /** Each operation has at most one placeholder and one decision in the books. */
    public record Key(String operation, boolean decision) {}

    /** Above any order ID that an event carries, which may be cut short. */
    private static final int OWN_REFERENCE = 9;

    private OwnFacts() {}

    /** Makes a payment visible and close its order, or a refund reserve its amount, before the provider has answered. */
    static List<Fact> placeholder(Operation operation, ProviderRecord provider) {
        OperatorDecision decision = operation.standingDecision();
        OperationState state = decision == null ? operation.state() : decision.from();
        return switch (operation.kind()) {
            case PAYMENT, AUTHORIZATION -> payment(operation, stage(operation, state, provider));
            case REFUND ->
                List.of(refund(
                        operation,
                        operation.id(),
                        operation.instruction().money(),
                        outcome(state, operation, provider)));
            case CAPTURE, CANCEL, DETAILS ->
                operation.isWithdrawal()
                        ? List.of(new Fact.Progress(Fact.Stage.WITHDRAWN, operation.createdAt()))
                        : List.of();
        };
    }

    private static Fact.Stage stage(Operation operation, OperationState state, ProviderRecord provider) {
        // Beginning a checkout moves no money, whatever became of the call. A withdrawn one has not failed either:
        // its cancellation's own fact ends it.
        boolean canBePaid = operation.isCheckout()
                && (!state.isSettled() || operation.status().provisional());
        if (provider.payment().state() != PaymentState.CREATED || canBePaid) {
            return Fact.Stage.CREATED;
        }
        return switch (state) {
            case SENDING -> Fact.Stage.CREATED;
            case UNKNOWN -> Fact.Stage.UNKNOWN;
            case PROCESSING, SUCCEEDED -> Fact.Stage.PROCESSING;
            case FAILED, NOT_RUN -> Fact.Stage.FAILED;
        };
    }

    private static Fact.Outcome outcome(OperationState state, Operation operation, ProviderRecord provider) {
        if (provider.refundBy(operation.id()).isPresent()) {
            return Fact.Outcome.PENDING;
        }
        return switch (state) {
            case SENDING, PROCESSING, SUCCEEDED -> Fact.Outcome.PENDING;
            case UNKNOWN -> Fact.Outcome.UNKNOWN;
            case FAILED, NOT_RUN -> Fact.Outcome.REJECTED;
        };
    }

    private static List<Fact> payment(Operation operation, Fact.Stage stage) {
        Instruction instruction = operation.instruction();
        // Dated before anything that a provider can say.
        Instant first = Instant.EPOCH;
        List<Fact> facts = new ArrayList<>(List.of(
                new Fact.Progress(stage, first),
                new Fact.Requested(instruction.money(), Fact.Priority.STATED, first),
                new Fact.Reference(
                        Fact.ReferenceKind.ORDER,
                        requireNonNull(instruction.charge()).orderId(),
                        OWN_REFERENCE,
                        first),
                new Fact.Reference(
                        Fact.ReferenceKind.IDEMPOTENCY_KEY, operation.idempotencyKey(), OWN_REFERENCE, first)));
        if (instruction.subAccount() != null) {
            facts.add(new Fact.Reference(Fact.ReferenceKind.SUB_ACCOUNT, instruction.subAccount(), 0, first));
        }
        return facts;
    }

    /** What the provider's own answer would have booked. Each is a lower bound or bears the provider's ID, so none adds to it. */
    static List<Fact> decision(Operation operation, ProviderRecord provider, Capabilities capabilities) {
        OperatorDecision decision = operation.standingDecision();
        if (decision == null) {
            return List.of();
        }
        Money amount = operation.instruction().money();
        if (operation.kind() == OperationKind.REFUND) {
            // Once the provider has named the refund, only a fact under that name counts.
            Optional<Payment.Refund> named = provider.refundBy(operation.id());
            return List.of(refund(
                    operation,
                    named.map(Payment.Refund::providerId).orElse(operation.id()),
                    named.map(refund -> amount.withMinorUnits(refund.amount())).orElse(amount),
                    decision.succeeded() ? Fact.Outcome.SUCCEEDED : Fact.Outcome.REJECTED));
        }
        if (!decision.succeeded()) {
            return List.of(
                    operation.kind().makesPayment()
                            ? new Fact.Progress(
                                    operation.isCheckout() ? Fact.Stage.ABANDONED : Fact.Stage.FAILED, decision.at())
                            : new Fact.Answer(operation.id(), Fact.Outcome.REJECTED, decision.at()));
        }
        Instant at = operation.createdAt();
        Money taken = decision.acceptsAmount() ? otherAmount(operation, provider) : amount;
        if (operation.kind() == OperationKind.CANCEL) {
            return List.of(new Fact.Progress(Fact.Stage.CANCELED, at));
        }
        boolean onlyAuthorises =
                operation.kind() == OperationKind.AUTHORIZATION || decision.leavesCaptureToDo(operation, capabilities);
        return List.of(
                onlyAuthorises
                        ? new Fact.Progress(Fact.Stage.AUTHORIZED, at)
                        : new Fact.CapturedTotal(
                                taken.withMinorUnits(operation.capturedBefore() + taken.minorUnits()),
                                Fact.Basis.ASSUMED,
                                at));
    }

    /** The amount that the provider named when it acknowledged the call. */
    private static Money otherAmount(Operation operation, ProviderRecord provider) {
        Money asked = operation.instruction().money();
        return provider.facts().stream()
                .filter(fact -> operation.kind().makesPayment()
                        ? fact instanceof Fact.Requested
                        : fact instanceof Fact.Capture capture && capture.outcome() == Fact.Outcome.PENDING)
                .map(fact -> ((Fact.Monetary) fact).amount())
                .filter(named -> !named.equals(asked))
                .min(Comparator.comparingLong(Money::minorUnits))
                .orElse(asked);
    }

    private static Fact refund(Operation operation, String name, Money amount, Fact.Outcome outcome) {
        return new Fact.Refund(name, operation.id(), amount, outcome, operation.createdAt(), operation.createdAt());
    }
}

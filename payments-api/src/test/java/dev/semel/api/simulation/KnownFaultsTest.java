package dev.semel.api.simulation;

import dev.semel.core.PaymentState;
import dev.semel.core.operation.Attempt;
import dev.semel.core.operation.Capabilities;
import dev.semel.core.operation.CaseReason;
import dev.semel.core.operation.Operation;
import dev.semel.core.operation.OperationCommand;
import dev.semel.core.operation.OperationCommand.AskProvider;
import dev.semel.core.operation.OperationInput;
import dev.semel.core.operation.OperationMachine;
import dev.semel.core.operation.OperationMachine.Context;
import dev.semel.core.operation.OperationState;
import dev.semel.core.operation.PaymentOperations;
import dev.semel.core.operation.Reply;
import dev.semel.core.operation.Step;
import java.time.Duration;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Shows that the simulation can fail: each test wraps the real code so that it has one of its former faults again. */
@Tag("slow")
class KnownFaultsTest {
    private static final int MOST_SEEDS = 3_000;

    private interface Changed extends Variant {
        @Override
        Step step(PaymentOperations state, OperationInput input, Context context);
    }

    @Test
    void refusedResendTakenAsProof() {
        assertFinds(
                "nothing is FAILED that the provider debited",
                withReplies(reply -> reply instanceof Reply.Rejected rejected
                        ? new Reply.Rejected(rejected.code(), null, true)
                        : reply));
    }

    @Test
    void resendThatConfirmsAnIntentAgainAfterItsChallengeFailed() {
        assertFinds(
                "not confirmed again",
                withCommands(command -> command instanceof AskProvider ask
                                && ask.lookUp()
                                && ask.operation().status().nextAction() != null
                        ? new AskProvider(
                                ask.operation(),
                                ask.operation().createdAt().plus(Duration.ofHours(23)),
                                true,
                                ask.providerId())
                        : command));
    }

    @Test
    void decisionThatBooksACaptureThatWasNeverSent() {
        assertFinds("the books hold no money that did not move", (Changed) (state, input, context) -> {
            Capabilities real = context.capabilities();
            Capabilities capturingAtOnce =
                    new Capabilities(real.keyLifetime(), real.canLookUp(), false, real.cancelsByReference());
            return OperationMachine.step(
                    state,
                    input,
                    input instanceof OperationInput.Decide
                            ? new Context(context.now(), capturingAtOnce, context.resolveFor(), context.jitter())
                            : context);
        });
    }

    @Test
    void contradictedDecisionThatNobodyHearsOf() {
        assertFinds(
                "a wrong decision has a case",
                withCommands(command ->
                        command instanceof OperationCommand.OpenCase open && open.reason() == CaseReason.CONTRADICTED
                                ? null
                                : command));
    }

    @Test
    void contradictedDecisionThatStaysInTheBooks() {
        assertFinds(
                "the books equal the provider's on every date",
                withCommands(command -> command instanceof OperationCommand.Book book
                                && book.facts().isEmpty()
                        ? null
                        : command));
    }

    @Test
    void methodThatIsNotConfiguredLocksTheOrder() {
        assertFinds(
                "without a fault nobody is needed",
                withReplies(reply -> reply instanceof Reply.Rejected rejected
                                && rejected.code().equals("905")
                        ? new Reply.Unknown("500", Duration.ZERO, false, false)
                        : reply));
    }

    @Test
    void abandonedChallengeThatCannotBeCancelled() {
        assertFinds("without a fault nobody is needed", (Changed) (state, input, context) -> {
            Capabilities real = context.capabilities();
            Capabilities noCancel =
                    new Capabilities(real.keyLifetime(), real.canLookUp(), real.capturesSeparately(), false);
            return OperationMachine.step(
                    state, input, new Context(context.now(), noCancel, context.resolveFor(), context.jitter()));
        });
    }

    @Test
    void checkoutThatDoesNotCloseItsOrder() {
        assertFinds("an order is paid once", (Changed) (state, input, context) -> OperationMachine.step(
                state,
                input instanceof OperationInput.Pay pay
                        ? new OperationInput.Pay(
                                pay.instruction(),
                                pay.idempotencyKey(),
                                pay.split(),
                                pay.others().stream()
                                        .filter(other -> other.state() != PaymentState.CREATED)
                                        .toList())
                        : input,
                context));
    }

    @Test
    void withdrawnCheckoutWhoseMoneyIsKeptInSilence() {
        assertFinds(
                "money on a withdrawn checkout goes back",
                withCommands(command ->
                        command instanceof OperationCommand.OpenCase open && open.reason() == CaseReason.NOT_RETURNED
                                ? null
                                : command));
    }

    @Test
    void writesThatResumeBeforeARestoredDatabaseHasCaughtUp() {
        assertFinds("an order is paid once", new Variant() {
            @Override
            public boolean holdsWritesAfterRestore() {
                return false;
            }
        });
    }

    @Test
    void anotherAmountAsAPlainSuccess() {
        assertFinds("another amount is a case", (Changed) (state, input, context) -> {
            Step step = OperationMachine.step(state, input, context);
            Predicate<Operation> differs = operation -> operation.caseReason() == CaseReason.OTHER_AMOUNT;
            Operation.Status succeeded = new Operation.Status(OperationState.SUCCEEDED, null, null, false);
            return new Step(
                    step.operations().stream()
                            .map(operation -> differs.test(operation) ? operation.with(succeeded) : operation)
                            .toList(),
                    step.commands().stream()
                            .filter(command -> !(command instanceof OperationCommand.OpenCase open
                                    && differs.test(open.operation())))
                            .toList(),
                    step.refusal());
        });
    }

    /** The limit itself lies in the HTTP client, which the simulation replaces. This shows only that a death is noticed. */
    @Test
    void hugeReplyThatKillsTheProcess() {
        assertFinds("out of memory", new Variant() {
            @Override
            public void readHugeReply() {
                throw new IllegalStateException("out of memory");
            }
        });
    }

    private static Changed withReplies(UnaryOperator<Reply> change) {
        return (state, input, context) -> OperationMachine.step(
                state,
                input instanceof OperationInput.Asked asked
                        ? new OperationInput.Asked(
                                asked.operation(),
                                asked.attempts().stream()
                                        .map(attempt -> attempt.reply() == null
                                                ? attempt
                                                : Attempt.sent(
                                                        attempt.at(), attempt.action(), change.apply(attempt.reply())))
                                        .toList())
                        : input,
                context);
    }

    /** A change to null drops the command. */
    private static Changed withCommands(Function<OperationCommand, @Nullable OperationCommand> change) {
        return (state, input, context) -> {
            Step step = OperationMachine.step(state, input, context);
            return new Step(
                    step.operations(),
                    step.commands().stream()
                            .flatMap(command -> Stream.ofNullable(change.apply(command)))
                            .toList(),
                    step.refusal());
        };
    }

    /** Some seed must break the invariant with the fault, and pass without it. */
    private static void assertFinds(String invariant, Variant faulty) {
        Set<String> others = new TreeSet<>();
        for (long seed = 1; seed <= MOST_SEEDS; seed++) {
            try {
                Simulation.run(seed, faulty, new Simulation.Tally(), null);
            } catch (AssertionError found) {
                String message = String.valueOf(found.getMessage());
                if (message.contains(invariant)) {
                    Simulation.run(seed, Variant.SEMEL, new Simulation.Tally(), null);
                    return;
                }
                others.add(message.substring(0, message.indexOf('.')));
            }
        }
        throw new AssertionError("No seed broke '%s'. Other failures: %s".formatted(invariant, others));
    }
}

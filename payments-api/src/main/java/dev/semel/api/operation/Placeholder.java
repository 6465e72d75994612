package dev.semel.api.operation;

import static java.util.Objects.requireNonNull;

import dev.semel.core.Fact;
import dev.semel.core.OperationKind;
import dev.semel.database.Sql;
import dev.semel.ledger.Books;
import dev.semel.ledger.booking.RepeatPolicy;
import dev.semel.ledger.events.Cause;
import dev.semel.ledger.events.Evidence;
import dev.semel.ledger.events.ProviderKey;
import dev.semel.providers.api.Instruction;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** An operation's own word in the books. It holds the place until the provider speaks, and whatever the provider says outranks it. */
public final class Placeholder {
    /** Above any order ID that an event carries, which may be cut short. */
    private static final int OWN_REFERENCE = 9;

    private Placeholder() {}

    public static void book(Sql sql, Books books, Operation operation) {
        List<Fact> facts = operation.kind().makesPayment()
                ? payment(operation)
                : operation.kind() == OperationKind.REFUND ? List.of(refund(operation)) : List.of();
        if (!facts.isEmpty()) {
            books.ledger()
                    .book(
                            sql,
                            RepeatPolicy.REPLACE,
                            List.of(Evidence.of(
                                    new ProviderKey(operation.account(), operation.id()),
                                    "api." + operation.kind(),
                                    Cause.API,
                                    operation.createdAt(),
                                    operation.subject(),
                                    facts)));
        }
    }

    private static List<Fact> payment(Operation operation) {
        Instruction instruction = operation.instruction();
        Instruction.Charge charge = requireNonNull(instruction.charge());
        Fact.Stage stage = switch (operation.state()) {
            case SENDING, SUCCEEDED -> Fact.Stage.CREATED;
            case UNKNOWN -> Fact.Stage.UNKNOWN;
            case PROCESSING -> Fact.Stage.PROCESSING;
            case FAILED, NOT_RUN -> Fact.Stage.FAILED;
        };
        // Dated before anything that a provider can say.
        Instant first = Instant.EPOCH;
        List<Fact> facts = new ArrayList<>(List.of(
                new Fact.Progress(stage, first),
                new Fact.Requested(instruction.money(), Fact.Say.STATED, first),
                new Fact.Reference(Fact.ReferenceKind.ORDER, charge.orderId(), OWN_REFERENCE, first),
                new Fact.Reference(
                        Fact.ReferenceKind.IDEMPOTENCY_KEY, operation.idempotencyKey(), OWN_REFERENCE, first)));
        if (instruction.subAccount() != null) {
            facts.add(new Fact.Reference(Fact.ReferenceKind.SUB_ACCOUNT, instruction.subAccount(), 0, first));
        }
        return facts;
    }

    private static Fact refund(Operation operation) {
        Fact.Outcome outcome = switch (operation.state()) {
            case SENDING, PROCESSING, SUCCEEDED -> Fact.Outcome.PENDING;
            case UNKNOWN -> Fact.Outcome.UNKNOWN;
            case FAILED, NOT_RUN -> Fact.Outcome.REJECTED;
        };
        return new Fact.Refund(
                operation.id(),
                operation.id(),
                operation.instruction().money(),
                outcome,
                operation.createdAt(),
                operation.createdAt());
    }
}

package dev.semel.core.operation;

import static java.util.Objects.requireNonNull;

import dev.semel.core.Fact;
import dev.semel.core.OperationKind;
import dev.semel.core.Payment;
import dev.semel.core.operation.Operation.Retry;
import dev.semel.core.operation.Operation.Status;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A payment's operations during one step. The commands follow from how they differ at its end. */
final class StepDraft {
    private final PaymentOperations state;
    private final OperationMachine.Context context;
    private final Map<String, Operation> before = new HashMap<>();
    private final Map<String, Operation> operations = new LinkedHashMap<>();
    private final Set<String> begun = new HashSet<>();
    private final Set<String> contradicted = new HashSet<>();
    private final Set<String> sending;
    private OperationCommand.@Nullable AskProvider ask;

    StepDraft(PaymentOperations state, OperationMachine.Context context) {
        this.state = state;
        this.context = context;
        this.sending = new HashSet<>(state.leased());
        for (Operation operation : state.operations()) {
            before.put(operation.id(), operation);
            operations.put(operation.id(), operation);
        }
    }

    PaymentOperations state() {
        return state;
    }

    String paymentId() {
        return state.paymentId();
    }

    ProviderRecord provider() {
        return state.provider();
    }

    OperationMachine.Context context() {
        return context;
    }

    Collection<Operation> operations() {
        return operations.values();
    }

    Optional<Operation> find(String id) {
        return Optional.ofNullable(operations.get(id));
    }

    Operation get(String id) {
        return requireNonNull(operations.get(id), id);
    }

    /** The operation that made the payment, unless the payment is known only from webhooks. */
    Optional<Operation> maker() {
        for (Operation operation : operations.values()) {
            if (operation.kind().makesPayment()) {
                return Optional.of(operation);
            }
        }
        return Optional.empty();
    }

    void put(Operation operation) {
        operations.put(operation.id(), operation);
    }

    void senderIsDone(String id) {
        sending.remove(id);
    }

    /** One that a reply has just ended is reviewed too, because the provider's facts outrank the reply. */
    boolean isUnderReview(Operation operation) {
        boolean firstSenderIsAtWork = operation.state() == OperationState.SENDING && sending.contains(operation.id());
        return !firstSenderIsAtWork && wasOpen(operation);
    }

    private boolean wasOpen(Operation operation) {
        return begun.contains(operation.id())
                || requireNonNull(before.get(operation.id())).isOpen();
    }

    void contradicted(String id) {
        contradicted.add(id);
    }

    void command(OperationCommand.AskProvider call) {
        ask = call;
    }

    void begin(Operation operation) {
        begun.add(operation.id());
        put(operation);
    }

    /** Begins a call of the machine's own for the whole payment. */
    void beginFollowUp(Operation payment, String id, OperationKind kind) {
        beginFollowUp(payment, id, kind, books().amount());
    }

    /** It has not been sent yet: the resolver does that. */
    void beginFollowUp(Operation payment, String id, OperationKind kind, long amount) {
        Operation followUp = new Operation(
                instruction(id, kind, amount, books()),
                payment.idempotencyKey(),
                false,
                0,
                context.now(),
                Status.of(OperationState.UNKNOWN),
                new Retry(true, 0, 0, context.now()),
                null,
                null);
        begin(followUp.isWithdrawal() ? Withdrawal.carriedOut(followUp) : followUp);
    }

    boolean has(Predicate<Operation> test) {
        for (Operation operation : operations.values()) {
            if (test.test(operation)) {
                return true;
            }
        }
        return false;
    }

    boolean hasOpenChange() {
        return has(operation -> Guards.isChange(operation) && !operation.state().isSettled());
    }

    /** An unnamed payment can be cancelled only once the provider has answered it, or a send could overtake the cancellation. */
    boolean canCancel() {
        return provider().providerId() != null
                || maker().filter(Operation::isUndecided)
                        .filter(maker -> maker.isCheckout()
                                || (context.capabilities().cancelsByReference()
                                        && maker.state() == OperationState.PROCESSING))
                        .isPresent();
    }

    Instruction instruction(String id, OperationKind kind, long amount, Payment books) {
        String providerId = provider().providerId();
        Instruction made = providerId == null || kind == OperationKind.DETAILS
                ? maker().orElseThrow().instruction()
                : null;
        return new Instruction(
                id,
                kind,
                amount,
                requireNonNull(books.totals().currency()).getCurrencyCode(),
                books.totals().subAccount(),
                providerId,
                made == null ? null : made.charge(),
                made == null ? null : made.operation());
    }

    /** The payment as the books will show it after this step. */
    Payment books() {
        Map<OwnFacts.Key, List<Fact>> own = new HashMap<>(state.booked());
        operations
                .values()
                .forEach(operation -> bookings(operation).forEach(book -> own.put(book.key(), book.facts())));
        List<Fact> facts = new ArrayList<>();
        own.values().forEach(facts::addAll);
        return provider().with(facts);
    }

    /** Only what differs is booked, because booking wakes the payment's operations. */
    private List<OperationCommand.Book> bookings(Operation operation) {
        if (!wasOpen(operation)) {
            return List.of();
        }
        List<OperationCommand.Book> bookings = new ArrayList<>();
        addIfChanged(bookings, operation, false, OwnFacts.placeholder(operation, provider()));
        addIfChanged(bookings, operation, true, OwnFacts.decision(operation, provider(), context.capabilities()));
        return bookings;
    }

    private void addIfChanged(
            List<OperationCommand.Book> bookings, Operation operation, boolean decision, List<Fact> facts) {
        OwnFacts.Key key = new OwnFacts.Key(operation.id(), decision);
        if (!facts.equals(state.booked().getOrDefault(key, List.of()))) {
            bookings.add(new OperationCommand.Book(operation, key, facts));
        }
    }

    Step finish() {
        List<OperationCommand> commands = new ArrayList<>();
        for (Operation operation : operations.values()) {
            if (begun.contains(operation.id())) {
                commands.add(new OperationCommand.Begin(operation));
            }
            commands.addAll(bookings(operation));
            Operation earlier = before.get(operation.id());
            CaseReason reason = operation.caseReason();
            CaseReason earlierReason = earlier == null ? null : earlier.caseReason();
            if (reason != earlierReason) {
                commands.add(
                        reason == null
                                ? new OperationCommand.CloseCase(operation, requireNonNull(earlierReason))
                                : new OperationCommand.OpenCase(operation, reason));
            }
            if (contradicted.contains(operation.id())) {
                commands.add(new OperationCommand.OpenCase(operation, CaseReason.CONTRADICTED));
            }
        }
        if (ask != null) {
            commands.add(ask);
        }
        return new Step(List.copyOf(operations.values()), commands, null);
    }
}

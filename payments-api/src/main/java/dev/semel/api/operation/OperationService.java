package dev.semel.api.operation;

import static java.util.Objects.requireNonNull;

import dev.semel.api.idempotency.IdempotencyStore.Claim;
import dev.semel.common.LostRaceException;
import dev.semel.common.OutageException;
import dev.semel.core.Ids;
import dev.semel.core.operation.Attempt;
import dev.semel.core.operation.Instruction;
import dev.semel.core.operation.Operation;
import dev.semel.core.operation.OperationCommand;
import dev.semel.core.operation.OperationCommand.AskProvider;
import dev.semel.core.operation.OperationInput;
import dev.semel.core.operation.OperationMachine;
import dev.semel.core.operation.OperationRefusal.Reason;
import dev.semel.core.operation.OperationState;
import dev.semel.core.operation.PaymentOperations;
import dev.semel.core.operation.Reply;
import dev.semel.core.operation.Step;
import dev.semel.ledger.events.Cause;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Feeds {@link OperationMachine} and carries out its commands. Each public method is one transaction, and none calls a
 * provider: it answers with the {@link Ask} to make after the commit.
 */
public final class OperationService {
    /** The signature of {@link OperationMachine#step}. */
    public interface Machine {
        Step step(PaymentOperations state, OperationInput input, OperationMachine.Context context);
    }

    /** What a transaction leaves to do. */
    public sealed interface Next {}

    /** {@code settled} answers are stored, and never change. */
    public record Answer(String body, boolean settled) implements Next {}

    public record Ask(OperationLease lease, AskProvider command) implements Next {}

    /** The request is proven to have had no effect, and its key is free. */
    public record NotRun(Reply reply) implements Next {}

    private record Applied(Step step, @Nullable Ask ask) {}

    private final Machine machine;
    private final ProviderCaller providers;
    private final InstantSource clock;
    private final DoubleSupplier random;
    private final Duration resolveFor;
    private final Consumer<Duration> resolved;

    /** {@code resolved} hears how long each UNKNOWN outcome took to settle. */
    public OperationService(
            Machine machine,
            ProviderCaller providers,
            InstantSource clock,
            DoubleSupplier random,
            Duration resolveFor,
            Consumer<Duration> resolved) {
        this.machine = machine;
        this.providers = providers;
        this.clock = clock;
        this.random = random;
        this.resolveFor = resolveFor;
        this.resolved = resolved;
    }

    public Next pay(OperationRecords records, Claim claim, String account, Instruction instruction, boolean split) {
        return repeat(records, claim).orElseGet(() -> {
            String order = requireNonNull(instruction.charge()).orderId();
            String paymentId = Ids.payment(account, claim.operationId());
            records.lockOrder(claim.merchant(), order);
            PaymentOperations payment = records.lockPayment(claim.merchant(), paymentId)
                    .orElseGet(() -> PaymentOperations.none(account, paymentId));
            return begin(
                    records,
                    claim,
                    payment,
                    new OperationInput.Pay(
                            instruction, claim.key(), split, records.otherPayments(account, order, paymentId)));
        });
    }

    /** {@code input} is a capture, a cancellation, a refund or a shopper's step. */
    public Next modify(OperationRecords records, Claim claim, String paymentId, OperationInput input) {
        return repeat(records, claim).orElseGet(() -> {
            PaymentOperations payment = records.lockPayment(claim.merchant(), paymentId)
                    .orElseThrow(() -> new RefusedException(Reason.NO_SUCH_PAYMENT, "No such payment", Map.of()));
            return begin(records, claim, payment, input);
        });
    }

    private Next begin(OperationRecords records, Claim claim, PaymentOperations payment, OperationInput input) {
        Applied applied = apply(records, payment, input, null);
        return applied.ask() != null ? applied.ask() : answer(records, claim, payment, applied);
    }

    /** Claims the key. Empty if the request is new, or never ran. */
    private Optional<Next> repeat(OperationRecords records, Claim claim) {
        Optional<Claim> holder = records.claim(claim);
        if (holder.isPresent() && !holder.get().operationId().equals(claim.operationId())) {
            List<String> fields = claim.differencesFrom(holder.get());
            throw new RefusedException(
                    Reason.KEY_REUSED,
                    "This key was used for another request, which differs in: " + String.join(", ", fields),
                    Map.of("fields", fields));
        }
        Optional<Next> stored = holder.map(Claim::answer).map(answer -> new Answer(answer, true));
        if (stored.isPresent()) {
            return stored;
        }
        PaymentOperations payment = records.lockPaymentOf(claim.operationId()).orElse(null);
        OperationState state = payment == null
                ? OperationState.NOT_RUN
                : operation(payment, claim.operationId()).state();
        if (payment == null || state == OperationState.NOT_RUN) {
            if (holder.isPresent()) {
                throw new LostRaceException("The key was freed meanwhile");
            }
            requireCurrent(records);
            return Optional.empty();
        }
        if (state != OperationState.SENDING) {
            return Optional.of(
                    answer(records, claim, payment, apply(records, payment, new OperationInput.Review(), null)));
        }
        // If its sender has died, this request takes the lease and resumes the same operation.
        OperationLease lease = records.take(claim.operationId())
                .orElseThrow(() -> new RefusedException(
                        Reason.KEY_IN_USE,
                        "The first request with this key is still running. Repeat it unchanged.",
                        Map.of()));
        requireCurrent(records);
        Applied applied = resume(records, payment, lease, true);
        return Optional.of(applied.ask() != null ? applied.ask() : answer(records, claim, payment, applied));
    }

    private static void requireCurrent(OperationRecords records) {
        if (!records.isCurrent()) {
            throw new RefusedException(
                    Reason.LEDGER_BEHIND,
                    "Writes wait until the ledger is known to be up to date. Repeat the request with the same key. An operator lifts a hold with semel replay --from raw; semel writes status says what it waits for.",
                    Map.of());
        }
    }

    /** Records what came of a request's call, and answers the request. */
    public Next finish(OperationRecords records, Claim claim, Ask ask, List<Attempt> attempts) {
        PaymentOperations payment = book(records, ask, attempts);
        Applied applied = asked(records, payment, ask, attempts);
        if (applied.step().operation(claim.operationId()).state() != OperationState.NOT_RUN) {
            return answer(records, claim, payment, applied);
        }
        records.freeKey(claim);
        return new NotRun(requireNonNull(attempts.get(attempts.size() - 1).reply()));
    }

    /** Follows a leased operation up. It gives the lease back unless the provider is to be asked. */
    public Optional<Ask> resume(OperationRecords records, OperationLease lease, boolean now) {
        return Optional.ofNullable(
                resume(records, lockLeased(records, lease), lease, now).ask());
    }

    private Applied resume(OperationRecords records, PaymentOperations payment, OperationLease lease, boolean now) {
        Operation operation = operation(payment, lease.id());
        List<OperationInput.OrderPayment> others =
                operation.kind().makesPayment() && operation.retry().resendable()
                        ? records.otherPayments(
                                payment.account(),
                                requireNonNull(operation.instruction().charge()).orderId(),
                                payment.paymentId())
                        : List.of();
        Applied applied = apply(records, payment, new OperationInput.Resume(lease.id(), now, others), lease);
        if (applied.ask() == null) {
            records.release(lease);
        }
        return applied;
    }

    /** Records what came of the resolver's call. */
    public void finish(OperationRecords records, Ask ask, List<Attempt> attempts) {
        asked(records, book(records, ask, attempts), ask, attempts);
    }

    /** Findings enter the books by the same door as webhooks, and the machine reads them there. */
    private PaymentOperations book(OperationRecords records, Ask ask, List<Attempt> attempts) {
        for (Attempt attempt : attempts) {
            records.log(ask.lease().id(), attempt);
            records.book(OperationEvidence.of(
                    ask.lease().account(),
                    attempt.findings(),
                    attempt.reply() == null ? Cause.LOOKUP : Cause.API,
                    clock.instant()));
        }
        return lockLeased(records, ask.lease());
    }

    /** A failover can lose the commit that began the operation. The client's repeat begins it again, with the same key. */
    private static PaymentOperations lockLeased(OperationRecords records, OperationLease lease) {
        return records.lockPaymentOf(lease.id())
                .orElseThrow(() -> new OutageException(
                        "PostgreSQL", "it has lost operation %s, as after a failover".formatted(lease.id())));
    }

    private Applied asked(OperationRecords records, PaymentOperations payment, Ask ask, List<Attempt> attempts) {
        Applied applied =
                apply(records, payment, new OperationInput.Asked(ask.lease().id(), attempts), ask.lease());
        records.release(ask.lease());
        return applied;
    }

    public void decide(OperationRecords records, String operationId, boolean succeeded) {
        apply(
                records,
                records.lockPaymentOf(operationId).orElseThrow(),
                new OperationInput.Decide(operationId, succeeded),
                null);
    }

    public void takeBack(OperationRecords records, String operationId) {
        apply(
                records,
                records.lockPaymentOf(operationId).orElseThrow(),
                new OperationInput.TakeBack(operationId),
                null);
    }

    private Applied apply(
            OperationRecords records, PaymentOperations payment, OperationInput input, @Nullable OperationLease held) {

        String account = payment.account();
        Instant now = clock.instant().truncatedTo(ChronoUnit.MILLIS);
        Instant began = payment.operations().isEmpty()
                ? now
                : payment.operations().get(0).createdAt();
        Step step = machine.step(
                payment,
                input,
                new OperationMachine.Context(
                        now, providers.capabilities(account, began), resolveFor, random.getAsDouble()));
        if (step.refusal() != null) {
            throw new RefusedException(step.refusal());
        }
        Map<String, OperationLease> begun = new HashMap<>();
        Ask ask = null;
        for (OperationCommand command : step.commands()) {
            if (command instanceof OperationCommand.Begin begin) {
                Operation operation = begin.operation();
                begun.put(
                        operation.id(),
                        records.begin(account, payment.paymentId(), operation, providers.prepare(account, operation)));
            } else if (command instanceof OperationCommand.Book book) {
                records.book(List.of(OperationEvidence.of(account, book, now)));
            } else if (command instanceof OperationCommand.OpenCase open) {
                records.openCase(OperationCases.of(account, payment.paymentId(), open.operation(), open.reason()));
            } else if (command instanceof OperationCommand.CloseCase close) {
                records.closeCase(
                        OperationCases.id(close.operation().id(), close.reason()),
                        OperationCases.ending(close.operation(), close.reason()));
            } else if (command instanceof AskProvider call) {
                ask = new Ask(
                        requireNonNull(
                                held != null ? held : begun.get(call.operation().id())),
                        call);
            } else {
                throw new IllegalStateException("Unhandled command: " + command.getClass());
            }
        }
        // Saved last, because booking wakes the payment's operations and saving marks them as reviewed.
        for (int i = 0; i < payment.operations().size(); i++) {
            Operation before = payment.operations().get(i);
            Operation after = step.operations().get(i);
            if (!begun.containsKey(after.id())
                    && (!after.equals(before) || (held != null && held.id().equals(after.id())))) {
                records.save(after);
            }
            if (before.state() == OperationState.UNKNOWN && after.state().isSettled()) {
                resolved.accept(
                        now.isBefore(after.createdAt()) ? Duration.ZERO : Duration.between(after.createdAt(), now));
            }
        }
        return new Applied(step, ask);
    }

    private static Answer answer(OperationRecords records, Claim claim, PaymentOperations payment, Applied applied) {
        Operation operation = applied.step().operation(claim.operationId());
        String body = records.receipt(payment.account(), payment.paymentId(), operation);
        return operation.state().isSettled()
                ? new Answer(records.storeAnswer(claim, body), true)
                : new Answer(body, false);
    }

    private static Operation operation(PaymentOperations payment, String id) {
        return payment.operation(id).orElseThrow();
    }
}

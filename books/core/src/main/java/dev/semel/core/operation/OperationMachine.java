package dev.semel.core.operation;

import static java.util.Objects.requireNonNullElse;

import dev.semel.core.Fact;
import dev.semel.core.OperationKind;
import dev.semel.core.Payment;
import dev.semel.core.operation.Operation.Retry;
import dev.semel.core.operation.Operation.Status;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * Every decision about a payment's operations. The HTTP layer, the resolver, webhooks and operators only feed it.
 *
 * <p>Evidence has ranks: the provider's facts, then an operator's decision, then the reply to a send. Each step handles
 * its input and then lets {@link Review} bring every open operation into line with that evidence.
 */
public final class OperationMachine {
    /**
     * What a step may know beside its state and its input.
     *
     * @param resolveFor how long an unknown outcome is followed up before it becomes a case
     * @param jitter a random number from 0 to 1, which spreads the retries
     */
    public record Context(Instant now, Capabilities capabilities, Duration resolveFor, double jitter) {}

    /** A sender that was frozen for longer must not send: an operator may have decided, or the order been paid, meanwhile. */
    private static final Duration SEND_WITHIN = Duration.ofMinutes(1);

    private final ProviderRecord provider;
    private final Context context;
    private final StepDraft draft;

    private OperationMachine(PaymentOperations state, Context context) {
        this.provider = state.provider();
        this.context = context;
        this.draft = new StepDraft(state, context);
    }

    /** A pure function: it reads no clock, draws no random number and changes nothing. */
    public static Step step(PaymentOperations state, OperationInput input, Context context) {
        OperationMachine machine = new OperationMachine(state, context);
        return machine.handle(input)
                .map(refusal -> new Step(state.operations(), List.of(), refusal))
                .orElseGet(machine.draft::finish);
    }

    private Optional<OperationRefusal> handle(OperationInput input) {
        if (input instanceof OperationInput.Pay pay) {
            return pay(pay);
        } else if (input instanceof OperationInput.Modify modify) {
            return modify(modify);
        } else if (input instanceof OperationInput.Details details) {
            return details(details);
        } else if (input instanceof OperationInput.Decide decide) {
            return decide(decide);
        } else if (input instanceof OperationInput.TakeBack takeBack) {
            return takeBack(takeBack);
        } else if (input instanceof OperationInput.Resume resume) {
            resume(resume);
        } else if (input instanceof OperationInput.Asked asked) {
            asked(asked);
        } else if (input instanceof OperationInput.Review) {
            Review.all(draft);
        } else {
            throw new IllegalStateException("Unhandled input: " + input.getClass());
        }
        return Optional.empty();
    }

    private Optional<OperationRefusal> pay(OperationInput.Pay pay) {
        // A restore can lose an operation whose effects come back by webhook. It is then recorded, and not sent.
        boolean ran = provider.providerId() != null;
        Optional<OperationInput.OrderPayment> holder =
                ran || pay.split() ? Optional.empty() : Guards.holder(pay.others(), true);
        if (holder.isEmpty()) {
            begin(pay.instruction(), pay.idempotencyKey(), pay.split(), 0, ran);
        }
        return holder.map(Guards::orderIsClosed);
    }

    private Optional<OperationRefusal> modify(OperationInput.Modify modify) {
        Review.all(draft);
        Payment books = draft.books();
        OperationKind kind = modify.kind();
        // One provider key always goes with one request, so an amount that was left open stays as it first was.
        Long asked = draft.find(modify.operation())
                .map(earlier -> earlier.instruction().amount())
                .orElse(modify.amount());
        Optional<Long> moved = kind == OperationKind.REFUND
                ? provider.refundBy(modify.operation()).map(Payment.Refund::amount)
                : provider.answerTo(modify.operation()) == Fact.Outcome.UNKNOWN
                        ? Optional.empty()
                        : Optional.of(requireNonNullElse(asked, books.amount()));
        // After a restore, an answer can be all that is known of a payment.
        boolean known = books.totals().currency() != null
                && (provider.providerId() != null || draft.maker().isPresent());
        if (moved.isEmpty() || !known) {

            Optional<OperationRefusal> refusal = Guards.check(draft, kind, asked, books);
            if (refusal.isPresent()) {
                return refusal;
            }
        }
        long amount = asked != null ? asked : moved.orElseGet(() -> Guards.left(kind, books));
        begin(
                draft.instruction(modify.operation(), kind, amount, books).with(modify.options(), null),
                modify.idempotencyKey(),
                false,
                moved.isPresent() ? 0 : books.totals().captured(),
                moved.isPresent());
        return Optional.empty();
    }

    private Optional<OperationRefusal> details(OperationInput.Details details) {
        Review.all(draft);
        Payment books = draft.books();
        Optional<OperationRefusal> refusal = Guards.checkDetails(draft, books);
        if (refusal.isEmpty()) {
            // The webhook often comes before the shopper does. The outcome is then given without a call.
            begin(
                    draft.instruction(details.operation(), OperationKind.DETAILS, books.amount(), books)
                            .with(details.options(), details.result()),
                    details.idempotencyKey(),
                    false,
                    0,
                    !ShopperSteps.isAwaited(draft));
        }
        return refusal;
    }

    private void begin(Instruction instruction, String key, boolean split, long capturedBefore, boolean ran) {
        Instant now = context.now();
        Status status = Status.of(ran ? OperationState.UNKNOWN : OperationState.SENDING);
        Operation operation = new Operation(
                instruction, key, split, capturedBefore, now, status, new Retry(!ran, 1, 0, now), null, null);
        draft.begin(operation.isWithdrawal() ? Withdrawal.carriedOut(operation) : operation);
        if (ran || operation.isWithdrawal()) {
            Review.all(draft);
        } else {
            draft.command(new OperationCommand.AskProvider(operation, sendBy(operation), false, null));
        }
    }

    private void resume(OperationInput.Resume resume) {
        draft.senderIsDone(resume.operation());
        Review.all(draft);
        Operation operation = draft.get(resume.operation());
        Instant nextAt = operation.retry().nextAt();
        boolean due = resume.now() || (nextAt != null && !nextAt.isAfter(context.now()));
        if (!due || !operation.isUndecided()) {
            return;
        }
        boolean send = mayResend(operation, resume.others());
        boolean lookUp = context.capabilities().canLookUp();
        if (send || lookUp) {
            Operation asking = operation.with(operation.retry().plusSends(send ? 1 : 0));
            draft.put(asking);
            draft.command(new OperationCommand.AskProvider(
                    asking, send ? sendBy(asking) : null, lookUp, provider.providerId()));
        } else {
            draft.put(RetrySchedule.afterAsk(operation, context.now(), Duration.ZERO, context));
            Review.all(draft);
        }
    }

    /** A resend runs the call if the provider does not know its key, so it goes only while running it is still wanted. */
    private boolean mayResend(Operation operation, List<OperationInput.OrderPayment> others) {
        if (!operation.retry().resendable() || !context.now().isBefore(keyExpiry(operation))) {
            return false;
        }
        if (operation.kind() == OperationKind.DETAILS) {
            return ShopperSteps.isAwaited(draft);
        }
        if (operation.kind() == OperationKind.REFUND && !Guards.stillFits(operation, draft.books())) {
            return false;
        }
        if (!operation.kind().makesPayment()) {
            return Proof.of(operation, provider, context.capabilities()).kind() == Proof.Kind.NONE;
        }
        // A restore can bring back an attempt that had ended, after its order was paid another way.
        return provider.providerId() == null
                && (operation.split() || Guards.holder(others, false).isEmpty());
    }

    private Instant sendBy(Operation operation) {
        return Collections.min(List.of(keyExpiry(operation), context.now().plus(SEND_WITHIN)));
    }

    private Instant keyExpiry(Operation operation) {
        return operation.createdAt().plus(context.capabilities().keyLifetime());
    }

    private void asked(OperationInput.Asked asked) {
        draft.put(Replies.apply(draft.get(asked.operation()), asked.attempts()));
        draft.senderIsDone(asked.operation());
        ShopperSteps.passOnToPayment(draft, draft.get(asked.operation()), asked.attempts());
        Review.all(draft);
        Operation operation = draft.get(asked.operation());
        if (operation.isUndecided() && !ShopperSteps.isHandedOver(operation)) {
            Duration pause = Duration.ZERO;
            for (Attempt attempt : asked.attempts()) {
                pause = attempt.reply() == null ? pause : attempt.reply().retryAfter();
            }
            Instant askedAt = asked.attempts().isEmpty()
                    ? context.now()
                    : asked.attempts().get(0).at();
            Operation scheduled = RetrySchedule.afterAsk(operation, askedAt, pause, context);
            draft.put(scheduled);
            if (scheduled.retry().nextAt() == null) {
                Review.all(draft);
            }
        }
    }

    private Optional<OperationRefusal> decide(OperationInput.Decide decide) {
        Review.all(draft);
        Operation operation = draft.get(decide.operation());
        boolean differs = Replies.OTHER_AMOUNT.equals(operation.status().failure());
        if (Withdrawal.hasHappened(draft) && operation.isCheckout()) {
            return refuse("The outcome is already known: the checkout was withdrawn");
        }
        if (operation.status().provisional()) {
            return refuse(
                    "The outcome is already known from an operator's decision. To change it, undo that decision first");
        }
        if (operation.state().isSettled()) {
            return refuse("The outcome is already known: " + operation.state());
        }
        if (Proof.of(operation, provider, context.capabilities()).tookEffect() && !(differs && decide.succeeded())) {
            return refuse(
                    differs
                            ? "The provider has carried this out, so it cannot have failed. Give the outcome succeeded, and refund or cancel what is wrong"
                            : "The provider has authorised this payment. Capture it or cancel it");
        }
        OperationState from = operation.state() == OperationState.PROCESSING || differs
                ? OperationState.PROCESSING
                : OperationState.UNKNOWN;
        // Without an API key the account's way of capturing is unknown, so no capture is assumed.
        boolean separately = context.capabilities().capturesSeparately()
                || !context.capabilities().canCall();
        draft.put(operation
                .with(new OperatorDecision(
                        decide.succeeded(), context.now(), from, differs, separately, OperatorDecision.Fate.STANDING))
                .with(Status.of(from))
                // The client may act on the decision, so no send may carry the call out after it.
                .with(operation.retry().noMoreSends()));
        Review.all(draft);
        return Optional.empty();
    }

    private Optional<OperationRefusal> takeBack(OperationInput.TakeBack takeBack) {
        Review.all(draft);
        Operation operation = draft.get(takeBack.operation());
        OperatorDecision decision = operation.standingDecision();
        if (decision == null) {
            return refuse(
                    operation.decision() == null || operation.decision().fate() == OperatorDecision.Fate.TAKEN_BACK
                            ? "No decision stands on this operation"
                            : "The provider's own outcome has replaced the decision. The operation is "
                                    + operation.state());
        }
        // With its schedule ended, the operation's case opens again.
        draft.put(operation
                .with(decision.ended(OperatorDecision.Fate.TAKEN_BACK))
                .with(new Status(decision.from(), decision.acceptsAmount() ? Replies.OTHER_AMOUNT : null, null, false))
                .with(operation.retry().at(null)));
        Review.all(draft);
        return Optional.empty();
    }

    private Optional<OperationRefusal> refuse(String message) {
        return Optional.of(new OperationRefusal(OperationRefusal.Reason.WRONG_STATE, message, draft.paymentId()));
    }
}

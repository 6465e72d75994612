package dev.semel.api.operation;

import dev.semel.api.operation.Operation.Progress;
import dev.semel.api.operation.Operation.State;
import dev.semel.core.Fingerprint;
import dev.semel.core.OperationKind;
import dev.semel.core.PaymentState;
import dev.semel.database.Sql;
import dev.semel.ledger.Books;
import dev.semel.ledger.booking.RepeatPolicy;
import dev.semel.ledger.cases.Cases;
import dev.semel.ledger.events.Cause;
import dev.semel.ledger.events.Evidence;
import dev.semel.ledger.events.ProviderKey;
import dev.semel.ledger.events.StoredFacts;
import dev.semel.ledger.query.PaymentView;
import dev.semel.providers.api.Finding;
import dev.semel.providers.api.Instruction;
import dev.semel.providers.api.ProviderApi;
import dev.semel.providers.api.Reply;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Moves an operation on, under its payment's lock, by what the provider replied and what the books prove. */
public final class Settler {
    /** An operation beside its payment, at one moment. */
    public record Standing(Operation operation, PaymentView payment) {}

    private final Books books;
    private final ProviderCaller providers;
    private final RetrySchedule schedule;
    private final Timer resolution;

    public Settler(Books books, ProviderCaller providers, RetrySchedule schedule, MeterRegistry metrics) {
        this.books = books;
        this.providers = providers;
        this.schedule = schedule;
        this.resolution = metrics.timer("semel.resolution");
    }

    /** Settles it if the books now can, without asking the provider. */
    public Standing review(Sql sql, Operation known) {
        PaymentView payment = lock(sql, known);
        Operation stored = OperationStore.find(sql, known.id()).orElseThrow();
        return stored.state().isSettled()
                ? new Standing(stored, payment)
                : conclude(sql, stored, proven(sql, stored, payment), payment);
    }

    /** Its first sender has gone without a word, so the provider may have it. */
    public Standing orphaned(Sql sql, Operation held) {
        Standing standing = review(sql, held);
        Operation operation = standing.operation();
        return operation.state() == State.SENDING
                ? standIn(sql, operation, operation.with(operation.progress().in(State.UNKNOWN)))
                : standing;
    }

    /**
     * Books what the attempts found, and gives up the lease.
     *
     * @param first whether these are all the attempts that there ever were
     */
    public Standing record(Sql sql, Operation held, List<Attempt> attempts, boolean first) {
        lock(sql, held);
        boolean alone = OperationStore.release(sql, held) && first;
        Operation stored = OperationStore.find(sql, held.id()).orElseThrow();
        Progress claimed = stored.progress();
        for (Attempt attempt : attempts) {
            attempt.write(sql, held.id());
            book(sql, held.account(), attempt.findings(), attempt.reply() == null ? Cause.LOOKUP : Cause.API);
            if (attempt.reply() != null) {
                claimed = after(
                        stored.with(claimed),
                        attempt.reply(),
                        alone && attempt.equals(attempts.get(attempts.size() - 1)));
            }
        }
        PaymentView payment = lock(sql, held);
        if (stored.state().isSettled()) {
            return new Standing(stored, payment);
        }
        // The books go first: a webhook may have proven more than the reply does.
        Operation replied = stored.with(claimed);
        Optional<Progress> proof = proof(sql, replied, payment)
                .filter(progress ->
                        progress.state().isSettled() || !replied.state().isSettled());
        Operation next = scheduled(proof.map(replied::with).orElse(replied), attempts);
        return proof.isPresent() ? conclude(sql, stored, next, payment) : standIn(sql, stored, next);
    }

    public void book(Sql sql, String account, List<Finding> findings, Cause cause) {
        Instant now = books.clock().instant();
        books.ledger()
                .book(
                        sql,
                        RepeatPolicy.REPLACE,
                        findings.stream()
                                .map(finding -> {
                                    // A reply speaks for an earlier moment than a look-up, so neither may replace the
                                    // other.
                                    ProviderKey key = new ProviderKey(account, cause + "_" + finding.digest());
                                    return new Evidence(
                                            key,
                                            cause + "." + finding.type(),
                                            cause,
                                            Fingerprint.of(1, key.id()),
                                            now,
                                            null,
                                            List.of(finding.reading()));
                                })
                                .toList());
    }

    private static Progress after(Operation operation, Reply reply, boolean nothingElseWasSent) {
        Progress now = operation.progress();
        if (reply instanceof Reply.Answered answered) {
            return answered.failure() != null && answered.findings().isEmpty()
                    ? now.ended(State.FAILED, answered.failure())
                    : new Progress(
                            State.PROCESSING,
                            false,
                            answered.failure(),
                            answered.nextAction(),
                            now.asks(),
                            now.nextAt());
        }
        if (reply instanceof Reply.Rejected rejected && now.state() != State.PROCESSING) {
            return now.ended(nothingElseWasSent ? State.NOT_RUN : State.FAILED, rejected.code());
        }
        if (reply instanceof Reply.NotRun && nothingElseWasSent) {
            return now.ended(State.NOT_RUN, "not_run");
        }
        boolean resendable = now.resendable()
                && (reply instanceof Reply.Unknown unknown ? unknown.resendable() : reply instanceof Reply.NotRun);
        return new Progress(
                now.state() == State.PROCESSING ? State.PROCESSING : State.UNKNOWN,
                resendable,
                null,
                now.nextAction(),
                now.asks(),
                now.nextAt());
    }

    private Operation scheduled(Operation operation, List<Attempt> attempts) {
        if (operation.state().isSettled()) {
            return operation;
        }
        Instant now = books.clock().instant();
        Duration pause = attempts.stream()
                .map(Attempt::retryAfter)
                .max(Comparator.naturalOrder())
                .orElse(Duration.ZERO);
        return operation.with(operation
                .progress()
                .askingAt(schedule.next(
                        operation, attempts.isEmpty() ? now : attempts.get(0).at(), now.plus(pause))));
    }

    private Operation proven(Sql sql, Operation operation, PaymentView payment) {
        return proof(sql, operation, payment).map(operation::with).orElse(operation);
    }

    private Optional<Progress> proof(Sql sql, Operation operation, PaymentView payment) {
        boolean needsFacts = operation.kind() != OperationKind.REFUND
                && (!operation.kind().makesPayment() || payment.state() == PaymentState.AUTHORIZED);
        return Outcomes.of(
                operation,
                payment,
                needsFacts ? StoredFacts.of(sql, payment.id()) : List.of(),
                providers.of(operation.account()).filter(ProviderApi::canLookUp).isPresent());
    }

    private Standing standIn(Sql sql, Operation before, Operation after) {
        if (after.state() != before.state()) {
            Placeholder.book(sql, books, after);
        }
        return conclude(sql, before, after, lock(sql, after));
    }

    private Standing conclude(Sql sql, Operation before, Operation proposed, PaymentView payment) {
        boolean awaitsCapture = proposed.kind() == OperationKind.PAYMENT
                && proposed.state() == State.PROCESSING
                && payment.state() == PaymentState.AUTHORIZED;
        Operation after = awaitsCapture ? withCapture(sql, proposed, payment) : proposed;
        OperationStore.save(sql, after);
        Instant now = books.clock().instant();
        if (after.state().isSettled()) {
            if (before.state() == State.UNKNOWN) {
                resolution.record(Duration.between(after.createdAt(), now));
            }
            if (before.progress().asks() > 0) {
                Cases.closeByItself(sql, List.of(UnresolvedCase.id(after)), "The outcome is now known", now);
            }
        } else if (after.progress().nextAt() == null && !canBeCancelled(after, payment)) {
            Cases.open(sql, List.of(UnresolvedCase.of(after)), now);
        }
        return new Standing(after, payment);
    }

    /** A hold, or a step that the shopper never took, is the merchant's to cancel. That needs the provider's ID. */
    private static boolean canBeCancelled(Operation operation, PaymentView payment) {
        return operation.kind().makesPayment()
                && payment.providerId() != null
                && (operation.progress().nextAction() != null || payment.state() == PaymentState.AUTHORIZED);
    }

    /** Begins the capture that an account with manual capture needs, for the resolver to send. */
    private Operation withCapture(Sql sql, Operation operation, PaymentView payment) {
        Optional<Operation> capture = OperationStore.find(sql, operation.captureId());
        if (capture.filter(found -> found.state() == State.FAILED).isPresent()) {
            return operation.with(operation.progress().ended(State.FAILED, "capture_failed"));
        }
        if (capture.isEmpty() && OperationStore.unresolved(sql, payment.id()).size() == 1) {
            providers
                    .of(operation.account())
                    .filter(ProviderApi::capturesSeparately)
                    .ifPresent(api -> {
                        Instruction instruction = new Instruction(
                                operation.captureId(),
                                OperationKind.CAPTURE,
                                payment.amount(),
                                operation.instruction().currency(),
                                payment.subAccount(),
                                payment.providerId(),
                                null);
                        Instant now = books.clock().instant();
                        OperationStore.begin(
                                sql,
                                new Operation(
                                        instruction,
                                        api.prepare(instruction),
                                        operation.account(),
                                        payment.id(),
                                        operation.idempotencyKey(),
                                        false,
                                        0,
                                        now,
                                        new Progress(State.UNKNOWN, true, null, null, 0, now),
                                        0,
                                        false));
                    });
        }
        return operation;
    }

    private PaymentView lock(Sql sql, Operation operation) {
        return books.payments()
                .lock(sql, List.of(operation.account()), operation.paymentId())
                .orElseThrow();
    }
}

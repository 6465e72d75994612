package dev.semel.api.simulation;

import static java.util.Objects.requireNonNull;

import dev.semel.api.simulation.MemoryRecords.Row;
import dev.semel.api.simulation.ModelProvider.Charge;
import dev.semel.core.JournalEntry;
import dev.semel.core.Movement;
import dev.semel.core.OperationKind;
import dev.semel.core.Payment;
import dev.semel.core.PaymentState;
import dev.semel.core.Totals;
import dev.semel.core.operation.Operation;
import dev.semel.core.operation.OperationState;
import dev.semel.core.operation.OwnFacts;
import dev.semel.ledger.cases.CaseKind;
import dev.semel.ledger.cases.NewCase;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What must hold, judged by the model providers' own books. */
final class Invariants {
    private static final long QUARTER_HOUR = 15 * SeededWorld.MINUTE;

    private final SeededWorld time;
    private final SimulatedSemel semel;
    private final Map<String, String> answers = new HashMap<>();
    private final Set<String> decidedFailed = new HashSet<>();
    private final Set<String> decidedSucceeded = new HashSet<>();
    private final Set<String> decidedUnwarned = new HashSet<>();
    /** The decisions that nobody has taken back, and no restore has lost. */
    private final Map<String, Boolean> decisions = new LinkedHashMap<>();

    /** Refunds that named no amount. After a restore, nothing tells what they first asked for. */
    final Set<String> forAllThatIsLeft = new HashSet<>();

    /** The operations of the checkouts that are withdrawn. */
    private Set<String> withdrawn = Set.of();

    private boolean operatorErred;
    private boolean restored;

    /** An operator called a refund failed while the provider still had it in its queue, which freed its amount. */
    private boolean refundFreedTooSoon;

    Invariants(SeededWorld time, SimulatedSemel semel) {
        this.time = time;
        this.semel = semel;
    }

    void answered(String key, String body) {
        String first = answers.putIfAbsent(key, body);
        require(first == null || first.equals(body), "a stored answer never changes", key);
    }

    void decided(String operation, boolean succeeded) {
        (succeeded ? decidedSucceeded : decidedFailed).add(operation);
        decisions.put(operation, succeeded);
        refundFreedTooSoon |= !succeeded
                && kindOf(operation) == OperationKind.REFUND
                && semel.providers.values().stream().anyMatch(provider -> provider.unreported.contains(operation));
        if (succeeded
                && !requireNonNull(semel.records
                                .operations
                                .get(operation)
                                .operation()
                                .decision())
                        .acceptsAmount()) {
            decidedUnwarned.add(operation);
        }
        operatorErred |= succeeded != tookEffect(operation);
    }

    void takenBack(String operation) {
        operatorErred |= Objects.equals(decisions.remove(operation), tookEffect(operation));
    }

    void restored() {
        restored = true;
        // The provider never hears of a withdrawal, so nothing can bring a lost one back.
        withdrawn.stream()
                .filter(operation ->
                        kindOf(operation) == OperationKind.CANCEL && !semel.records.operations.containsKey(operation))
                .forEach(lost -> semel.lostWithoutTrace.addAll(withdrawn));
        answers.keySet()
                .removeIf(key -> !semel.records.keys.containsKey(key)
                        || semel.records.keys.get(key).answer() == null);
        decisions.clear();
    }

    boolean tookEffect(String operation) {
        for (ModelProvider provider : semel.providers.values()) {
            if (provider.effects.containsKey(operation)) {
                return true;
            }
        }
        return false;
    }

    /** Whether the provider has ended the operation's own charge. */
    boolean providerReported(Row row) {
        Charge charge = chargeOf(row);
        return charge != null
                && charge.phase != ModelProvider.Phase.CHALLENGED
                && (!row.operation().isCheckout()
                        || charge.authorised
                        || charge.phase == ModelProvider.Phase.CANCELLED);
    }

    private @Nullable Charge chargeOf(Row row) {
        // A session's declined attempts are payments of their own.
        ModelProvider provider = semel.provider(row.lease().account());
        return provider.find(charge -> charge.operation.equals(row.operation().id())
                && (charge.authorised || !row.operation().isCheckout() || provider instanceof ModelStripe));
    }

    void afterStep() {
        withdrawn = semel.records.payments.values().stream()
                .filter(payment -> payment.derived().payment().withdrawn())
                .flatMap(payment -> payment.own.keySet().stream().map(OwnFacts.Key::operation))
                .collect(Collectors.toSet());
        for (String operation : decidedFailed) {
            operatorErred |= tookEffect(operation);
        }
        for (ModelProvider provider : semel.providers.values()) {
            provider.effects.forEach((operation, times) -> require(
                    times == 1 || semel.lostWithoutTrace.contains(operation),
                    "one key makes at most one debit",
                    operation));
            require(!provider.confirmedAgain, "a payment that failed its challenge is not confirmed again", "");
            require(
                    !provider.askedToOverRefund
                            || operatorErred
                            || refundFreedTooSoon
                            || decidedOnAnAlteredAmount(provider)
                            || isCatchingUpOrBlind(),
                    "refunds never exceed captures",
                    "at the provider");
        }
        require(timesPaid() <= 1 || aDecisionFreedTheOrder() || lostALiveCharge(), "an order is paid once", "");
        require(
                time.isDisturbed() || semel.records.cases.values().stream().allMatch(this::isAboutARefusedReturn),
                "without a fault nobody is needed",
                semel.records.cases.values());
        if (semel.records.current) {
            semel.records.operations.values().forEach(this::checkOutcome);
            semel.records.payments.values().forEach(this::checkTotals);
        }
    }

    private boolean isAboutARefusedReturn(MemoryRecords.CaseRow found) {
        return found.opened().kind() == CaseKind.WITHDRAWN_CHECKOUT_PAID
                && semel.records.operations.values().stream()
                        .anyMatch(row ->
                                row.lease().paymentId().equals(found.opened().paymentId())
                                        && row.operation().kind() == OperationKind.REFUND
                                        && row.operation().state() == OperationState.FAILED);
    }

    /** Where Semel never heard of the provider's other amount, "succeeded" books the one that was asked for. */
    private boolean decidedOnAnAlteredAmount(ModelProvider provider) {
        return !Collections.disjoint(provider.altered, decidedUnwarned);
    }

    private boolean isCatchingUpOrBlind() {
        return !semel.lostWithoutTrace.isEmpty() || !semel.records.current;
    }

    private int timesPaid() {
        int paid = 0;
        for (ModelProvider provider : semel.providers.values()) {
            for (Charge charge : provider.charges) {
                paid += charge.holdsMoney() && !withdrawn.contains(charge.operation) ? 1 : 0;
            }
        }
        return paid;
    }

    private boolean lostALiveCharge() {
        return semel.lostWithoutTrace.stream()
                .anyMatch(operation -> kindOf(operation).makesPayment() && tookEffect(operation));
    }

    private boolean aDecisionFreedTheOrder() {
        return decidedFailed.stream().anyMatch(operation -> kindOf(operation).makesPayment() && tookEffect(operation))
                || decidedSucceeded.stream()
                        .anyMatch(operation -> kindOf(operation) == OperationKind.CANCEL && operatorErred);
    }

    private static OperationKind kindOf(String operation) {
        return OperationKind.ofId(operation).orElseThrow();
    }

    private void checkOutcome(Row row) {
        Operation operation = row.operation();
        String id = operation.id();
        if (!operation.state().isSettled() || operation.status().provisional() || semel.lostWithoutTrace.contains(id)) {
            return;
        }
        if (operation.kind() == OperationKind.DETAILS) {
            require(
                    operation.state() != OperationState.SUCCEEDED
                            || operatorErred
                            || tookEffect(operation.instruction().payment()),
                    "nothing is SUCCEEDED that the provider did not do",
                    operation);
            return;
        }
        ModelProvider provider = semel.provider(row.lease().account());
        boolean debited = provider.effects.containsKey(id);
        if (debited && operation.kind().makesPayment()) {
            Charge charge = requireNonNull(chargeOf(row));
            debited = operation.kind() == OperationKind.PAYMENT ? charge.captured > 0 : charge.holdsMoney();
        }
        if (operation.state() != OperationState.SUCCEEDED) {
            // A dump can hold an operation that had not run yet, and that ran later. Its payment still closes the
            // order.
            boolean ranAfterDump = restored && operation.state() == OperationState.NOT_RUN;
            boolean captureWasLost = semel.lostWithoutTrace.contains(OperationKind.CAPTURE.id(id));
            require(
                    !debited || ranAfterDump || captureWasLost || decidedFailed.contains(id),
                    "nothing is FAILED that the provider debited",
                    operation);
        } else if (restored && forAllThatIsLeft.contains(id)) {
            require(provider.effects.containsKey(id), "nothing is SUCCEEDED that the provider did not do", operation);
        } else if (provider.altered.contains(id)) {
            require(
                    semel.records.cases.values().stream()
                            .anyMatch(found -> found.operation().equals(id)),
                    "another amount is a case",
                    operation);
        } else if (operation.kind().makesPayment() || operation.kind() == OperationKind.REFUND) {
            require(provider.effects.containsKey(id), "nothing is SUCCEEDED that the provider did not do", operation);
        }
    }

    private void checkTotals(MemoryPayment payment) {
        Totals totals = payment.derived().payment().totals();
        if (operatorErred || totals.captured() + totals.refunded() == 0) {
            return;
        }
        ModelProvider provider = semel.provider(payment.account);
        Charge charge = provider.find(candidate -> payment.providerId == null
                ? payment.own.containsKey(new OwnFacts.Key(candidate.operation, false))
                        && (candidate.authorised || !OperationKind.isCheckout(candidate.operation))
                : candidate.id.equals(payment.providerId));
        boolean guessed = decidedOnAnAlteredAmount(provider);
        require(
                guessed
                        || (charge != null
                                && totals.captured() <= charge.captured
                                && totals.refunded() <= charge.refunded),
                "the books hold no money that did not move",
                totals);
        require(totals.refunded() <= totals.captured() || guessed || restored, "refunds never exceed captures", totals);
    }

    /** Once faults have stopped, and before anyone has helped. Lost webhooks are still lost. */
    void whenCalm() {
        for (Row row : semel.records.operations.values()) {
            boolean hasCase = semel.records.cases.values().stream()
                    .anyMatch(found -> found.open()
                            && (found.operation().equals(row.operation().id())
                                    || ((row.operation().kind().makesPayment()
                                                    || row.operation().kind() == OperationKind.DETAILS)
                                            && row.lease()
                                                    .paymentId()
                                                    .equals(found.opened().paymentId()))));
            require(
                    row.operation().state().isSettled() || hasCase,
                    "every operation ends or has a case",
                    row.operation());
        }
    }

    /** Once every webhook has come, and the operator has dealt with the cases. */
    void atEnd() {
        for (Row row : semel.records.operations.values()) {
            require(row.operation().state().isSettled(), "every operation ends", row.operation());
        }
        semel.providers
                .values()
                .forEach(provider -> provider.charges.stream()
                        .filter(charge -> charge.authorised)
                        .forEach(this::checkReturned));
        decisions.forEach((operation, succeeded) -> {
            boolean told = semel.records.cases.containsKey(NewCase.id(CaseKind.DECISION_CONTRADICTED, operation));

            require(
                    told || succeeded == tookEffect(operation) || isMoot(operation),
                    "a wrong decision has a case",
                    operation);
        });
        Map<String, Long> difference = new TreeMap<>();
        semel.providers.forEach((account, provider) -> provider.moves.forEach(move -> difference.merge(
                slot(account, move.currency(), move.amount() > 0, move.at()), Math.abs(move.amount()), Long::sum)));
        for (MemoryPayment payment : semel.records.payments.values()) {
            for (JournalEntry entry : payment.derived().entries()) {
                difference.merge(
                        slot(
                                payment.account,
                                entry.amount().currency().getCurrencyCode(),
                                entry.movement() == Movement.CAPTURE,
                                entry.occurredAt().toEpochMilli()),
                        entry.reversal()
                                ? entry.amount().minorUnits()
                                : -entry.amount().minorUnits(),
                        Long::sum);
            }
        }
        difference.values().removeIf(amount -> amount == 0);
        require(difference.isEmpty(), "the books equal the provider's on every date", difference);
    }

    private void checkReturned(Charge charge) {
        boolean kept = charge.phase == ModelProvider.Phase.HELD || charge.captured > charge.refunded;
        MemoryRecords.CaseRow told =
                semel.records.cases.get(NewCase.id(CaseKind.WITHDRAWN_CHECKOUT_PAID, charge.operation));
        require(
                !withdrawn.contains(charge.operation) || kept == (told != null && told.open()),
                "money on a withdrawn checkout goes back, or has a case",
                charge.operation);
    }

    /** Whether another call brought the payment to the same end. A look-up at Stripe does not show which call did. */
    private boolean isMoot(String operation) {
        Row row = requireNonNull(semel.records.operations.get(operation));
        Payment payment = requireNonNull(semel.records.payments.get(row.lease().paymentId()))
                .derived()
                .payment();
        return row.operation().kind() == OperationKind.CAPTURE
                ? row.lease().account().equals("stripe") && payment.totals().captured() > 0
                : payment.state() == PaymentState.CANCELED;
    }

    /** Every zone's midnight falls on a quarter of an hour. */
    private static String slot(String account, String currency, boolean capture, long at) {
        return account + " " + currency + (capture ? " captured " : " refunded ") + at / QUARTER_HOUR;
    }

    boolean orderIsUnpaid() {
        return timesPaid() == 0;
    }

    static void require(boolean holds, String invariant, Object subject) {
        if (!holds) {
            throw new AssertionError("Broken: " + invariant + ". " + subject);
        }
    }
}

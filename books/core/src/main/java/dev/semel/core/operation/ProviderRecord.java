package dev.semel.core.operation;

import dev.semel.core.Fact;
import dev.semel.core.Money;
import dev.semel.core.Payment;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** All that the provider has said of one payment, by any door, without Semel's placeholders or operators' decisions. */
public final class ProviderRecord {
    public static final ProviderRecord NOTHING = new ProviderRecord(null, List.of());

    private final @Nullable String providerId;
    private final List<Fact> facts;
    private final Payment payment;
    private final Map<String, Fact.Outcome> answers = new HashMap<>();
    private final Map<String, Payment.Refund> refunds = new HashMap<>();
    private final Map<String, List<Money>> refundAmounts = new HashMap<>();

    public ProviderRecord(@Nullable String providerId, List<Fact> facts) {
        this.providerId = providerId;
        this.facts = List.copyOf(facts);
        // With this stage, a payment of which nothing is known derives as CREATED.
        this.payment = with(List.of(new Fact.Progress(Fact.Stage.CREATED, Instant.EPOCH)));
        for (Fact fact : facts) {
            if (fact instanceof Fact.Answer answer) {
                answers.merge(answer.operation(), answer.outcome(), BinaryOperator.maxBy(Comparator.naturalOrder()));
            } else if (fact instanceof Fact.Refund refund && refund.operation() != null) {
                refundAmounts
                        .computeIfAbsent(refund.operation(), id -> new ArrayList<>())
                        .add(refund.amount());
            }
        }
        for (Payment.Refund refund : payment.refunds()) {
            if (refund.operation() != null) {
                refunds.put(refund.operation(), refund);
            }
        }
    }

    public @Nullable String providerId() {
        return providerId;
    }

    public List<Fact> facts() {
        return facts;
    }

    Payment payment() {
        return payment;
    }

    /** The payment as the books show it when they also hold these facts. */
    Payment with(List<Fact> more) {
        List<Fact> all = new ArrayList<>(facts);
        all.addAll(more);
        return Payment.derive(providerId, all);
    }

    Fact.Outcome answerTo(String operation) {
        return answers.getOrDefault(operation, Fact.Outcome.UNKNOWN);
    }

    Optional<Payment.Refund> refundBy(String operation) {
        return Optional.ofNullable(refunds.get(operation));
    }

    /** In any currency, where {@link #refundBy} knows only the payment's own. */
    List<Money> amountsRefundedBy(String operation) {
        return refundAmounts.getOrDefault(operation, List.of());
    }

    <T extends Fact> boolean has(Class<T> kind, Predicate<T> test) {
        for (Fact fact : facts) {
            if (kind.isInstance(fact) && test.test(kind.cast(fact))) {
                return true;
            }
        }
        return false;
    }
}

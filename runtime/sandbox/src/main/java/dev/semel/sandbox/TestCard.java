package dev.semel.sandbox;

import java.util.EnumSet;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a test payment method does. Its fault, if any, strikes without being switched on. */
record TestCard(Behaviour behaviour, @Nullable Fault fault) {
    static final TestCard GOOD = new TestCard(Behaviour.APPROVED, null);

    private static final Set<Fault> AFTER_PAYMENT =
            EnumSet.of(Fault.REFUND_PENDING, Fault.REFUND_FAILS_LATER, Fault.CAPTURE_FAILS_LATER);
    private static final Map<String, TestCard> BY_TOKEN = catalogue();

    enum Behaviour {
        APPROVED,
        DECLINED,
        INSUFFICIENT_FUNDS,
        NEEDS_SHOPPER,
        /** At Adyen, the redirect's result must be handed in before the bank is asked. */
        NEEDS_DETAILS,
        /** At Adyen, a fingerprint and then a challenge, both without a redirect. */
        NEEDS_NATIVE_STEPS,
        APPROVED_LATER,
        DISPUTED,
        SHOPPER_FAILS,
        SHOPPER_TIMES_OUT,
        DECLINED_THEN_APPROVED
    }

    static Optional<TestCard> of(String token) {
        return Optional.ofNullable(BY_TOKEN.get(token));
    }

    /** This card as it behaves under the faults that strike one attempt. */
    TestCard in(Turn turn) {
        if (turn.suffers(Fault.AUTHENTICATION_FAILS)) {
            return new TestCard(Behaviour.SHOPPER_FAILS, fault);
        }
        if (turn.suffers(Fault.AUTHENTICATION_ABANDONED)) {
            return new TestCard(Behaviour.NEEDS_SHOPPER, fault);
        }
        if (turn.suffers(Fault.AUTHENTICATION_EXPIRES)) {
            return new TestCard(Behaviour.SHOPPER_TIMES_OUT, fault);
        }
        return turn.suffers(Fault.WEBHOOK_CONTRADICTS) ? new TestCard(Behaviour.DECLINED_THEN_APPROVED, fault) : this;
    }

    /** The fault for the call that charges the card. */
    Optional<Fault> faultOnPayment() {
        return Optional.ofNullable(fault).filter(each -> !AFTER_PAYMENT.contains(each));
    }

    /** The fault for the payment's captures and refunds. */
    Optional<Fault> faultAfterPayment() {
        return Optional.ofNullable(fault).filter(AFTER_PAYMENT::contains);
    }

    private static Map<String, TestCard> catalogue() {
        Map<String, TestCard> cards = new HashMap<>();
        cards.put("pm_card_visa", GOOD);
        cards.put("pm_card_mastercard", GOOD);
        cards.put("pm_card_chargeDeclined", new TestCard(Behaviour.DECLINED, null));
        cards.put("pm_card_chargeDeclinedInsufficientFunds", new TestCard(Behaviour.INSUFFICIENT_FUNDS, null));
        cards.put("pm_card_authenticationRequired", new TestCard(Behaviour.NEEDS_SHOPPER, null));
        cards.put("pm_card_createDispute", new TestCard(Behaviour.DISPUTED, null));
        cards.put("pm_sandbox_redirect", new TestCard(Behaviour.NEEDS_DETAILS, null));
        cards.put("pm_sandbox_native_3ds", new TestCard(Behaviour.NEEDS_NATIVE_STEPS, null));
        cards.put("pm_sandbox_processing", new TestCard(Behaviour.APPROVED_LATER, null));
        for (Fault fault : EnumSet.complementOf(EnumSet.of(Fault.EXPIRED_KEY))) {
            cards.put("pm_sandbox_" + fault.name().toLowerCase(Locale.ROOT), new TestCard(Behaviour.APPROVED, fault));
        }
        return Map.copyOf(cards);
    }
}

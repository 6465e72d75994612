package dev.semel.sandbox;

import java.time.Instant;

/**
 * Money that moved on the merchant's balance at the provider.
 *
 * @param movement the capture, refund or dispute, with the amount that moved
 * @param paymentLabel what the payment was made with: Adyen's reference, or Stripe's {@code semel_operation} metadata
 */
public record Settled(Type type, BalanceMovement movement, String paymentLabel, Instant at) {
    public enum Type {
        CAPTURE(1, "Settled", "charge"),
        REFUND(-1, "Refunded", "refund"),
        REFUND_RETURNED(1, "RefundedReversed", "refund_failure"),
        CHARGEBACK(-1, "Chargeback", "dispute"),
        CHARGEBACK_RETURNED(1, "ChargebackReversed", "dispute_reversal"),
        SECOND_CHARGEBACK(-1, "SecondChargeback", "dispute");

        final int sign;
        final String atAdyen;
        final String atStripe;

        Type(int sign, String atAdyen, String atStripe) {
            this.sign = sign;
            this.atAdyen = atAdyen;
            this.atStripe = atStripe;
        }
    }
}

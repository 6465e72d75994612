package dev.semel.sandbox;

/** How a new refund will end. */
enum RefundFate {
    SUCCEEDS,
    PENDING_FIRST,
    FAILS_LATER;

    static RefundFate draw(SimulatedPayment payment, Turn turn) {
        payment.card.faultAfterPayment().ifPresent(turn::force);
        if (turn.suffers(Fault.REFUND_FAILS_LATER)) {
            return FAILS_LATER;
        }
        return turn.suffers(Fault.REFUND_PENDING) ? PENDING_FIRST : SUCCEEDS;
    }
}

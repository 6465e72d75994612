package dev.semel.providers.adyen;

import dev.semel.core.DisputeState;
import dev.semel.core.Fact.Funds;
import dev.semel.providers.adapter.EventTypes;
import java.util.Map;
import java.util.Set;

/** The event codes of Adyen's standard webhook, by what they do to a payment. */
final class EventCodes {
    /** Their own {@code pspReference} is the payment's. */
    static final Set<String> OF_PAYMENT = Set.of("AUTHORISATION", "OFFER_CLOSED", "EXPIRE");

    static final Set<String> OF_MODIFICATION = Set.of(
            "AUTHORISATION_ADJUSTMENT",
            "CAPTURE",
            "CAPTURE_FAILED",
            "CANCELLATION",
            "TECHNICAL_CANCEL",
            "CANCEL_OR_REFUND",
            "REFUND",
            "REFUND_FAILED",
            "REFUNDED_REVERSED");

    /**
     * One report on a dispute.
     *
     * @param step its place in the course of a dispute. It is stored with the fact, so it must not change.
     */
    record DisputeStep(int step, DisputeState state, Funds funds) {}

    static final Map<String, DisputeStep> OF_DISPUTE = Map.ofEntries(
            step("REQUEST_FOR_INFORMATION", 0, DisputeState.INQUIRY, Funds.UNSTATED),
            step("NOTIFICATION_OF_CHARGEBACK", 1, DisputeState.OPEN, Funds.UNSTATED),
            step("DISPUTE_OPENED_WITH_CHARGEBACK", 1, DisputeState.OPEN, Funds.UNSTATED),
            step("CHARGEBACK", 2, DisputeState.OPEN, Funds.WITHDRAWN),
            step("CHARGEBACK_REVERSED", 3, DisputeState.OPEN, Funds.RETURNED),
            step("DISPUTE_DEFENSE_PERIOD_ENDED", 4, DisputeState.LOST, Funds.UNSTATED),
            step("ISSUER_RESPONSE_TIMEFRAME_EXPIRED", 4, DisputeState.WON, Funds.CLEARED),
            step("PREARBITRATION_OPEN", 4, DisputeState.OPEN, Funds.UNSTATED),
            step("PREARBITRATION_DECLINED", 4, DisputeState.OPEN, Funds.UNSTATED),
            step("SECOND_CHARGEBACK", 5, DisputeState.LOST, Funds.WITHDRAWN),
            step("PREARBITRATION_ACCEPTED", 6, DisputeState.LOST, Funds.UNSTATED),
            step("PREARBITRATION_LOST", 6, DisputeState.LOST, Funds.UNSTATED),
            step("PREARBITRATION_ISSUER_WITHDRAWN", 6, DisputeState.WON, Funds.CLEARED),
            step("PREARBITRATION_WON", 6, DisputeState.WON, Funds.CLEARED),
            step("SCHEME_ARBITRATION", 4, DisputeState.OPEN, Funds.UNSTATED),
            step("SCHEME_ARBITRATION_LOST", 7, DisputeState.LOST, Funds.UNSTATED),
            step("SCHEME_ARBITRATION_WON", 7, DisputeState.WON, Funds.CLEARED));

    /** Each of these says that the merchant is liable, and leaves the debit to another event. */
    static final Set<String> OF_LOST_ARBITRATION =
            Set.of("PREARBITRATION_ACCEPTED", "PREARBITRATION_LOST", "SCHEME_ARBITRATION_LOST");

    static final EventTypes TYPES = EventTypes.builder()
            .booked(OF_PAYMENT)
            .booked(OF_MODIFICATION)
            .booked(OF_DISPUTE.keySet())
            .opensCase("an unreferenced refund pays money out and belongs to no payment", "REFUND_WITH_DATA")
            .opensCase("an unreferenced refund was stopped, so its money is not paid out", "VOID_PENDING_REFUND")
            .opensCase("a payout to a third party pays money out and belongs to no payment", "PAYOUT_THIRDPARTY")
            .opensCase("a payout to a third party came back, and belongs to no payment", "PAIDOUT_REVERSED")
            .opensCase("a reversal does not say whether it cancelled or refunded the payment", "REVERSAL")
            // Where one of these leads to a cancellation or a refund, Adyen reports that under its own code.
            .movesNoMoney("""
                    AUTORESCUE CANCEL_AUTORESCUE DONATION HANDLED_EXTERNALLY INFORMATION_SUPPLIED ISSUER_COMMENTS
                    MANUAL_REVIEW_ACCEPT MANUAL_REVIEW_REJECT NOTIFICATION_OF_FRAUD ORDER_CLOSED ORDER_OPENED
                    PAYOUT_DECLINE PAYOUT_EXPIRE PENDING POSTPONED_REFUND PROCESS_RETRY RECURRING_CONTRACT
                    REPORT_AVAILABLE""")
            .build();

    private EventCodes() {}

    private static Map.Entry<String, DisputeStep> step(String code, int step, DisputeState state, Funds funds) {
        return Map.entry(code, new DisputeStep(step, state, funds));
    }
}

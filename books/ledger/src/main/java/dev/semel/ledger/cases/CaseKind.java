package dev.semel.ledger.cases;

import java.util.Locale;

/** Why a case needs a person, and what that person should do first. */
public enum CaseKind {
    UNREADABLE_EVENT(
            "Compare the summary with the event at the provider. After mending a setting or upgrading, retry the case. If the event moves no money, resolve it."),
    CONFLICTING_EVENT(
            "Ask the provider which version is true. Resolve the case to keep the first, or resolve it with --take-repeat to book this one instead."),
    IMPOSSIBLE_TOTALS(
            "An event is probably missing. Have the provider send the payment's events again, or run semel backfill. The case closes when the totals add up."),
    UNLINKED_EVENT(
            "No event has named the payment that this belongs to. Have the provider send the payment's events again, or run semel backfill. The case then closes."),
    UNRESOLVED_PAYMENT(
            "Find the call at the provider by its operation ID. Try semel payments refresh; if the provider cannot be asked, resolve the case with --outcome succeeded or --outcome failed."),
    DECISION_CONTRADICTED(
            "The books are corrected, but the client was told the operator's outcome. Tell the merchant, check whether the order was shipped, paid again or refunded again, and then resolve the case."),
    WITHDRAWN_CHECKOUT_PAID(
            "Refund the payment or cancel its hold, through the API or at the provider, and the case closes. If the merchant keeps the money, resolve the case."),
    ORDER_PAID_TWICE(
            "If one of the payments is a mistake, refund it, and the case closes. If the order was meant to be paid in parts, resolve the case."),
    UNDELIVERED_EVENT(
            "Mend the handler and retry the case, or resolve it if the handler does not need the event. If Kafka has lost the event, run semel backfill or have the provider send it again; the case closes on delivery."),
    MISSING_IN_LEDGER(
            "A webhook was probably missed: run semel backfill, or have the provider send it again. Failing that, resolve the case with --accept to book the report's line."),
    MISSING_IN_REPORT(
            "Import the reports that are still missing for the period. If none holds this movement, ask the provider why it was not settled."),
    AMOUNT_MISMATCH(
            "Compare both amounts with the payment at the provider. If the report is right, resolve the case with --accept to book the difference."),
    DUPLICATE_IN_REPORT(
            "Ask the provider whether the movement was really settled twice, then resolve the case with the answer."),
    DOUBLE_BOOKED("Find the movement's two events in the payment's history, and ask the provider which one stands."),
    REFUND_MISMATCH(
            "Check the refund at the provider, and run semel backfill. If the report is right, resolve the case with --accept."),
    PAYOUT_LATE(
            "Import any statement that is missing, and look for the credit with semel bank entries --unmatched. If it is there, run semel bank match PAYOUT ENTRY. If not, ask the provider to trace the payout."),
    PAYOUT_SHORT(
            "Ask the bank what it deducted, and book that with semel bank match PAYOUT ENTRY --difference-to FEES --reason TEXT. If the rest arrives apart, match that entry too."),
    PAYOUT_OVERPAID(
            "Import any report that is missing, or ask the provider what the extra money is. Book a higher amount with semel bank match PAYOUT ENTRY --difference-to OTHER --reason TEXT, or rule an entry out with semel bank unmatch."),
    PAYOUT_RETURNED(
            "Check the bank details at the provider, and import the later reports and statements. The case closes when both show the return. If an entry is not this payout's, run semel bank unmatch PAYOUT ENTRY."),
    PAYOUT_AMBIGUOUS(
            "Read the entries with semel bank entries. Choose one with semel bank match PAYOUT ENTRY, or rule one out with semel bank unmatch PAYOUT ENTRY."),
    UNEXPLAINED_AMOUNT(
            "Ask the provider what the difference is, and move it out of SUSPENSE with semel books assign. A corrected report closes the case too."),
    MISSING_BATCH(
            "Run semel reconcile --fetch, or download the batch's report from the provider and reconcile it. The case closes when the batch is imported. If the batch has no lines, resolve the case."),
    UNRECOGNISED_LINE(
            "Look the row's type up in the provider's manual. Its amount is in SUSPENSE until you say where it belongs with semel books assign, which resolves the case.");

    private final String nextStep;

    CaseKind(String nextStep) {
        this.nextStep = nextStep;
    }

    public String nextStep() {
        return nextStep;
    }

    @com.fasterxml.jackson.annotation.JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}

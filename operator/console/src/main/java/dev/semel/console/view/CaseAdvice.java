package dev.semel.console.view;

import dev.semel.ledger.cases.Cases;

/** What to do about a case, in terms of the page's own controls where it has them, and of what its source can do. */
public final class CaseAdvice {
    private CaseAdvice() {}

    public static String of(Cases.Case found, boolean canBackfill) {
        String fetch = canBackfill
                ? "backfill the source on the Sources page, or have the provider send the events again"
                : "have the provider send the events again";
        return switch (found.kind()) {
            case CONFLICTING_EVENT ->
                "Ask the provider which version is true. Then keep the one that is booked, or take the repeat.";
            case IMPOSSIBLE_TOTALS ->
                "An event is probably missing, so " + fetch + ". The case closes when the totals add up.";
            case UNLINKED_EVENT ->
                "No event has named the payment that this belongs to, so " + fetch + ". The case then closes.";
            case UNRESOLVED_PAYMENT ->
                "Retry asks the provider again. If that does not settle it, find the call at the provider by its operation ID, and give its outcome.";
            case UNDELIVERED_EVENT ->
                "Mend the handler and retry the case, or resolve it if the handler does not need the event. If Kafka has lost the event, "
                        + fetch + ".";
            case MISSING_IN_LEDGER ->
                "A webhook was probably missed, so " + fetch + ". Failing that, accept the report's line.";
            case AMOUNT_MISMATCH ->
                "Compare both amounts with the payment at the provider. If the report is right, accept its line, which books the difference.";
            case REFUND_MISMATCH ->
                "Check the refund at the provider, and " + fetch + ". If the report is right, accept its line.";
            case PAYOUT_LATE ->
                "Under Bank, import any statement that is missing. If the credit is there, match it on the payout's page. If not, ask the provider to trace the payout.";
            case PAYOUT_SHORT ->
                "Ask the bank what it deducted. On the payout's page, match the entry and book the difference to fees. If the rest arrives apart, match that entry too.";
            case PAYOUT_OVERPAID ->
                "Import any report that is missing, or ask the provider what the extra money is. On the payout's page, book the difference or rule the entry out.";
            case PAYOUT_RETURNED ->
                "Check the bank details at the provider, and import the later reports and statements. If an entry is not this payout's, rule it out on the payout's page.";
            case PAYOUT_AMBIGUOUS -> "On the payout's page, choose its entry or rule one out.";
            case UNEXPLAINED_AMOUNT ->
                "Ask the provider what the difference is, and assign it to an account. A corrected report closes the case too.";
            case UNRECOGNISED_LINE ->
                "Look the row's type up in the provider's manual. Its amount is in suspense until you assign it to an account.";
            case MISSING_BATCH ->
                "Download the batch's report from the provider, and import it under Reconciliation. If the batch has no lines, resolve the case.";
            default -> found.nextStep();
        };
    }
}

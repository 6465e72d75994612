package dev.semel.console.view;

import dev.semel.reconciliation.closing.TieItem;

/** What to do about a month's difference, in terms of the console's pages. */
public final class TieAdvice {
    private TieAdvice() {}

    public static String of(TieItem item) {
        return switch (item.kind()) {
            case EVENTS_NOT_BOOKED, LINES_NOT_BOOKED, PAYOUTS_NOT_MATCHED ->
                "Try again shortly. If it lasts, see the Overview.";
            case JOB_RUNNING -> "Wait for it to end. Jobs shows how far it is.";
            case NO_REPORT ->
                "Under Reconciliation, import the reports for those days and the next one. If they are from before your first report, set an opening balance under Books.";
            case NOT_IN_REPORT -> "Import any report that is missing, and decide these payments' cases.";
            case NOT_IN_LEDGER ->
                "Get the missing events, or accept the lines in their cases. If they are from before Semel, set an opening balance under Books.";
            case RESOLVED_WITHOUT_BOOKING ->
                "Supply the missing event or report, or restate the opening balance under Books.";
            case CLEARING_DIFFERS -> "Try again shortly. If it lasts, verify the books under Jobs.";
            case BALANCE_DIFFERS ->
                "Import a report that has every row, payouts too, or set an opening balance. If the confirmed figure is wrong, confirm it again.";
            case OPENING_MISSING -> "Import the earlier reports, or set an opening balance under Books.";
            case PAYOUT_DIFFERS -> "Import their reports again, whole. Payouts shows their lines.";
            case IN_SUSPENSE -> "Say in each line's case where its amount belongs.";
            case NOT_IN_BANK -> "Under Bank, import the statements through the day on which they arrived.";
            case IN_TRANSIT_DIFFERS -> "Import any report or statement that is missing, and decide the payouts' cases.";
            case BANK_STATEMENT_DIFFERS -> "Under Bank, undo its import, and import a whole one.";
            case OPEN_CASES -> "Decide them under Cases.";
            default -> item.nextStep();
        };
    }
}

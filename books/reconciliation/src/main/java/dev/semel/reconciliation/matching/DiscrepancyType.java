package dev.semel.reconciliation.matching;

import dev.semel.ledger.cases.CaseKind;

/** The ways in which a report and the ledger differ. The names go into the IDs of cases. */
public enum DiscrepancyType {
    UNKNOWN_TYPE(CaseKind.UNRECOGNISED_LINE, false),
    REPEATED(CaseKind.DUPLICATE_IN_REPORT, false),
    BOOKED_TWICE(CaseKind.DOUBLE_BOOKED, false),
    /** Its movement is also booked as a payment of its own. */
    BOOKED_APART(CaseKind.DOUBLE_BOOKED, false),
    NOT_BOOKED(CaseKind.MISSING_IN_LEDGER, true),
    FAILED_HERE(CaseKind.MISSING_IN_LEDGER, true),
    PENDING_HERE(CaseKind.MISSING_IN_LEDGER, true),
    OTHER_AMOUNT(CaseKind.AMOUNT_MISMATCH, true),
    OTHER_CURRENCY(CaseKind.AMOUNT_MISMATCH, true),
    NOT_REPORTED(CaseKind.MISSING_IN_REPORT, true),
    /** Not booked, and from before the source's start, so it is no case. */
    BEFORE_START(CaseKind.MISSING_IN_LEDGER, true);

    private final CaseKind kind;
    private final boolean differsForRefunds;

    DiscrepancyType(CaseKind kind, boolean differsForRefunds) {
        this.kind = kind;
        this.differsForRefunds = differsForRefunds;
    }

    CaseKind kindFor(boolean refund) {
        return refund && differsForRefunds ? CaseKind.REFUND_MISMATCH : kind;
    }

    /** Otherwise the fault is the ledger's, and any line beside it is matched. */
    public boolean blamesLine() {
        return this != BOOKED_TWICE && this != BOOKED_APART && this != NOT_REPORTED;
    }
}

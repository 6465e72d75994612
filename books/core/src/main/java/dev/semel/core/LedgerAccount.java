package dev.semel.core;

/** The chart of accounts. */
public enum LedgerAccount {
    /** What the provider owes the merchant, before fees and payouts. */
    PROVIDER_CLEARING,
    SALES,
    REFUNDS,
    CHARGEBACKS
}

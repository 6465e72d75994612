package dev.semel.ledger.booking;

/** What becomes of evidence whose ID the ledger already knows. */
public enum RepeatPolicy {
    /** It is a duplicate or, with another meaning, a conflict. */
    FIRST_WINS,
    /** If it is the very delivery that was booked, its new reading replaces the old one. */
    READ_AGAIN,
    /** It replaces what was known under that ID. */
    REPLACE
}

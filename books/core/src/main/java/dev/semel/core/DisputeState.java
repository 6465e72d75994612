package dev.semel.core;

/** Of simultaneous reports, the last one here wins. */
public enum DisputeState {
    INQUIRY,
    OPEN,
    /** An inquiry that ended without a chargeback. */
    CLOSED,
    LOST,
    WON
}

package dev.semel.api.simulation;

/** What can go wrong in a run. */
enum FaultKind {
    NO_CONNECTION,
    REQUEST_LOST,
    REQUEST_LATE,
    REQUEST_REPEATED,
    REPLY_LOST,
    REPLY_LATE,
    REPLY_HUGE,
    /** A token was deleted or an API key rotated. An earlier send may have had its effect. */
    REFUSED_4XX,
    THROTTLED_429,
    ERROR_5XX_BEFORE_EFFECT,
    ERROR_5XX_AFTER_EFFECT,
    /** A proxy's 408, or the provider's 409 for a key that is still in use. */
    ERROR_4XX_AFTER_EFFECT,
    KEY_EXPIRED,
    SEARCH_LAGS,
    OTHER_AMOUNT,
    WEBHOOK_EARLY,
    WEBHOOK_LATE,
    WEBHOOK_REPEATED,
    WEBHOOK_LOST,
    CRASH,
    LEASE_LOST_WHILE_ALIVE,
    CLIENTS_RACE,
    WRONG_DECISION,
    RESTORE
}

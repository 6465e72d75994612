package dev.semel.sandbox;

/** A simulated provider account. Adyen has two, because its webhooks do not say whether capture is automatic. */
public enum Gateway {
    STRIPE,
    ADYEN_MANUAL,
    ADYEN_AUTOMATIC
}

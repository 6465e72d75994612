package dev.semel.sandbox;

/**
 * One event, not yet signed. Adyen has no event ID, so its ID here is
 * {@code pspReference:originalReference:eventCode:success}.
 */
public record Webhook(String eventId, String body) {}

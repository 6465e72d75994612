package dev.semel.ledger.verify;

/** A problem that verify found. {@code subject} is the payment, event or balance that it concerns. */
public record Flaw(String kind, String subject, String detail) {}

package dev.semel.ledger.verify;

/** Something that a proof found wrong. {@code subject} is the payment, event or balance that it concerns. */
public record Flaw(String kind, String subject, String detail) {}

package dev.semel.admin;

import dev.semel.ledger.query.PaymentView;

/** A payment after its provider was asked about it. */
public record RefreshedPayment(PaymentView payment, boolean changed) {}

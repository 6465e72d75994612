package dev.semel.sandbox;

import java.time.Instant;

/** A hold, capture or refund while its outcome can still change. The amount is in the provider's units. */
final class Transfer {
    final String id;
    final long amount;
    final long created;
    final Labels labels;
    BalanceMovement.Status status;

    Transfer(String id, long amount, Instant created, Labels labels, BalanceMovement.Status status) {
        this.id = id;
        this.amount = amount;
        this.created = created.getEpochSecond();
        this.labels = labels;
        this.status = status;
    }
}

package dev.semel.sandbox;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** A dispute, or an inquiry while its status begins with "warning". */
final class StripeDispute {
    final String id;
    final long amount;
    final long created;
    final List<BalanceChange> balanceChanges = new ArrayList<>();
    String status;

    record BalanceChange(String id, long amount, long created) {}

    StripeDispute(String id, long amount, Instant created, String status) {
        this.id = id;
        this.amount = amount;
        this.created = created.getEpochSecond();
        this.status = status;
    }
}

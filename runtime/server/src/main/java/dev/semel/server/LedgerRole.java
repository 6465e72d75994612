package dev.semel.server;

import dev.semel.common.Role;
import dev.semel.consumer.LedgerConsumer;

/** Assembles the ledger role. */
final class LedgerRole {
    private LedgerRole() {}

    static Role start(RoleContext setup) {
        return new LedgerConsumer(
                setup.cluster(),
                setup.instance(),
                AccountPins.follow(setup, setup.books("ledger", 5)),
                setup.sources(),
                setup.settings().caseGrace(),
                setup.metrics());
    }
}

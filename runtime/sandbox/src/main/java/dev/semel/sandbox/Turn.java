package dev.semel.sandbox;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** One uninterrupted piece of a provider's work: the faults forced on it and the webhooks that it causes. */
final class Turn {
    final List<Webhooks.Letter> outbox = new ArrayList<>();
    private final Set<Fault> forced = EnumSet.noneOf(Fault.class);
    private final Faults faults;

    Turn(Faults faults) {
        this.faults = faults;
    }

    void force(Fault fault) {
        forced.add(fault);
    }

    /** Rolls the dice and counts a hit, so ask only where the fault would then be applied. */
    boolean suffers(Fault fault) {
        return faults.strikes(fault, forced);
    }
}

package dev.semel.sandbox;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.random.RandomGenerator;

/** Decides by seed which faults strike. All are off at first, and can be switched at any time from any thread. */
public final class Faults {
    private final RandomGenerator random;
    private final Map<Fault, Double> rates = new EnumMap<>(Fault.class);
    private final List<Fault> forced = new ArrayList<>();
    private final Map<Fault, Long> injected = new EnumMap<>(Fault.class);

    Faults(RandomGenerator random) {
        this.random = random;
    }

    /** The chance, from 0 to 1, that the fault strikes each call, webhook or refund that it can apply to. */
    public synchronized void setRate(Fault fault, double rate) {
        if (!(rate >= 0 && rate <= 1)) {
            throw new IllegalArgumentException(
                    "The rate of %s is %s; give a chance from 0 to 1".formatted(fault, rate));
        }
        rates.put(fault, rate);
    }

    /** Sets the rate of every fault of {@link Fault#survivable()}. */
    public synchronized void setAllRates(double rate) {
        Fault.survivable().forEach(fault -> setRate(fault, rate));
    }

    /** Strikes the next call that the fault can apply to. Forcing it twice strikes two calls. */
    public synchronized void forceNext(Fault fault) {
        forced.add(fault);
    }

    /** Switches every fault off, forced ones too. Those that have already struck run their course. */
    public synchronized void clear() {
        rates.clear();
        forced.clear();
    }

    /** How often each fault has struck. One that never has is absent. */
    public synchronized Map<Fault, Long> injected() {
        return new EnumMap<>(injected);
    }

    /** A forced fault joins the call's own set, so that it applies to all of that call's webhooks. */
    synchronized boolean strikes(Fault fault, Set<Fault> forcedOnCall) {
        if (!forcedOnCall.contains(fault) && forced.remove(fault)) {
            forcedOnCall.add(fault);
        }
        double rate = rates.getOrDefault(fault, 0.0);
        boolean strikes = forcedOnCall.contains(fault) || (rate > 0 && random.nextDouble() < rate);
        if (strikes) {
            injected.merge(fault, 1L, Long::sum);
        }
        return strikes;
    }
}

package dev.semel.api.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Set {@code simulation.faults} for a longer run, {@code simulation.seed} for other seeds, or {@code simulation.replay} to trace one. */
class SimulationTest {
    @Test
    void everyInvariantHoldsUnderEveryFault() {
        Simulation.Tally tally = new Simulation.Tally();
        Long replay = Long.getLong("simulation.replay");
        if (replay != null) {
            Simulation.run(replay, Variant.SEMEL, tally, System.out::println);
            return;
        }
        long first = Long.getLong("simulation.seed", 1);
        long wanted = Long.getLong("simulation.faults", 40_000);
        System.out.println("Simulating from seed " + first);

        List<AssertionError> failures = new ArrayList<>();
        for (long seed = first; tally.total() < wanted && failures.size() < 10; seed++) {
            try {
                Simulation.run(seed, Variant.SEMEL, tally, null);
            } catch (AssertionError failure) {
                System.out.println(failure.getMessage());
                failures.add(failure);
            }
        }

        assertThat(failures).isEmpty();

        System.out.printf(
                "Seeds %d to %d: %,d faults in %,d steps, %d CPU seconds%n",
                first,
                first + tally.runs - 1,
                tally.total(),
                tally.steps,
                ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() / 1_000_000_000);
        tally.faults.forEach((kind, count) -> System.out.printf("%,12d %s%n", count, kind));
        assertThat(tally.faults).containsOnlyKeys(FaultKind.values());
    }

    @Test
    void seedReplaysExactly() {
        for (long seed = 1; seed <= 10; seed++) {
            assertThat(traceOf(seed)).isEqualTo(traceOf(seed)).isNotEqualTo(traceOf(seed + 1));
        }
    }

    private static List<String> traceOf(long seed) {
        List<String> trace = new ArrayList<>();
        Simulation.run(seed, Variant.SEMEL, new Simulation.Tally(), trace::add);
        return trace;
    }
}

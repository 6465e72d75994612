package dev.semel.api.simulation;

import dev.semel.core.operation.OperationRefusal;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One order's life under faults, from one seed. It runs the real state machine, service, adapters and derivation against
 * model providers, and checks {@link Invariants} after every step.
 */
final class Simulation {
    private static final int MOST_STEPS = 50_000;
    private static final int MOST_ROUNDS = 8;

    /** What some runs came to. */
    static final class Tally {
        final Map<FaultKind, Long> faults = new EnumMap<>(FaultKind.class);
        long runs;
        long steps;

        long total() {
            return faults.values().stream().mapToLong(Long::longValue).sum();
        }
    }

    private final SeededWorld time;
    private final SimulatedSemel semel;
    private final Invariants invariants;
    private final SimulatedClient client;
    private final SimulatedOperator operator;
    private int steps;

    private Simulation(long seed, Variant variant, @Nullable Consumer<String> trace) {
        time = new SeededWorld(seed, trace);
        semel = new SimulatedSemel(time, variant);
        invariants = new Invariants(time, semel);
        client = new SimulatedClient(time, semel, invariants);
        operator = new SimulatedOperator(time, semel, invariants);
    }

    static void run(long seed, Variant variant, Tally tally, @Nullable Consumer<String> trace) {
        Simulation simulation = new Simulation(seed, variant, trace);
        try {
            simulation.play();
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError(
                    "%s%nAt step %d of seed %d. Replay it with -Dsimulation.replay=%3$d"
                            .formatted(e.getMessage(), simulation.steps, seed),
                    e);
        }
        tally.runs++;
        tally.steps += simulation.steps;
        simulation.time.faults.forEach((kind, count) -> tally.faults.merge(kind, count, Long::sum));
    }

    private void play() {
        client.start();
        if (time.strikes(FaultKind.RESTORE)) {
            long dumpAt = time.chance(0.3) ? 0 : time.between(1, 2 * SeededWorld.DAY);
            time.after(
                    dumpAt,
                    () -> semel.dumpAndLaterRestore(() -> {
                        invariants.restored();
                        time.after(time.between(SeededWorld.SECOND, SeededWorld.HOUR), client::pay);
                    }));
        }
        time.after(time.untilCalm(), () -> time.note(() -> "faults stop"));
        drain();
        invariants.whenCalm();

        semel.catchUp();
        recover();
        for (int round = 0; invariants.orderIsUnpaid(); round++) {
            OperationRefusal refusal = client.probe();
            if (refusal == null) {
                break;
            }
            Invariants.require(round < MOST_ROUNDS, "no order stays locked", refusal);
            recover();
        }
        drain();
        invariants.atEnd();
    }

    private void recover() {
        drain();
        for (int round = 0; round < MOST_ROUNDS && operator.tidyUp(); round++) {
            drain();
        }
    }

    private void drain() {
        do {
            Invariants.require(++steps < MOST_STEPS, "the work comes to an end", "");
            invariants.afterStep();
            operator.noticeCases();
            semel.planResolver();
        } while (time.step());
    }
}

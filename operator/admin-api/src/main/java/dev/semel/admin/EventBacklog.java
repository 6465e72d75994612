package dev.semel.admin;

import dev.semel.common.Threads;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/** Waits for the events that were received before now to be booked. On a busy system, newer ones are always waiting. */
public record EventBacklog(Supplier<PipelineStatus> pipeline, Duration patience) {
    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(250);

    /** Says what is still waiting after that, if anything is or may be. */
    public List<String> await() {
        long began = System.nanoTime();
        for (String name : List.of("dedup", "ledger")) {
            long since = System.nanoTime();
            while (true) {
                Duration waited = Duration.ofNanos(System.nanoTime() - since);
                PipelineStatus.Stage stage = pipeline.get().stage(name);
                if (hasPassed(stage, waited)) {
                    break;
                }
                if (System.nanoTime() - began >= patience.toNanos()) {
                    return List.of(
                            stage.lag() == null
                                    ? "Whether events wait for the %s stage is not known: %s"
                                            .formatted(name, stage.detail())
                                    : "Events wait for the %s stage, which is %d records behind"
                                            .formatted(name, stage.lag()));
                }
                Threads.sleep(BETWEEN_LOOKS);
            }
        }
        return List.of();
    }

    private static boolean hasPassed(PipelineStatus.Stage stage, Duration waited) {
        Long oldest = stage.oldestWaitingSeconds();
        return stage.lag() != null && (stage.lag() == 0 || (oldest != null && oldest < waited.toSeconds()));
    }
}

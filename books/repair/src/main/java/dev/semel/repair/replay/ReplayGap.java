package dev.semel.repair.replay;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Part of the range that retention has removed. {@code before} is when the oldest record that is left was received. */
public record ReplayGap(
        String partition, long firstOffset, @Nullable Instant before) {}

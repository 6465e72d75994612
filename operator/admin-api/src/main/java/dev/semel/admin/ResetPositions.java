package dev.semel.admin;

import dev.semel.repair.PositionReset;
import java.util.List;

/** The Kafka positions that a reset moved, or would move. */
public record ResetPositions(boolean dryRun, List<PositionReset.Step> data) {}

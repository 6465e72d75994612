package dev.semel.admin;

import dev.semel.common.Health;
import dev.semel.ledger.booking.UnknownTypes;
import dev.semel.repair.restore.WriteGate;
import dev.semel.topics.IngestActivity;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The whole deployment at one moment.
 *
 * @param healthy whether every stage is up. API writes can be held even so: see {@code writes}
 * @param sources counts since each running ingest instance started
 * @param unknownEventTypes the stored events whose type Semel does not know, which may have moved money
 * @param writes whether API writes are held after a restore; null if the database cannot be reached
 */
public record PipelineStatus(
        boolean healthy,
        List<Stage> stages,
        List<IngestActivity.SourceActivity> sources,
        Map<String, Long> openCases,
        List<UnknownTypes.Count> unknownEventTypes,
        WriteGate.@Nullable WriteStatus writes) {

    public boolean holdsWrites() {
        return writes != null && writes.held();
    }

    public Stage stage(String name) {
        return stages.stream()
                .filter(stage -> stage.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    public boolean isUp(String name) {
        return stage(name).state() == Health.State.UP;
    }

    /** {@code lag} is in Kafka offsets, and null if the stage has none or it is unknown. */
    public record Stage(
            String name, Health.State state, @Nullable Long lag, String detail) {
        Stage(String name, Health health, @Nullable Long lag) {
            this(name, health.state(), lag, health.detail());
        }
    }
}

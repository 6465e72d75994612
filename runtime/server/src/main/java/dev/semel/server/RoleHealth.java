package dev.semel.server;

import static java.util.Objects.requireNonNull;

import dev.semel.common.Activity;
import dev.semel.common.BackgroundLoop;
import dev.semel.common.Health;
import dev.semel.common.RoleName;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The health of the roles in this process. A role that stays down is logged every 30 seconds. */
final class RoleHealth implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RoleHealth.class);
    private static final Duration REMINDER = Duration.ofSeconds(30);

    private final Map<String, Supplier<Health>> roles = new ConcurrentHashMap<>();
    private final Map<String, Long> secondsDown = new HashMap<>();
    private final MeterRegistry metrics;
    private final BackgroundLoop watch;

    RoleHealth(MeterRegistry metrics) {
        this.metrics = metrics;
        this.watch = BackgroundLoop.every(Duration.ofSeconds(1), "roles", () -> health().forEach(this::remind))
                .withoutRest();
    }

    void put(RoleName name, Supplier<Health> health) {
        String role = name.toString();
        if (roles.put(role, health) == null) {
            for (Health.State state : Health.State.values()) {
                Gauge.builder(
                                "semel.role.state",
                                () -> requireNonNull(roles.get(role)).get().state() == state ? 1 : 0)
                        .tags("role", role, "state", state.name().toLowerCase(Locale.ROOT))
                        .register(metrics);
            }
            Gauge.builder(
                            "semel.role.stalled",
                            () -> requireNonNull(roles.get(role)).get().stalled() ? 1 : 0)
                    .tag("role", role)
                    .register(metrics);
        }
    }

    Map<String, Health> health() {
        Map<String, Health> all = new TreeMap<>();
        roles.forEach((name, health) -> all.put(name, health.get()));
        return all;
    }

    private void remind(String role, Health health) {
        if (!health.isUp()) {
            Activity.OF_PROCESS.note();
        }
        long down = secondsDown.getOrDefault(role, 0L);
        secondsDown.put(role, health.isUp() ? 0 : down + 1);
        if (down < REMINDER.toSeconds()) {
            return;
        }
        if (health.isUp()) {
            LOG.info("The {} role is up", role);
        } else if (down % REMINDER.toSeconds() == 0) {
            LOG.warn("The {} role has not been up for {} s: {}", role, down, health.detail());
        }
    }

    @Override
    public void close() {
        watch.close(Duration.ZERO);
    }
}

package dev.semel.server;

import dev.semel.api.operation.OperationWaker;
import dev.semel.common.Health;
import dev.semel.config.DatabaseSettings;
import dev.semel.config.Settings;
import dev.semel.ledger.Books;
import dev.semel.providers.source.Sources;
import dev.semel.topics.Cluster;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Clock;
import java.util.Map;
import java.util.function.Supplier;

/**
 * What a process gives each of its roles.
 *
 * @param instance this process's name in its consumer groups
 * @param health of the roles in this process
 */
record RoleContext(
        Configuration configuration,
        Cluster cluster,
        DatabaseSettings database,
        String instance,
        PrometheusMeterRegistry metrics,
        Clock clock,
        Lifecycle lifetime,
        StartupRetry patience,
        Supplier<Map<String, Health>> health) {
    Settings settings() {
        return configuration.settings();
    }

    Sources sources() {
        return configuration.sources();
    }

    /** The ledger, on a pool of its own. */
    Books books(String name, int connections) {
        return lifetime.add(patience.get(() -> Books.open(database, configuration.accounts(), name, connections, clock)
                .with(new OperationWaker())));
    }
}

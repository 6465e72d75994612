package dev.semel.server;

import dev.semel.api.operation.OperationWaker;
import dev.semel.common.Health;
import dev.semel.common.Role;
import dev.semel.config.DatabaseSettings;
import dev.semel.config.Settings;
import dev.semel.consumer.LedgerConsumer;
import dev.semel.forwarder.Forwarder;
import dev.semel.forwarder.Handlers;
import dev.semel.ledger.Books;
import dev.semel.providers.source.Sources;
import dev.semel.topics.Cluster;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Clock;
import java.util.Map;
import java.util.Optional;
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
        Lifecycle lifecycle,
        StartupRetry retry,
        Supplier<Map<String, Health>> health) {
    Settings settings() {
        return configuration.settings();
    }

    Sources sources() {
        return configuration.sources();
    }

    /** The ledger, on a connection pool of its own. */
    Books books(String name, int connections) {
        Books books = retry.get(() -> Books.open(database, configuration.accounts(), name, connections, clock));
        return lifecycle.add(books.with(new OperationWaker()));
    }

    /** Stores the accounts again at each reload. An edit that gives an account to another provider or merchant is refused. */
    Books booksFollowingReloads(String name, int connections) {
        Books books = books(name, connections);
        sources().beforeChange(edited -> books.run(sql -> books.accounts().pin(sql, Configuration.accountsOf(edited))));
        return books;
    }

    Role startLedger() {
        Books books = booksFollowingReloads("ledger", 5);
        return new LedgerConsumer(
                cluster, instance, books, sources(), settings().caseGrace(), metrics);
    }

    /** Empty if there is no handler and no webhook. */
    Optional<Role> startForwarder() {
        Handlers handlers = configuration.handlers();
        if (handlers.isEmpty()) {
            return Optional.empty();
        }
        Books books = books("forward", Math.min(8, handlers.bySource().size() + 2));
        return Optional.of(new Forwarder(cluster, instance, books, handlers, metrics));
    }
}

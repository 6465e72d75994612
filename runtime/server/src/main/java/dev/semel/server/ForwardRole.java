package dev.semel.server;

import dev.semel.common.Role;
import dev.semel.forwarder.Forwarder;
import dev.semel.forwarder.Handlers;
import dev.semel.ledger.Books;
import java.util.Optional;

/** Assembles the forward role. */
final class ForwardRole {
    private static final int MOST_CONNECTIONS = 8;

    private ForwardRole() {}

    /** Empty where no source has a handler. */
    static Optional<Role> start(RoleContext setup) {
        Handlers handlers = setup.configuration().handlers();
        if (handlers.isEmpty()) {
            return Optional.empty();
        }
        Books books = setup.books(
                "forward", Math.min(MOST_CONNECTIONS, handlers.bySource().size() + 1));
        return Optional.of(new Forwarder(setup.cluster(), setup.instance(), books, handlers, setup.metrics()));
    }
}

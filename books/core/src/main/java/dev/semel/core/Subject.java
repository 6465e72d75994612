package dev.semel.core;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How an event names its payment.
 *
 * @param aliases other IDs that the event ties to the same payment, such as its charge or a refund
 * @param operation the ID of the API call that made the payment, where the event carries one
 */
public record Subject(
        String id,
        Link link,
        List<String> aliases,
        @Nullable String operation) {
    public Subject(String id, Link link, List<String> aliases) {
        this(id, link, aliases, null);
    }

    /** A payment that Semel's own API began, and that the provider has not named yet. */
    public static Subject ofOperation(String operation) {
        return new Subject(operation, Link.OWN, List.of(), operation);
    }

    public Subject madeBy(@Nullable String apiOperation) {
        return new Subject(id, link, aliases, apiOperation);
    }

    public Subject {
        aliases = aliases.stream().filter(alias -> !alias.equals(id)).distinct().toList();
    }

    /** How sure it is that the ID is a payment's own, from least to most. */
    public enum Link {
        /** The ID belongs to some payment. Nothing is booked until another event says which. */
        MENTIONED,
        /** A payment of its own, unless another event claims it: a charge made without an intent. */
        STANDALONE,
        NAMED,
        /** The ID is that of the API call which made the payment. */
        OWN
    }
}

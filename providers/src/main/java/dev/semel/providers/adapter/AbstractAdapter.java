package dev.semel.providers.adapter;

import dev.semel.config.Section;
import dev.semel.config.Values;
import dev.semel.providers.signature.Scheme;
import dev.semel.providers.signature.Verifier;

/** The adapter of a provider whose signature scheme and event types are fixed. */
public abstract class AbstractAdapter implements Adapter {
    private final Verifier verifier;
    private final EventTypes types;

    protected AbstractAdapter(Section source, Scheme scheme, EventTypes types) {
        this(new Verifier(source, scheme), types);
    }

    protected AbstractAdapter(Verifier verifier, EventTypes types) {
        this.verifier = verifier;
        this.types = types;
    }

    /** The key in a payment's metadata under which the shop puts its order's ID. */
    protected static String orderKey(Section source) {
        return source.optional("order-metadata-key", Values::text).orElse("order_id");
    }

    @Override
    public Verifier verifier() {
        return verifier;
    }

    @Override
    public EventTypes eventTypes() {
        return types;
    }
}

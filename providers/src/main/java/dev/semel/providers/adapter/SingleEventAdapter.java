package dev.semel.providers.adapter;

import dev.semel.config.Section;
import dev.semel.config.Values;
import dev.semel.providers.Event;
import dev.semel.providers.Request;
import dev.semel.providers.signature.Scheme;
import dev.semel.providers.signature.Verifier;
import dev.semel.providers.support.Fields;
import dev.semel.providers.support.Identity;
import java.util.List;

/** The adapter of a provider that sends one JSON event in each request. */
public abstract class SingleEventAdapter implements Adapter {
    private final Verifier verifier;
    private final EventTypes types;

    protected SingleEventAdapter(Section source, Scheme scheme, EventTypes types) {
        this.verifier = new Verifier(source, scheme);
        this.types = types;
    }

    /** The key in a payment's metadata under which the shop puts its order's ID. */
    protected static String orderKey(Section source) {
        return source.optional("order-metadata-key", Values::text).orElse("order_id");
    }

    protected abstract Identity identity(Fields event);

    @Override
    public Verifier verifier() {
        return verifier;
    }

    @Override
    public List<Event> identify(Request request) {
        return List.of(Identity.of(request.body(), this::identity));
    }

    @Override
    public EventTypes eventTypes() {
        return types;
    }
}

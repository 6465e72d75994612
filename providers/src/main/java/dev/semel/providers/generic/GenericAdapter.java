package dev.semel.providers.generic;

import static java.util.Objects.requireNonNullElse;

import dev.semel.config.Section;
import dev.semel.config.Values;
import dev.semel.core.Reading;
import dev.semel.providers.Event;
import dev.semel.providers.Example;
import dev.semel.providers.Request;
import dev.semel.providers.UnreadableException;
import dev.semel.providers.adapter.Adapter;
import dev.semel.providers.adapter.EventTypes;
import dev.semel.providers.adapter.Provider;
import dev.semel.providers.redaction.Redaction;
import dev.semel.providers.signature.HeaderScheme;
import dev.semel.providers.signature.Scheme;
import dev.semel.providers.signature.Verifier;
import dev.semel.providers.support.ExampleValues;
import dev.semel.providers.support.Fields;
import dev.semel.providers.support.Identity;
import dev.semel.providers.support.Texts;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A sender that is described in its settings. */
public final class GenericAdapter implements Adapter {
    private static final List<String> COMMON_API_KEYS = List.of("sk_live_", "sk_test_", "pk_live_", "pk_test_");
    public static final Provider STANDARD_WEBHOOKS = new Provider(
            "standard-webhooks",
            (source, origin) -> standard(source),
            url -> new StandardScheme(null),
            "the endpoint's signing secret or public key",
            COMMON_API_KEYS);
    public static final Provider HMAC = new Provider(
            "hmac", (source, origin) -> described(source), null, "the secret that the sender signs with", List.of());

    private final Verifier verifier;
    private final @Nullable String idHeader;
    private final Mapping mapping;

    private GenericAdapter(Section source, Scheme scheme, @Nullable String idHeader) {
        this.verifier = new Verifier(source, scheme);
        this.idHeader = idHeader;
        this.mapping = Mapping.read(source, idHeader != null);
    }

    private static Adapter standard(Section source) {
        return new GenericAdapter(
                source,
                new StandardScheme(source.optional("endpoint-id", Values::text).orElse(null)),
                StandardScheme.ID_HEADER);
    }

    private static Adapter described(Section source) {
        HeaderScheme scheme = DescribedScheme.read(source);
        return new GenericAdapter(source, scheme, scheme.idHeader());
    }

    @Override
    public Verifier verifier() {
        return verifier;
    }

    @Override
    public List<Event> identify(Request request) {
        return List.of(Identity.of(
                request.body(),
                event -> idHeader == null
                        ? mapping.identity(mapping.idOf(event), event, "")
                        // With the ID outside it, the body has no reason to change between retries.
                        : mapping.identity(
                                Texts.id(requireNonNullElse(request.header(idHeader), ""), idHeader),
                                event,
                                (event.has("data") ? event.at("data") : event).digest())));
    }

    @Override
    public EventTypes eventTypes() {
        return mapping.types();
    }

    @Override
    public List<Reading> read(byte[] event, Instant receivedAt) {
        return mapping.read(Fields.parse(event), receivedAt);
    }

    /** Under the body's {@code id} if it has one, so that a test can repeat an ID or vary it. */
    @Override
    public Request sign(byte[] body, Instant now) {
        try {
            return verifier.sign(Fields.parse(body).code("id"), body, now);
        } catch (UnreadableException e) {
            return Adapter.super.sign(body, now);
        }
    }

    /** Nothing is known of a sender's other fields, beyond the three that Standard Webhooks recommends. */
    @Override
    public Redaction redaction() {
        return Redaction.keeping("", "id type timestamp").identifiedBy().withValuesAt(mapping.allPointers());
    }

    @Override
    public byte[] example(Example example, String label, Instant now) {
        return MappedExamples.of(mapping, new ExampleValues(example, label, now));
    }
}

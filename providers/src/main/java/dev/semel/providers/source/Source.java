package dev.semel.providers.source;

import static java.util.Objects.requireNonNull;

import dev.semel.config.Mode;
import dev.semel.core.Reading;
import dev.semel.providers.Admission;
import dev.semel.providers.Event;
import dev.semel.providers.Refusal;
import dev.semel.providers.Request;
import dev.semel.providers.SecretLabel;
import dev.semel.providers.UnreadableException;
import dev.semel.providers.adapter.Adapter;
import dev.semel.providers.redaction.Redaction;
import dev.semel.providers.signature.SigningSecret;
import dev.semel.topics.Envelope;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/**
 * One webhook endpoint.
 *
 * @param account the provider account. Events and payments are keyed by it, so sources can share one or be renamed.
 * @param start when Semel began to receive the account's events, if it has payments from before
 * @param redaction null where payloads are stored as they came
 */
public record Source(
        String name,
        String account,
        String merchant,
        String provider,
        Mode mode,
        @Nullable Instant start,
        Adapter adapter,
        @Nullable Redaction redaction) {

    private static final Set<Refusal> UNRECOGNISED =
            Set.of(Refusal.MISSING_SIGNATURE, Refusal.MALFORMED_SIGNATURE, Refusal.MALFORMED_BODY);

    /** The adapter's verdict, which also tells when a request seems meant for another provider's source. */
    public Admission admit(Request request, Instant now) {
        Admission admission = adapter.admit(request, now);
        if (admission instanceof Admission.Refused refused && UNRECOGNISED.contains(refused.reason())) {
            return Providers.otherThan(provider, request)
                    .map(other -> new Admission.Refused(
                            Refusal.OTHER_PROVIDER,
                            "it is signed as %s signs, and the source is for %s".formatted(other, provider)))
                    .orElse(refused);
        }
        return admission;
    }

    /** The signing secrets that this process was given. */
    public List<SecretLabel> secrets() {
        return adapter.verifier().secrets().stream().map(SigningSecret::label).toList();
    }

    /**
     * The only way onto the raw topic. The event was identified by its whole payload, so its ID and its fingerprint are
     * the same whether or not the source redacts.
     */
    public ProducerRecord<byte[], byte[]> rawRecord(String topic, Event event, Instant receivedAt) {
        byte[] payload = redaction == null ? event.payload() : redaction.applyTo(event.payload());
        return envelope(event).toRawRecord(topic, receivedAt, payload);
    }

    public Envelope envelope(Event event) {
        return new Envelope(
                account,
                name,
                provider,
                event.id(),
                event.type(),
                event.subject(),
                event.mode(),
                event.fingerprint(),
                event.unreadable());
    }

    /** What a duplicate of a stored event means. For nearly every event, nothing. */
    public List<Reading> readRepeat(Envelope envelope, Instant receivedAt) {
        return envelope.mode() == null || envelope.mode() == mode
                ? adapter.readRepeat(envelope.eventId(), receivedAt)
                : List.of();
    }

    /** What a stored event means under this source's present settings. */
    public List<Reading> read(Envelope envelope, byte[] payload, Instant receivedAt) {
        if (envelope.mode() != null && envelope.mode() != mode) {
            return List.of(new Reading.Ignored("a %s event at a %s source".formatted(envelope.mode(), mode)));
        }
        try {
            return adapter.eventTypes().applyTo(envelope.type(), adapter.read(payload, receivedAt));
        } catch (UnreadableException e) {
            return List.of(new Reading.Unreadable(requireNonNull(e.getMessage())));
        }
    }
}

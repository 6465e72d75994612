package dev.semel.providers.adapter;

import dev.semel.core.Ids;
import dev.semel.core.Reading;
import dev.semel.providers.Admission;
import dev.semel.providers.Event;
import dev.semel.providers.Example;
import dev.semel.providers.Request;
import dev.semel.providers.UnreadableException;
import dev.semel.providers.api.BalanceApi;
import dev.semel.providers.api.EventApi;
import dev.semel.providers.api.ProviderApi;
import dev.semel.providers.api.ReportApi;
import dev.semel.providers.redaction.Redaction;
import dev.semel.providers.signature.Verifier;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** One provider's ways, with one source's settings. Only its API, and a deferred admission, do any I/O. */
public interface Adapter {

    Verifier verifier();

    /** The events of an authentic request. One that cannot be identified is among them, as unreadable. */
    List<Event> identify(Request request);

    /** Checks a request's signature and, if it is authentic, identifies its events. */
    default Admission admit(Request request, Instant now) {
        return verifier().admit(request, now, () -> identify(request));
    }

    /** What becomes of each event type that the provider documents. */
    EventTypes eventTypes();

    /**
     * Reads one admitted event: usually to one reading, and to a second where it also links an invoice.
     *
     * @param receivedAt stands in where the event has no usable time of its own
     * @throws UnreadableException if the event lacks what its type promises
     */
    List<Reading> read(byte[] event, Instant receivedAt);

    /** What stays of an event where its source redacts: all that reading it needs, and nothing that describes a person. */
    Redaction redaction();

    /** What it means that an event came again. Nothing, unless two different events can share this ID. */
    default List<Reading> readRepeat(String eventId, Instant receivedAt) {
        return List.of();
    }

    /**
     * Signs a body as the provider would, with the source's first secret that is in force.
     *
     * @throws UnreadableException if the signature needs fields that the body lacks
     */
    default Request sign(byte[] body, Instant now) {
        return verifier().sign("msg_" + Ids.digest(body), body, now);
    }

    /** A test-mode event about the payment that {@code label} stands for. The same label gives the same event. */
    byte[] example(Example example, String label, Instant now);

    /** The body of the answer that acknowledges a request. */
    default String acknowledgement() {
        return "";
    }

    /** Present where the source has an API key. */
    default Optional<ProviderApi> api() {
        return Optional.empty();
    }

    /** Present where the source has an API key, and its provider an API for events. */
    default Optional<EventApi> events() {
        return Optional.empty();
    }

    /** Present where the source has an API key, and its provider lists the changes to a balance. */
    default Optional<BalanceApi> balance() {
        return Optional.empty();
    }

    /** Present where the source has a key for downloading reports. */
    default Optional<ReportApi> reports() {
        return Optional.empty();
    }
}

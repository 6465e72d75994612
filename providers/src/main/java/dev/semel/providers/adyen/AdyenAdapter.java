package dev.semel.providers.adyen;

import static java.util.Objects.requireNonNull;

import dev.semel.config.Section;
import dev.semel.core.Fingerprint;
import dev.semel.core.Reading;
import dev.semel.core.Subject;
import dev.semel.providers.Event;
import dev.semel.providers.Example;
import dev.semel.providers.Origin;
import dev.semel.providers.Request;
import dev.semel.providers.UnreadableException;
import dev.semel.providers.adapter.AbstractAdapter;
import dev.semel.providers.adapter.Provider;
import dev.semel.providers.api.ProviderApi;
import dev.semel.providers.api.ReportApi;
import dev.semel.providers.redaction.Redaction;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

public final class AdyenAdapter extends AbstractAdapter {
    public static final Provider PROVIDER = new Provider(
            "adyen",
            AdyenAdapter::new,
            url -> new AdyenScheme(),
            "the webhook's HMAC key",
            List.of(),
            new AdyenDashboard());

    private final CaptureRules capture;
    private final @Nullable ProviderApi api;
    private final @Nullable ReportApi reports;

    private AdyenAdapter(Section source, Origin origin) {
        super(source, new AdyenScheme(), EventCodes.TYPES);
        this.capture = new CaptureRules(source);
        this.reports = AdyenReportApi.read(source, origin.mode());
        this.api = source.has("api")
                ? new AdyenApi(source.section("api"), origin.account(), origin.mode(), capture)
                : null;
    }

    @Override
    public List<Event> identify(Request request) {
        return Notification.parse(request.body()).stream()
                .map(AdyenAdapter::eventOf)
                .toList();
    }

    private static Event eventOf(Item item) {
        try {
            item.checkDepth();
            // One pspReference can be refused and then authorised, so success is part of the identity.
            String id = String.join(
                    ":",
                    item.pspReference(),
                    item.originalReference().orElse(""),
                    item.eventCode(),
                    item.successText());
            id = AnnouncedReport.in(item).map(AnnouncedReport::eventId).orElse(id);
            String subject = AdyenFacts.paymentNamedBy(item).map(Subject::id).orElse(null);
            return new Event(id, item.eventCode(), subject, item.mode(), fingerprintOf(item), null, item.payload());
        } catch (UnreadableException e) {
            return Event.unreadable(item.payload(), requireNonNull(e.getMessage()));
        }
    }

    /**
     * Adyen may capture again under the reference of a capture that failed. Only the reason tells, and it is unsigned,
     * so the repeat goes to a person as a conflict. Version 1 knew only one of the two reasons.
     */
    private static Fingerprint fingerprintOf(Item item) {
        Fingerprint first = fingerprint(1, item, item.text(Item.REASON).equalsIgnoreCase(Item.RECAPTURED));
        return item.eventCode().equals("CAPTURE")
                ? fingerprint(2, item, item.isRecapture()).formerly(List.of(first))
                : first;
    }

    private static Fingerprint fingerprint(int version, Item item, boolean recaptured) {
        return Fingerprint.of(
                version,
                item.text(Item.MERCHANT_ACCOUNT),
                item.text(Item.VALUE),
                item.text(Item.CURRENCY),
                item.text(Item.MODIFICATION_ACTION),
                String.valueOf(item.mode()),
                Boolean.toString(recaptured));
    }

    @Override
    public List<Reading> read(byte[] event, Instant receivedAt) {
        List<Item> items = Notification.parse(event);
        if (items.size() != 1) {
            throw new UnreadableException("a stored event must hold exactly one item");
        }
        if (AnnouncedReport.in(items.get(0)).isPresent()) {
            return List.of(new Reading.Ignored(ReportApi.ANNOUNCEMENT));
        }
        return List.of(new AdyenFacts(items.get(0), capture, receivedAt).read());
    }

    @Override
    public Redaction redaction() {
        return AdyenRedaction.of();
    }

    @Override
    public byte[] example(Example example, String label, Instant now) {
        return AdyenExamples.of(example, label, capture.ofAccount(now), now);
    }

    @Override
    public String acknowledgement() {
        return "[accepted]";
    }

    @Override
    public Optional<ProviderApi> api() {
        return Optional.ofNullable(api);
    }

    @Override
    public Optional<ReportApi> reports() {
        return Optional.ofNullable(reports);
    }
}

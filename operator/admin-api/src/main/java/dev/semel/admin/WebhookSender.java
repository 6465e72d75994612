package dev.semel.admin;

import dev.semel.common.OutageException;
import dev.semel.providers.Admission;
import dev.semel.providers.Event;
import dev.semel.providers.Example;
import dev.semel.providers.Request;
import dev.semel.providers.UnreadableException;
import dev.semel.providers.source.Source;
import dev.semel.providers.source.Sources;
import dev.semel.web.Problem;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Signs an event as its provider would, and delivers it to the webhook port. */
public final class WebhookSender {
    public static final int MOST_TIMES = 100;

    /** What was sent, and the status of each delivery. */
    public record Sent(String source, List<SentEvent> events, List<Integer> statuses) {}

    public record SentEvent(
            String id,
            String type,
            @Nullable String providerId,
            @Nullable String unreadable) {}

    private final Sources sources;
    private final URI webhooks;
    private final Clock clock;
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    public WebhookSender(Sources sources, URI webhooks, Clock clock) {
        this.sources = sources;
        this.webhooks = webhooks;
        this.clock = clock;
    }

    public Source source(String name) {
        return named(sources, name);
    }

    public static Source named(Sources sources, String name) {
        return sources.named(name)
                .orElseThrow(() -> new Problem(
                        404,
                        "No such source. The sources are: "
                                + sources.all().stream().map(Source::name).collect(Collectors.joining(", "))));
    }

    /** Where this machine reaches the source. A provider reaches the same path through a proxy. */
    URI urlOf(Source source) {
        return webhooks.resolve("/webhooks/" + source.name());
    }

    public byte[] example(Source source, Example example, String label) {
        return source.adapter().example(example, label, clock.instant());
    }

    public Sent send(Source source, byte[] body, int times) {
        Request signed;
        try {
            signed = source.adapter().sign(body, clock.instant());
        } catch (UnreadableException e) {
            throw new Problem(
                    400, "The event cannot be signed for %s: %s".formatted(source.provider(), e.getMessage()));
        }
        Admission admission = source.adapter().admit(signed, clock.instant());
        List<Event> events = admission instanceof Admission.Authentic authentic
                ? authentic.events()
                : admission instanceof Admission.Unsigned unsigned ? unsigned.events() : List.of();
        return new Sent(
                source.name(),
                events.stream()
                        .map(event -> new SentEvent(event.id(), event.type(), event.subject(), event.unreadable()))
                        .toList(),
                IntStream.range(0, times)
                        .mapToObj(time -> deliver(source, signed))
                        .toList());
    }

    private int deliver(Source source, Request signed) {
        HttpRequest.Builder request = HttpRequest.newBuilder(urlOf(source))
                .timeout(Duration.ofSeconds(10))
                .header("Content-Type", "application/json")
                .POST(BodyPublishers.ofByteArray(signed.body()));
        signed.headers().forEach(request::setHeader);
        try {
            return http.sendAsync(request.build(), BodyHandlers.discarding())
                    .join()
                    .statusCode();
        } catch (CompletionException e) {
            throw new OutageException("The webhook port at " + webhooks, e);
        }
    }
}

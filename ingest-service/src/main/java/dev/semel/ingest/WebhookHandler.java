package dev.semel.ingest;

import dev.semel.providers.Admission;
import dev.semel.providers.Event;
import dev.semel.providers.Request;
import dev.semel.providers.source.Source;
import dev.semel.providers.source.Sources;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Decides what becomes of a request. Nothing here blocks, so it runs on the event loop. */
record WebhookHandler(Sources sources, RawLog log, IngestCounters counters, Clock clock) {
    enum Outcome {
        STORED,
        REFUSED,
        UNAVAILABLE
    }

    CompletableFuture<Outcome> receive(Source source, Request request) {
        long started = System.nanoTime();
        Instant now = clock.instant();
        Admission admission = source.admit(request, now);
        return admission instanceof Admission.Deferred deferred
                ? deferred.verdict().thenCompose(verdict -> follow(verdict, source, request, now, started))
                : follow(admission, source, request, now, started);
    }

    private CompletableFuture<Outcome> follow(
            Admission admission, Source source, Request request, Instant now, long started) {
        SourceCounters tally = counters.of(source);
        if (admission instanceof Admission.Refused refused) {
            tally.refused(refused, request.body().length, now);
            return CompletableFuture.completedFuture(
                    refused.reason().isTemporary() ? Outcome.UNAVAILABLE : Outcome.REFUSED);
        }
        List<Event> events;
        if (admission instanceof Admission.Authentic authentic) {
            // Ingest has all of a source's secrets, so their numbers match the configuration file.
            tally.verified(source.secrets().get(authentic.secret() - 1), now);
            events = authentic.events();
        } else {
            events = ((Admission.Unsigned) admission).events();
        }
        return log.append(source, events, now).thenApply(stored -> {
            if (!stored) {
                tally.unavailable();
                return Outcome.UNAVAILABLE;
            }
            tally.accepted(now, Duration.ofNanos(System.nanoTime() - started));
            return Outcome.STORED;
        });
    }
}

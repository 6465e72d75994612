package dev.semel.ingest;

import dev.semel.providers.Admission;
import dev.semel.providers.Request;
import dev.semel.providers.source.Source;
import dev.semel.providers.source.Sources;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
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
        SourceCounters tally = counters.of(source);
        Admission admission = source.admit(request, now);
        if (admission instanceof Admission.Refused refused) {
            tally.refused(refused, request.body().length, now);
            return CompletableFuture.completedFuture(Outcome.REFUSED);
        }
        Admission.Authentic authentic = (Admission.Authentic) admission;
        // Ingest has all of a source's secrets, so their numbers match the configuration file.
        tally.verified(source.secrets().get(authentic.secret() - 1), now);
        return log.append(source, authentic.events(), now).thenApply(stored -> {
            if (!stored) {
                tally.unavailable();
                return Outcome.UNAVAILABLE;
            }
            tally.accepted(now, Duration.ofNanos(System.nanoTime() - started));
            return Outcome.STORED;
        });
    }
}

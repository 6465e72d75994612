package dev.semel.repair;

import dev.semel.common.Activity;
import dev.semel.common.BackgroundLoop;
import dev.semel.common.FailureKind;
import dev.semel.common.Threads;
import dev.semel.core.Reading;
import dev.semel.ledger.Books;
import dev.semel.ledger.booking.IncompleteEvents;
import dev.semel.ledger.booking.KnownEvents;
import dev.semel.ledger.booking.RepeatPolicy;
import dev.semel.ledger.events.ProviderKey;
import dev.semel.ledger.payloads.PayloadReader;
import dev.semel.providers.UnreadableException;
import dev.semel.providers.source.Sources;
import dev.semel.topics.Cluster;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.slf4j.LoggerFactory;

/** Fetches the amounts of events that came without them. It runs in the api role, so that no partition waits for a provider. */
public final class EventCompleter implements AutoCloseable {
    private static final int AT_ONCE = 16;

    /** With the backoff between them, these attempts take about two hours. */
    private static final int MOST_ATTEMPTS = 10;

    private final Cluster cluster;
    private final Books books;
    private final Sources sources;
    private final ExecutorService workers = Executors.newFixedThreadPool(AT_ONCE, Threads.named("complete"));
    private final BackgroundLoop schedule;

    public EventCompleter(Cluster cluster, Books books, Sources sources) {
        this.cluster = cluster;
        this.books = books;
        this.sources = sources;
        this.schedule = BackgroundLoop.every(Duration.ofMillis(500), "completer", this::completeDue);
    }

    private void completeDue() {
        List<IncompleteEvents.Turn> turns = take();
        if (turns.isEmpty()) {
            return;
        }
        Activity.OF_PROCESS.note();
        try (PayloadReader payloads = new PayloadReader(cluster)) {
            for (; !turns.isEmpty() && !workers.isShutdown(); turns = take()) {
                CompletableFuture.allOf(turns.stream()
                                .map(turn -> {
                                    Optional<ConsumerRecord<byte[], byte[]>> record =
                                            payloads.at(turn.place(), turn.key());
                                    return CompletableFuture.runAsync(() -> complete(turn, record), workers);
                                })
                                .toArray(CompletableFuture[]::new))
                        .join();
            }
        }
    }

    private List<IncompleteEvents.Turn> take() {
        return books.transaction(sql -> IncompleteEvents.take(sql, AT_ONCE));
    }

    private void complete(IncompleteEvents.Turn turn, Optional<ConsumerRecord<byte[], byte[]>> record) {
        List<Reading> readings;
        try {
            readings = ask(turn.key(), record.orElseThrow(() -> new UnreadableException("Kafka no longer holds it")));
        } catch (RuntimeException e) {
            if (FailureKind.of(e).mayPass() && turn.asks() < MOST_ATTEMPTS) {
                return;
            }
            readings = List.of(new Reading.Unreadable("its amounts could not be fetched: " + explain(e)));
        }
        List<Reading> result = readings;
        books.run(sql -> {
            KnownEvents.find(sql, turn.key())
                    .ifPresent(event ->
                            books.ledger().bookWhatCanBe(sql, RepeatPolicy.READ_AGAIN, List.of(event.readAs(result))));
            IncompleteEvents.remove(sql, turn.key());
        });
    }

    private static String explain(RuntimeException failure) {
        if (failure instanceof UnreadableException || FailureKind.of(failure) != FailureKind.BUG_OR_BAD_DATA) {
            return String.valueOf(failure.getMessage());
        }
        LoggerFactory.getLogger(EventCompleter.class).error("Fetching an event's amounts failed on a bug", failure);
        return "it failed with " + failure.getClass().getSimpleName() + "; the api role's log has the trace";
    }

    private List<Reading> ask(ProviderKey event, ConsumerRecord<byte[], byte[]> record) {
        return sources.all().stream()
                .filter(source -> source.account().equals(event.account()))
                .flatMap(source -> source.adapter().events().stream())
                .findFirst()
                .orElseThrow(() -> new UnreadableException("its source has no API key"))
                .complete(record.value(), Instant.ofEpochMilli(record.timestamp()));
    }

    @Override
    public void close() {
        Threads.stop(workers, Duration.ofSeconds(2));
        schedule.close();
    }
}

package dev.semel.repair.replay;

import dev.semel.common.BadInputException;
import dev.semel.core.Reading;
import dev.semel.database.jobs.RunningJob;
import dev.semel.ledger.Books;
import dev.semel.ledger.booking.BookingResult;
import dev.semel.ledger.booking.KnownEvents;
import dev.semel.ledger.booking.RepeatPolicy;
import dev.semel.ledger.events.Cause;
import dev.semel.ledger.events.Evidence;
import dev.semel.ledger.payloads.EventReader;
import dev.semel.topics.Envelope;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * Shows what {@link LedgerDestination} would do. It gathers the events that now read differently, and books each payment's
 * together in a short transaction that is rolled back. It saves no checkpoint, so after a restart it begins again.
 */
final class ReplayPreview implements ReplayDestination {
    private static final int MOST_DIFFERING = 200_000;
    private static final int AT_ONCE = 1_000;

    private final Books books;
    private final EventReader deliveries;
    private final RunningJob job;
    private final Map<String, List<Evidence>> byPayment = new HashMap<>();
    private int differing;

    ReplayPreview(Books books, EventReader deliveries, RunningJob job) {
        this.books = books;
        this.deliveries = deliveries;
        this.job = job;
    }

    @Override
    public ReplayJob.Progress take(List<ConsumerRecord<byte[], byte[]>> records, ReplayJob.Progress progress) {
        List<Evidence> batch = records.stream()
                .map(record -> deliveries.read(record, Envelope.of(record), Cause.REPLAY))
                .toList();
        Map<Evidence, String> news = books.snapshot(sql -> KnownEvents.readDifferently(sql, batch));
        news.forEach((evidence, payment) ->
                byPayment.computeIfAbsent(payment, id -> new ArrayList<>()).add(evidence));
        differing += news.size();
        if (differing > MOST_DIFFERING) {
            throw new BadInputException(
                    "Over 200,000 events would be read differently, which is more than a dry run holds. Preview a shorter range.");
        }
        int unreadable = (int) batch.stream()
                .filter(evidence -> evidence.reading(Reading.Unreadable.class).isPresent())
                .count();
        return progress.with(progress.effects().plus(batch.size(), new BookingResult(0, unreadable, 0, List.of())));
    }

    @Override
    public ReplayJob.Result finish(ReplayJob.Progress progress) {
        ReplayEffects effects = progress.effects();
        Set<String> changed = new HashSet<>();
        for (Iterator<List<Evidence>> payments = byPayment.values().iterator(); payments.hasNext(); ) {
            job.progress(progress.span().size(), progress.span().size());
            List<Evidence> batch = new ArrayList<>();
            while (payments.hasNext() && batch.size() < AT_ONCE) {
                batch.addAll(payments.next());
            }
            BookingResult booked =
                    books.database().rehearse(sql -> books.ledger().bookWhatCanBe(sql, RepeatPolicy.READ_AGAIN, batch));
            booked.changes().forEach(change -> changed.add(change.after().id()));
            effects = effects.plus(0, new BookingResult(booked.fresh(), 0, booked.redated(), booked.changes()));
        }
        return progress.with(effects).result(true, changed.size());
    }
}

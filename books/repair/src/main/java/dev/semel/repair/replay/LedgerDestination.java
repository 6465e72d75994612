package dev.semel.repair.replay;

import dev.semel.database.jobs.JobKeys;
import dev.semel.database.jobs.RunningJob;
import dev.semel.ledger.Books;
import dev.semel.ledger.booking.BookingLanes;
import dev.semel.ledger.booking.BookingResult;
import dev.semel.ledger.booking.RepeatPolicy;
import dev.semel.ledger.events.Cause;
import dev.semel.ledger.events.Evidence;
import dev.semel.ledger.payloads.EventReader;
import dev.semel.topics.Envelope;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Books events again. A new reading replaces the old one, and the difference becomes correcting entries. */
record LedgerDestination(Books books, EventReader deliveries, RunningJob job, ReplayRequest.Origin origin)
        implements ReplayDestination {

    @Override
    public ReplayJob.Progress take(List<ConsumerRecord<byte[], byte[]>> records, ReplayJob.Progress progress) {
        int unreadable = BookingLanes.run(independentGroups(records), List::size, this::book).stream()
                .mapToInt(BookingResult::unreadable)
                .sum();
        // After a crash before this, the slice is booked again, which changes nothing and so counts nothing twice.
        return books.transaction(sql -> job.amend(
                sql,
                ReplayJob.Progress.class,
                saved -> progress.with(
                        saved.effects().plus(records.size(), new BookingResult(0, unreadable, 0, List.of())))));
    }

    /** Only the clean topic is keyed by payment. */
    private Collection<List<ConsumerRecord<byte[], byte[]>>> independentGroups(
            List<ConsumerRecord<byte[], byte[]>> records) {
        if (origin != ReplayRequest.Origin.CLEAN) {
            return List.of(records);
        }
        return records.stream()
                .collect(Collectors.groupingBy(
                        record -> Arrays.hashCode(record.key()), LinkedHashMap::new, Collectors.toList()))
                .values();
    }

    private BookingResult book(List<List<ConsumerRecord<byte[], byte[]>>> groups) {
        List<Evidence> batch = groups.stream()
                .flatMap(List::stream)
                .map(record -> deliveries.read(record, Envelope.of(record), Cause.REPLAY))
                .toList();
        return books.transaction(sql -> {
            BookingResult booked = books.ledger().bookWhatCanBe(sql, RepeatPolicy.READ_AGAIN, batch);
            JobKeys.note(
                    sql,
                    job,
                    booked.changes().stream()
                            .collect(Collectors.toMap(
                                    change -> change.after().id(), change -> "", (first, second) -> first)));
            job.amend(
                    sql,
                    ReplayJob.Progress.class,
                    saved -> saved.with(saved.effects()
                            .plus(0, new BookingResult(booked.fresh(), 0, booked.redated(), booked.changes()))));
            return booked;
        });
    }

    @Override
    public ReplayJob.Result finish(ReplayJob.Progress progress) {
        return progress.result(false, books.transaction(sql -> JobKeys.count(sql, job)));
    }
}

package dev.semel.repair.replay;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.semel.common.BadInputException;
import dev.semel.database.Sql;
import dev.semel.ledger.Books;
import dev.semel.ledger.query.PaymentHistory;
import dev.semel.ledger.query.PaymentQueries;
import dev.semel.ledger.query.PaymentView;
import dev.semel.providers.source.Source;
import dev.semel.providers.source.Sources;
import dev.semel.repair.OffsetRange;
import dev.semel.topics.Envelope;
import dev.semel.topics.LogReader;
import dev.semel.topics.Topics;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** The records that a replay asks for. */
final class ReplaySelection implements Predicate<ConsumerRecord<byte[], byte[]>> {
    private final ReplayRequest request;
    private final @Nullable String account;
    private final Set<String> paymentNames = new HashSet<>();
    private final Set<String> paymentEvents = new HashSet<>();
    private @Nullable Instant paymentBegan;

    ReplaySelection(ReplayRequest request, Books books, Sources sources) {
        this.request = request;
        this.account = Optional.ofNullable(request.source())
                .map(name -> sources.named(name).map(Source::account).orElse(name))
                .orElse(null);
        if (request.payment() != null) {
            books.run(sql -> findPayment(sql, books, requireNonNull(request.payment())));
        }
    }

    private void findPayment(Sql sql, Books books, String identifier) {
        List<PaymentView> found = books.payments()
                .list(
                        sql,
                        account == null ? books.accounts().of(null) : List.of(account),
                        Map.of(PaymentQueries.Filter.ANY_ID, identifier),
                        null,
                        null,
                        2)
                .data();
        if (found.size() > 1) {
            throw new BadInputException("Several payments have that identifier. Name one by its own ID.");
        }
        // One that the ledger never got can still be named by the provider's ID.
        paymentNames.add(identifier);
        for (PaymentView payment : found) {
            paymentNames.add(payment.id());
            paymentNames.add(requireNonNullElse(payment.providerId(), identifier));
            PaymentHistory.eventsOf(sql, payment.id()).forEach(event -> paymentEvents.add(event.id()));
            paymentBegan = payment.createdAt();
        }
    }

    @Override
    public boolean test(ConsumerRecord<byte[], byte[]> record) {
        Instant at = Instant.ofEpochMilli(record.timestamp());
        String type = request.type();
        return (request.since() == null || !at.isBefore(request.since()))
                && (request.until() == null || at.isBefore(request.until()))
                && (account == null || account.equals(header(record, "ce_source")))
                && (type == null || Envelope.typeMatches(type, header(record, "ce_type")))
                && (request.payment() == null
                        || paymentNames.contains(header(record, "ce_subject"))
                        || paymentEvents.contains(header(record, "ce_id")));
    }

    static String header(ConsumerRecord<byte[], byte[]> record, String name) {
        return requireNonNullElse(Envelope.get(record.headers(), name), "");
    }

    /** It runs to the end of the log whatever {@code until} is, because a backlog's records lie later than their time. */
    OffsetRange span(LogReader reader, Topics topics) {
        List<TopicPartition> partitions = partitions(reader, topics);
        Map<TopicPartition, Long> from = new HashMap<>(
                request.since() == null ? reader.beginnings(partitions) : reader.since(partitions, request.since()));
        Map<TopicPartition, Long> until = new HashMap<>(reader.ends(partitions));
        Optional.ofNullable(request.fromOffset())
                .ifPresent(first -> from.replaceAll((partition, offset) -> Math.max(offset, first)));
        Optional.ofNullable(request.toOffset())
                .ifPresent(last -> until.replaceAll((partition, offset) -> Math.min(offset, last + 1)));
        return OffsetRange.between(from, until);
    }

    List<ReplayGap> gaps(LogReader reader, Topics topics) {
        List<TopicPartition> partitions = partitions(reader, topics);
        Map<TopicPartition, Long> beginnings = reader.beginnings(partitions);
        Map<TopicPartition, Long> ends = reader.ends(partitions);
        Instant since = request.since() != null ? request.since() : paymentBegan;
        List<ReplayGap> gaps = new ArrayList<>();
        for (TopicPartition partition : partitions) {
            long first = beginnings.getOrDefault(partition, 0L);
            if (first > requireNonNullElse(request.fromOffset(), 0L)) {
                Instant oldest = oldest(reader, partition, first, ends);
                if (since == null || oldest == null || !oldest.isBefore(since)) {
                    gaps.add(new ReplayGap(partition.toString(), first, oldest));
                }
            }
        }
        return gaps;
    }

    private static @Nullable Instant oldest(
            LogReader reader, TopicPartition partition, long first, Map<TopicPartition, Long> ends) {
        Map<TopicPartition, Long> until = Map.of(partition, ends.getOrDefault(partition, 0L));
        LogReader.Slice slice = new LogReader.Slice(List.of(), Map.of(partition, first));
        while (slice.records().isEmpty() && !slice.reaches(until)) {
            slice = reader.read(slice.next(), until);
        }
        return slice.records().isEmpty()
                ? null
                : Instant.ofEpochMilli(slice.records().get(0).timestamp());
    }

    private List<TopicPartition> partitions(LogReader reader, Topics topics) {
        List<TopicPartition> all = reader.partitions(request.topic(topics));
        Integer wanted = request.partition();
        if (wanted != null && wanted >= all.size()) {
            throw new BadInputException("The partitions are numbered from 0 to " + (all.size() - 1));
        }
        return wanted == null ? all : List.of(all.get(wanted));
    }
}

package dev.semel.repair.replay;

import dev.semel.common.BadInputException;
import dev.semel.database.Database;
import dev.semel.database.jobs.RunningJob;
import dev.semel.ledger.booking.KnownEvents;
import dev.semel.ledger.events.ProviderKey;
import dev.semel.ledger.payloads.EventReader;
import dev.semel.repair.OffsetRange;
import dev.semel.topics.Envelope;
import dev.semel.topics.LogReader;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Where a range of the raw topic holds only repeats of an unbooked event, finds its first delivery before that range. */
final class FirstDeliveryFinder {
    private static final int MOST_UNBOOKED = 1_000_000;

    private FirstDeliveryFinder() {}

    static void each(
            OffsetRange range,
            ReplaySelection selection,
            LogReader reader,
            Database database,
            RunningJob job,
            Consumer<List<ConsumerRecord<byte[], byte[]>>> found) {
        OffsetRange before = OffsetRange.between(reader.beginnings(range.next().keySet()), range.next());
        if (before.size() == 0) {
            return;
        }
        Set<ProviderKey> unbooked = new HashSet<>();
        range.read(reader, (records, rest) -> {
            job.progress(0, range.size());
            List<ProviderKey> keys = records.stream()
                    .filter(selection)
                    .map(FirstDeliveryFinder::keyOf)
                    .toList();
            Set<ProviderKey> known = database.transaction(sql -> KnownEvents.among(sql, keys));
            keys.stream().filter(key -> !known.contains(key)).forEach(unbooked::add);
            if (unbooked.size() > MOST_UNBOOKED) {
                throw new BadInputException(
                        "The range holds over a million unbooked events. Replay it in parts, or the whole topic without --since.");
            }
        });
        if (!unbooked.isEmpty()) {
            before.read(reader, (records, rest) -> {
                job.progress(0, range.size());
                found.accept(records.stream()
                        .filter(record -> unbooked.remove(keyOf(record)))
                        .toList());
            });
        }
    }

    private static ProviderKey keyOf(ConsumerRecord<byte[], byte[]> record) {
        return EventReader.keyOf(Envelope.of(record));
    }
}

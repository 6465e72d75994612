package dev.semel.ledger.booking;

import dev.semel.common.BadInputException;
import dev.semel.core.Reading;
import dev.semel.database.Sql;
import dev.semel.ledger.cases.CaseState;
import dev.semel.ledger.cases.Cases;
import dev.semel.ledger.cases.NewCase;
import dev.semel.ledger.events.Evidence;
import dev.semel.ledger.events.ProviderKey;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Compares deliveries with the events that the ledger has. */
public final class KnownEvents {
    private KnownEvents() {}

    public static Set<ProviderKey> among(Sql sql, Collection<ProviderKey> keys) {
        return Set.copyOf(sql.list(
                "SELECT account, event_id AS id FROM events WHERE event_id = ANY(?)",
                ProviderKey.class,
                ProviderKey.ids(keys)));
    }

    /** The stored event as evidence without a reading, for when its payload has gone. */
    public static Optional<Evidence> find(Sql sql, ProviderKey key) {
        return Optional.ofNullable(EventRow.find(sql, List.of(key)).get(key))
                .map(row -> new Evidence(
                        key, row.type(), row.origin(), row.fingerprint(), row.receivedAt(), row.place(), List.of()));
    }

    /** The deliveries whose meaning is not the one that the ledger holds under their ID. */
    public static Predicate<Evidence> conflicting(Sql sql, Collection<ProviderKey> keys) {
        Map<ProviderKey, EventRow> stored = EventRow.find(sql, keys);
        return evidence -> Optional.ofNullable(stored.get(evidence.key()))
                .filter(row -> row.fingerprint().conflictsWith(evidence.fingerprint()))
                .isPresent();
    }

    /** The evidence that reading again would change something for, each with the ID of its payment where that is known. */
    public static Map<Evidence, String> readDifferently(Sql sql, List<Evidence> batch) {
        Map<ProviderKey, EventRow> stored =
                EventRow.find(sql, batch.stream().map(Evidence::key).toList());
        Map<ProviderKey, String> named = DraftStore.paymentsNamed(
                sql, batch.stream().map(KnownEvents::subjectOf).toList());
        Map<Evidence, String> differing = new LinkedHashMap<>();
        for (Evidence evidence : ErasedCustomers.leftOutOf(sql, batch)) {
            EventRow row = stored.get(evidence.key());
            String payment = named.getOrDefault(
                    new ProviderKey(evidence.key().account(), subjectOf(evidence)), subjectOf(evidence));
            boolean aboutPayment = evidence.reading(Reading.AboutPayment.class).isPresent();
            if (row == null
                    || !(row.isKeptOver(evidence)
                            || row.hasSameReading(EventRow.of(evidence, aboutPayment ? payment : null)))) {
                differing.put(evidence, row != null && row.paymentId() != null ? row.paymentId() : payment);
            }
        }
        return differing;
    }

    private static String subjectOf(Evidence evidence) {
        return evidence.reading(Reading.AboutPayment.class)
                .map(reading -> reading.subject().id())
                .orElse("");
    }

    /** Books a conflicting repeat in place of the first version, which becomes a resolved conflict in its turn. */
    public static void takeRepeat(Sql sql, Ledger ledger, Evidence repeat, String operator, String reason) {
        Evidence first =
                find(sql, repeat.key()).orElseThrow(() -> new BadInputException("The first version is not booked yet"));
        repeat.reading(Reading.Unreadable.class).ifPresent(reading -> {
            throw new BadInputException("The repeat cannot be read: " + reading.cause());
        });
        Instant now = ledger.clock().instant();
        ledger.book(sql, RepeatPolicy.REPLACE, List.of(repeat));
        NewCase displaced = NewCase.conflict(first);
        Cases.open(sql, List.of(displaced), now);
        Cases.close(sql, List.of(displaced.id()), CaseState.RESOLVED, operator, "Replaced by a repeat: " + reason, now);
    }
}

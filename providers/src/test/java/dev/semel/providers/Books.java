package dev.semel.providers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.core.Derivation;
import dev.semel.core.Fact.ReferenceKind;
import dev.semel.core.JournalEntry;
import dev.semel.core.Movement;
import dev.semel.core.Payment;
import dev.semel.core.Reading;
import dev.semel.core.Subject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The ledger of one payment, in memory. It drops no duplicate, so every repeat reaches the derivation. */
final class Books {
    private final Endpoint endpoint;
    private final List<Reading.AboutPayment> readings = new ArrayList<>();
    private final List<JournalEntry> journal = new ArrayList<>();

    Books(Endpoint endpoint) {
        this.endpoint = endpoint;
    }

    void deliver(Request request) {
        for (Event event : endpoint.events(request)) {
            assertThat(event.unreadable()).isNull();
            for (Reading reading : endpoint.readInFull(event)) {
                assertThat(reading).isNotInstanceOf(Reading.Unreadable.class);
                if (reading instanceof Reading.AboutPayment about) {
                    readings.add(about);
                    journal.addAll(JournalEntry.between(journal, derive().entries()));
                }
            }
        }
    }

    boolean isEmpty() {
        return readings.isEmpty();
    }

    /** The surest name that any event gave the payment. */
    Subject subject() {
        return readings.stream()
                .map(Reading.AboutPayment::subject)
                .max(Comparator.comparing(Subject::link))
                .orElseThrow();
    }

    Payment payment() {
        return derive().payment();
    }

    /** From the events that are linked to the payment so far; the others wait. */
    private Derivation derive() {
        Set<String> names = new HashSet<>(Set.of(subject().id()));
        List<Reading.AboutPayment> linked = List.of();
        for (int known = 0; known < names.size(); ) {
            known = names.size();
            linked = readings.stream()
                    .filter(reading -> namesIn(reading).anyMatch(names::contains))
                    .toList();
            linked.stream().flatMap(Books::namesIn).forEach(names::add);
        }
        return Derivation.of(
                subject().id(),
                linked.stream().flatMap(reading -> reading.facts().stream()).toList());
    }

    private static Stream<String> namesIn(Reading.AboutPayment reading) {
        return Stream.concat(Stream.of(reading.subject().id()), reading.subject().aliases().stream());
    }

    long sum(Movement movement) {
        return journal.stream()
                .filter(entry -> entry.movement() == movement)
                .mapToLong(JournalEntry::signedAmount)
                .sum();
    }

    /** The journal's net movements by day, counted from {@link Endpoint#NOW}: "0: CAPTURE 5000, 3: REFUND 1500". */
    String byDay() {
        Map<Long, Map<Movement, Long>> days = new TreeMap<>();
        journal.forEach(entry -> days.computeIfAbsent(
                        Duration.between(Endpoint.NOW, entry.occurredAt()).toDays(), day -> new TreeMap<>())
                .merge(entry.movement(), entry.signedAmount(), Long::sum));
        return days.entrySet().stream()
                .flatMap(day -> day.getValue().entrySet().stream()
                        .filter(sum -> sum.getValue() != 0)
                        .map(sum ->
                                "%d: %s %d".formatted(day.getKey(), sum.getKey().name(), sum.getValue())))
                .collect(Collectors.joining(", "));
    }

    String orderId() {
        return payment().references().getOrDefault(ReferenceKind.ORDER, "");
    }

    /** The state, then the journal's sums: captured, refunded and charged back. */
    String summary() {
        return "%s %d %d %d"
                .formatted(payment().state(), sum(Movement.CAPTURE), sum(Movement.REFUND), sum(Movement.CHARGEBACK));
    }
}

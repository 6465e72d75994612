package dev.semel.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.core.ModelPayment.Event;
import dev.semel.core.ModelPayment.Move;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Delivers a model's events shuffled, repeated and partly lost, and compares the balances at the end of every day. */
class DatedJournalPropertyTest {
    private static final int SEEDS = Integer.getInteger("semel.seeds", 500);

    @Test
    void everyDateIsRightWhileEachMovementHasItsOwnReport() {
        for (int seed = 0; seed < SEEDS; seed++) {
            Random random = new Random(seed);
            ModelPayment model = new ModelPayment(random);
            List<Event> arrived = model.events.stream()
                    .filter(event -> !event.spare() || random.nextBoolean())
                    .toList();

            List<JournalEntry> journal = book(messy(arrived, random));

            for (Movement movement : Movement.values()) {
                assertThat(balances(journal, movement))
                        .as("%s, seed %d", movement, seed)
                        .isEqualTo(balances(
                                model,
                                movement,
                                (move, end) -> move.at().isBefore(end)
                                        && !move.undoneAt().isBefore(end)));
            }
        }
    }

    /** What is lost cannot be known. What arrived must count by its own date, and nothing may be made up. */
    @Test
    void anyLossLeavesEveryDateIndependentOfOrderAndWithinTheTruth() {
        for (int seed = 0; seed < SEEDS; seed++) {
            Random random = new Random(seed);
            ModelPayment model = new ModelPayment(random);
            List<Event> arrived =
                    model.events.stream().filter(event -> random.nextInt(3) > 0).toList();

            List<JournalEntry> journal = book(messy(arrived, random));

            List<JournalEntry> inOrder = book(arrived);
            Totals totals = Payment.derive(
                            "PAY", arrived.stream().map(Event::fact).toList())
                    .totals();
            for (Movement movement : Movement.values()) {
                long[] booked = balances(journal, movement);
                long[] least = balances(
                        model,
                        movement,
                        (move, end) -> move.at().isBefore(end)
                                && !move.undoneAt().isBefore(end)
                                && arrived.contains(move.witness()));
                long[] most =
                        balances(model, movement, (move, end) -> move.begunAt().isBefore(end));
                assertThat(booked)
                        .as("%s, seed %d", movement, seed)
                        .isEqualTo(balances(inOrder, movement))
                        .endsWith(totals.of(movement));
                assertThat(IntStream.range(0, booked.length)
                                .filter(day -> booked[day] < least[day] || booked[day] > most[day]))
                        .as("days on which %s is out of bounds, seed %d", movement, seed)
                        .isEmpty();
            }
        }
    }

    @Test
    void eventsInTheirTrueOrderNeedNoCorrection() {
        for (int seed = 0; seed < SEEDS; seed++) {
            List<Event> events = new ModelPayment(new Random(seed)).events;

            assertThat(book(events))
                    .as("seed %d", seed)
                    .containsExactlyInAnyOrderElementsOf(Derivation.of(
                                    "PAY", events.stream().map(Event::fact).toList())
                            .entries());
        }
    }

    private static List<Event> messy(List<Event> events, Random random) {
        List<Event> deliveries = new ArrayList<>(events);
        events.stream().filter(event -> random.nextInt(4) == 0).forEach(deliveries::add);
        Collections.shuffle(deliveries, random);
        return deliveries;
    }

    /** As the ledger does: after each event, the difference between what is due and what is booked. */
    private static List<JournalEntry> book(List<Event> deliveries) {
        List<Fact> facts = new ArrayList<>();
        List<JournalEntry> journal = new ArrayList<>();
        for (Event event : deliveries) {
            facts.add(event.fact());
            journal.addAll(
                    JournalEntry.between(journal, Derivation.of("PAY", facts).entries()));
        }
        return journal;
    }

    private static long[] balances(List<JournalEntry> journal, Movement movement) {
        long[] balances = new long[ModelPayment.DAYS];
        for (JournalEntry entry : journal) {
            long first =
                    Duration.between(ModelPayment.START, entry.occurredAt()).toDays();
            for (int day = (int) first; day < balances.length && entry.movement() == movement; day++) {
                balances[day] += entry.signedAmount();
            }
        }
        return balances;
    }

    private static long[] balances(ModelPayment model, Movement movement, BiPredicate<Move, Instant> counts) {
        long[] balances = new long[ModelPayment.DAYS];
        for (int day = 0; day < balances.length; day++) {
            Instant end = ModelPayment.START.plus(Duration.ofDays(day + 1));
            for (Move move : model.moves) {
                balances[day] += move.movement() == movement && counts.test(move, end) ? move.amount() : 0;
            }
        }
        return balances;
    }
}

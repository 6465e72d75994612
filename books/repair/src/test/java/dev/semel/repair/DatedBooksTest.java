package dev.semel.repair;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.core.Movement;
import dev.semel.ledger.query.Balances;
import dev.semel.ledger.query.JournalExport;
import dev.semel.ledger.query.JournalTime;
import dev.semel.ledger.verify.BookCheck;
import dev.semel.repair.Story.Kind;
import dev.semel.repair.Story.Step;
import dev.semel.testing.TestConfig;
import dev.semel.testing.ledger.TestLedger;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Random payments go through each provider's webhooks into the real ledger, shuffled, repeated and partly lost. The
 * books are compared with the model's at the end of every day.
 */
@Tag("slow")
class DatedBooksTest {
    private static final long SEED = Long.getLong("semel.seed", 1);
    private static final int PAYMENTS = Integer.getInteger("semel.payments", 12);

    @AutoClose
    private static final TestLedger complete = ledger(true);

    @AutoClose
    private static final TestLedger lossy = ledger(false);

    private final Random random = new Random(SEED);

    private static TestLedger ledger(boolean redact) {
        TestConfig config = new TestConfig();
        config.source("checkout", "shop", "checkout");
        config.source("mollie", "shop", "mollie");
        config.source("paddle", "shop", "paddle");
        config.source("paypal", "shop", "paypal");
        config.source("paypal-held", "shop", "paypal");
        config.source("razorpay", "shop", "razorpay");
        config.source("square", "shop", "square").put("url", "https://shop.example/webhooks/square");
        config.section("/sources").forEach(source -> ((ObjectNode) source).put("redact", redact));
        return new TestLedger(config);
    }

    @AfterEach
    void theBooksAgreeWithTheirFacts() {
        for (TestLedger ledger : List.of(complete, lossy)) {
            assertThat(ledger.sql(sql -> BookCheck.payments(sql, "")).flaws()).isEmpty();
            assertThat(ledger.sql(BookCheck::balances)).isEmpty();
        }
    }

    /** A step's second webhook only repeats its first, so losing it must change nothing. */
    @ParameterizedTest
    @EnumSource
    void balancesAndTheExportAreRightOnEveryDate(StoryWebhooks provider) {
        List<Story> stories = Stream.generate(() -> new Story(random, provider.features))
                .limit(PAYMENTS)
                .toList();
        List<String> bodies = new ArrayList<>();
        for (int i = 0; i < stories.size(); i++) {
            for (Step step : stories.get(i).steps) {
                List<String> webhooks = provider.of(stories.get(i), step, "pay" + i + "x");
                bodies.addAll(random.nextInt(3) == 0 ? webhooks.subList(0, 1) : webhooks);
            }
        }

        deliverMessily(complete, provider, bodies);

        List<String> account = List.of(provider.source);
        List<String[]> export = export(account);
        for (int day = 0; day < Story.DAYS; day++) {
            Instant end = Story.endOf(day);
            List<Long> truth = Stream.of(Movement.values())
                    .map(movement -> stories.stream()
                            .mapToLong(story -> story.balance(movement, end))
                            .sum())
                    .toList();
            assertThat(balances(account, end))
                    .as("balances as of %s, seed %d", end, SEED)
                    .isEqualTo(truth);
            assertThat(Stream.of(Movement.values()).map(movement -> sum(export, movement, end)))
                    .as("export through %s, seed %d", end, SEED)
                    .isEqualTo(truth);
        }
    }

    /** What is lost cannot be known. What arrived must count by its own date, and nothing may be made up. */
    @ParameterizedTest
    @EnumSource(
            mode = EnumSource.Mode.EXCLUDE,
            names = {"STRIPE_UNLINKED", "PAYPAL_HELD"})
    void anyLossLeavesEveryDateIndependentOfOrderAndWithinTheTruth(StoryWebhooks provider) {
        List<Story> stories = Stream.generate(() -> new Story(random, provider.features))
                .limit(PAYMENTS)
                .toList();
        List<String> inOrder = new ArrayList<>();
        List<String> messy = new ArrayList<>();
        List<Set<Step>> reported = new ArrayList<>();
        for (int i = 0; i < stories.size(); i++) {
            reported.add(new HashSet<>());
            for (Step step : stories.get(i).steps) {
                List<String> first = provider.of(stories.get(i), step, provider + "order" + i + "x");
                List<String> second = provider.of(stories.get(i), step, provider + "messy" + i + "x");
                for (int webhook = 0; webhook < first.size(); webhook++) {
                    if (random.nextInt(3) > 0) {
                        inOrder.add(first.get(webhook));
                        messy.add(second.get(webhook));
                        reported.get(i).addAll(webhook == 0 ? Set.of(step) : Set.of());
                    }
                }
            }
        }

        lossy.bookAt(provider.source, inOrder.toArray());
        deliverMessily(lossy, provider, messy);

        for (int i = 0; i < stories.size(); i++) {
            List<JsonNode> journal = journal(provider + "messy" + i + "x");
            List<JsonNode> orderly = journal(provider + "order" + i + "x");
            for (Movement movement : Movement.values()) {
                long[] booked = daily(journal, movement);
                assertThat(booked)
                        .as("%s of payment %d, seed %d", movement, i, SEED)
                        .isEqualTo(daily(orderly, movement));
                for (int day = 0; day < Story.DAYS; day++) {
                    assertThat(booked[day])
                            .as("%s of payment %d on day %d, seed %d", movement, i, day, SEED)
                            .isBetween(
                                    least(stories.get(i), reported.get(i), movement, Story.endOf(day)),
                                    most(stories.get(i), movement, Story.endOf(day)));
                }
            }
        }
    }

    /** The money that was reported moved, and had not gone back. */
    private static long least(Story story, Set<Step> reported, Movement movement, Instant end) {
        return story.sum(
                movement,
                step -> step.kind().sign > 0
                        && reported.contains(step)
                        && !step.at().isAfter(end)
                        && story.steps.stream()
                                .noneMatch(later -> later.kind().sign < 0
                                        && later.id().equals(step.id())
                                        && !later.at().isAfter(end)));
    }

    /** All that had begun to move. A lost capture that a later charge repeats is dated at the charge's creation. */
    private static long most(Story story, Movement movement, Instant end) {
        return story.sum(
                movement,
                step -> step.kind() == Kind.CAPTURE
                        || (step.kind().sign > 0 && !step.begunAt().isAfter(end)));
    }

    private void deliverMessily(TestLedger ledger, StoryWebhooks provider, List<String> bodies) {
        List<String> deliveries = new ArrayList<>(bodies);
        bodies.stream().filter(body -> random.nextInt(5) == 0).forEach(deliveries::add);
        Collections.shuffle(deliveries, random);
        for (int from = 0, to; from < deliveries.size(); from = to) {
            to = Math.min(deliveries.size(), from + 1 + random.nextInt(2 * PAYMENTS));
            ledger.bookAt(provider.source, deliveries.subList(from, to).toArray());
        }
    }

    private static List<Long> balances(List<String> account, Instant end) {
        List<Balances.Balance> rows =
                complete.sql(sql -> complete.books().balances().of(sql, account, end, JournalTime.OCCURRED));
        return List.of(
                rows.stream().mapToLong(row -> row.captured().longValueExact()).sum(),
                rows.stream().mapToLong(row -> row.refunded().longValueExact()).sum(),
                rows.stream()
                        .mapToLong(row -> row.chargedBack().longValueExact())
                        .sum());
    }

    private static List<String[]> export(List<String> account) {
        JournalExport export = new JournalExport(
                account, Instant.EPOCH, Story.endOf(Story.DAYS), JournalTime.OCCURRED, ZoneOffset.UTC);
        return complete.sql(sql -> export.page(sql, complete.books().accounts(), Instant.now(), null))
                .csv()
                .lines()
                .skip(1)
                .map(line -> line.split(",", -1))
                .toList();
    }

    /** Column 1 is occurred_at, 8 the movement, 9 whether it is a reversal, and 12 the amount. */
    private static long sum(List<String[]> export, Movement movement, Instant end) {
        return export.stream()
                .filter(row -> row[8].equalsIgnoreCase(movement.name())
                        && !Instant.parse(row[1]).isAfter(end))
                .mapToLong(row -> new BigDecimal(row[12]).movePointRight(2).longValueExact()
                        * (Boolean.parseBoolean(row[9]) ? -1 : 1))
                .sum();
    }

    private static List<JsonNode> journal(String payment) {
        return lossy.payments(payment).isEmpty()
                ? List.of()
                : lossy.history(payment).path("journal").valueStream().toList();
    }

    private static long[] daily(List<JsonNode> journal, Movement movement) {
        long[] balances = new long[Story.DAYS];
        for (JsonNode entry : journal) {
            Instant at = Instant.parse(entry.path("occurred_at").asText());
            long amount =
                    entry.path("amount").asLong() * (entry.path("reversal").asBoolean() ? -1 : 1);
            if (entry.path("movement").asText().equalsIgnoreCase(movement.name())) {
                IntStream.range(0, Story.DAYS)
                        .filter(day -> !at.isAfter(Story.endOf(day)))
                        .forEach(day -> balances[day] += amount);
            }
        }
        return balances;
    }
}

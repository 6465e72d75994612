package dev.semel.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.semel.common.Json;
import dev.semel.config.ConfigFile;
import dev.semel.core.Fact;
import dev.semel.core.Ids;
import dev.semel.core.Money;
import dev.semel.core.Reading;
import dev.semel.core.Subject;
import dev.semel.core.Subject.Link;
import dev.semel.ledger.booking.BookingResult;
import dev.semel.ledger.booking.RepeatPolicy;
import dev.semel.ledger.cases.Cases;
import dev.semel.ledger.events.Cause;
import dev.semel.ledger.events.Evidence;
import dev.semel.ledger.events.ProviderKey;
import dev.semel.ledger.query.JournalTime;
import dev.semel.ledger.query.PaymentView;
import dev.semel.providers.Admission;
import dev.semel.providers.Event;
import dev.semel.providers.Request;
import dev.semel.providers.source.Source;
import dev.semel.providers.source.Sources;
import dev.semel.sandbox.Gateway;
import dev.semel.testing.Machine;
import dev.semel.testing.TestDatabase;
import dev.semel.testing.Traffic;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The ledger's own door, on a real database. */
class LedgerTest {
    private static final Instant AT = Instant.parse("2026-03-10T12:00:00Z");
    private static final AtomicInteger ACCOUNTS = new AtomicInteger();
    private static Books books;

    @BeforeAll
    static void open() {
        books = Books.open(TestDatabase.migrated(), List.of(), "test", 4, Clock.systemUTC());
    }

    @AfterAll
    static void close() {
        books.close();
    }

    /** One account's worth of generated events, as the consumer would read them. */
    private static List<Evidence> evidenceOf(Traffic traffic, String account) {
        Source source = ConfigFile.parse(
                        "test", """
                sources: {%s: {merchant: shop, provider: stripe, mode: test, secrets: [secret]}}
                """.formatted(account), Map.of(), root -> Sources.read(root, Set.of("shop")))
                .named(account)
                .orElseThrow();
        return traffic.deliveries().stream()
                .map(delivery -> {
                    Request request =
                            source.adapter().sign(delivery.webhook().body().getBytes(UTF_8), AT);
                    Event event = ((Admission.Authentic) source.adapter().admit(request, AT))
                            .events()
                            .get(0);
                    return new Evidence(
                            new ProviderKey(account, event.id()),
                            event.type(),
                            Cause.WEBHOOK,
                            event.fingerprint(),
                            AT,
                            null,
                            source.read(source.envelope(event), event.payload(), AT));
                })
                .collect(Collectors.toCollection(ArrayList::new));
    }

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {1, 2, 3, 4})
    void anyOrderRepetitionBatchingAndConcurrencyGivesWhatWasPaid(long seed) {
        String account = account();
        Traffic traffic = new Traffic(seed, 60, Gateway.STRIPE);
        List<Evidence> evidence = evidenceOf(traffic, account);
        Random random = new Random(seed);
        List<List<Evidence>> batches = new ArrayList<>();
        for (int from = 0, to; from < evidence.size(); from = to) {
            to = Math.min(evidence.size(), from + 1 + random.nextInt(25));
            batches.add(evidence.subList(from, to));
        }

        Machine.inParallel(3, batches, LedgerTest::book);

        assertThat(payments(account))
                .extracting(payment -> Traffic.paid(Json.tree(payment)))
                .containsExactlyInAnyOrderElementsOf(traffic.paid());
        assertThat(net(account))
                .isEqualTo(traffic.paid().stream()
                        .mapToLong(paid -> paid.captured() - paid.refunded() - paid.chargedBack())
                        .sum());
    }

    @Test
    @Tag("slow")
    void linksGiveOnePaymentInEveryOrder() {
        Money ten = Money.of(1_000, "EUR");
        Fact captured = new Fact.CapturedTotal(ten, Fact.Basis.STATED, AT);
        Fact refund = new Fact.Refund("re_1", ten.withMinorUnits(300), Fact.Outcome.SUCCEEDED, AT, AT);
        List<Reading.AboutPayment> readings = List.of(
                new Reading.AboutPayment(new Subject("re_1", Link.MENTIONED, List.of()), List.of(refund), AT, null),
                new Reading.AboutPayment(
                        new Subject("ch_1", Link.MENTIONED, List.of("re_1")), List.of(refund), AT, null),
                new Reading.AboutPayment(new Subject("ch_1", Link.STANDALONE, List.of()), List.of(captured), AT, null),
                new Reading.AboutPayment(new Subject("pi_1", Link.NAMED, List.of("ch_1")), List.of(captured), AT, null),
                new Reading.AboutPayment(
                        new Subject("pi_1", Link.NAMED, List.of(), "op_1"), List.of(captured), AT, null));
        for (int order = 0; order < 120; order++) {
            String account = account();
            List<Reading.AboutPayment> left = new ArrayList<>(readings);
            List<Evidence> evidence = new ArrayList<>();
            for (int rest = order; !left.isEmpty(); rest /= left.size() + 1) {
                Reading.AboutPayment reading = left.remove(rest % left.size());
                evidence.add(evidence(account, "evt_" + left.size(), reading.subject(), reading.facts()));
            }
            int split = order % 6;
            evidence.subList(0, split).forEach(one -> book(List.of(one)));
            book(evidence.subList(split, evidence.size()));

            assertThat(payments(account))
                    .as("order %d", order)
                    .extracting(PaymentView::id, PaymentView::providerId, PaymentView::captured, PaymentView::refunded)
                    .containsExactly(tuple(Ids.payment(account, "op_1"), "pi_1", 1_000L, 300L));
            assertThat(net(account)).isEqualTo(700);
        }
    }

    @Test
    void evidenceThatTheDatabaseRefusesBecomesACaseAndSparesItsBatch() {
        String account = account();
        List<Evidence> batch = new ArrayList<>();
        for (int i = 0; i < 9; i++) {
            Fact order = new Fact.Reference(Fact.ReferenceKind.ORDER, i == 5 ? "nul\0" : "order", 0, AT);
            batch.add(evidence(
                    account,
                    "evt_" + i,
                    new Subject("pi_" + i, Link.NAMED, List.of()),
                    List.of(order, new Fact.CapturedTotal(Money.of(100, "EUR"), Fact.Basis.STATED, AT))));
        }

        BookingResult booked = book(batch);

        assertThat(booked.unreadable()).isEqualTo(1);
        assertThat(net(account)).isEqualTo(800);
        assertThat(books.database()
                        .transaction(sql -> books.cases().list(sql, null, null, null, null, 10))
                        .data())
                .extracting(Cases.Case::eventId)
                .containsExactly("evt_5");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "UPDATE journal SET amount = 1",
                "DELETE FROM journal",
                "TRUNCATE journal",
                "DELETE FROM transitions"
            })
    void databaseItselfKeepsTheJournalAppendOnly(String statement) {
        assertThatThrownBy(() -> books.database().run(sql -> sql.update(statement)))
                .hasMessageContaining("append-only");
    }

    private static String account() {
        return "account" + ACCOUNTS.incrementAndGet();
    }

    private static Evidence evidence(String account, String id, Subject subject, List<Fact> facts) {
        return Evidence.of(new ProviderKey(account, id), "test", Cause.WEBHOOK, AT, subject, facts);
    }

    private static BookingResult book(List<Evidence> batch) {
        return books.database().transaction(sql -> books.ledger().bookWhatCanBe(sql, RepeatPolicy.FIRST_WINS, batch));
    }

    private static List<PaymentView> payments(String account) {
        return books.database()
                .transaction(sql -> books.payments().list(sql, List.of(account), Map.of(), null, null, 1_000))
                .data();
    }

    private static long net(String account) {
        return books
                .database()
                .transaction(sql -> books.balances().of(sql, List.of(account), null, JournalTime.OCCURRED))
                .stream()
                .mapToLong(row -> row.net().longValueExact())
                .sum();
    }
}

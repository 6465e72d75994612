package dev.semel.consumer;

import static dev.semel.testing.StripeEvents.event;
import static dev.semel.testing.StripeEvents.object;
import static dev.semel.testing.StripeEvents.paid;
import static dev.semel.testing.StripeEvents.refunded;
import static dev.semel.testing.StripeEvents.with;
import static dev.semel.testing.Waiting.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.common.BadInputException;
import dev.semel.common.Json;
import dev.semel.ledger.booking.RepeatPolicy;
import dev.semel.ledger.events.Cause;
import dev.semel.ledger.outbox.ChangeFeed;
import dev.semel.ledger.outbox.ChangeFeed.ChangePage;
import dev.semel.ledger.outbox.Outbox;
import dev.semel.ledger.payloads.EventReader;
import dev.semel.testing.ledger.TestLedger;
import dev.semel.topics.Envelope;
import dev.semel.topics.Topics;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the ledger role publishes, as a merchant's feed reads it. */
class ChangeFeedTest {

    private static final RunningConsumer SEMEL = new RunningConsumer(3);
    private static final TestLedger LEDGER = SEMEL.ledger;
    private static final ChangeFeed FEED =
            new ChangeFeed(SEMEL.topics.cluster(), LEDGER.books().database());

    private String cursor;

    @BeforeEach
    void skipEarlierChanges() {
        awaitRelay();
        cursor = FEED.read("shop", ChangeFeed.NOW, 1).nextCursor();
    }

    @AfterAll
    static void stop() {
        FEED.close();
        SEMEL.close();
    }

    private static void awaitRelay() {
        soon().until(() -> LEDGER.sql(Outbox::backlog).changes() == 0);
    }

    /** Reads on until it has this many changes. */
    private List<JsonNode> next(int changes, int limit) {
        List<JsonNode> read = new ArrayList<>();
        soon().until(() -> {
            ChangePage page;
            do {
                page = FEED.read("shop", cursor, limit);
                assertThat(page.data()).hasSizeLessThanOrEqualTo(limit);
                Json.read(Json.bytes(page), JsonNode.class).path("data").forEach(read::add);
                cursor = page.nextCursor();
            } while (page.hasMore());
            return read.size() >= changes;
        });
        assertThat(read).hasSize(changes);
        return read;
    }

    /** Books an event, and commits only once {@code meanwhile} has returned. */
    private static void bookWhile(ObjectNode event, Runnable meanwhile) {
        var record = LEDGER.records("stripe", event).get(0);
        LEDGER.books().run(sql -> {
            LEDGER.books()
                    .ledger()
                    .book(
                            sql,
                            RepeatPolicy.FIRST_WINS,
                            List.of(new EventReader(LEDGER.sources())
                                    .read(record, Envelope.of(record), Cause.WEBHOOK)));
            CompletableFuture.runAsync(meanwhile).join();
        });
    }

    private static List<ObjectNode> renewal(String name) {
        ObjectNode link = with(
                event("evt_link" + name, "invoice_payment.paid", "invoice_payment", "inpay_" + name),
                "invoice",
                "in_" + name);
        object(link).withObject("/payment").put("payment_intent", "pi_" + name);
        ObjectNode invoice = event("evt_invoice" + name, "invoice.paid", "invoice", "in_" + name);
        object(invoice).withObject("/parent/subscription_details").put("subscription", "sub_" + name);
        return List.of(paid("evt_paid" + name, "pi_" + name, 900), link, invoice);
    }

    private static void assertLastChangeIsTheRenewal(String name) {
        JsonNode payment = LEDGER.payment("pi_" + name);
        assertThat(payment.path("subscription_id").asText()).isEqualTo("sub_" + name);
        assertThat(payment.path("invoice_id").asText()).isEqualTo("in_" + name);
        soon().untilAsserted(() -> assertThat(SEMEL.changes().stream()
                        .map(change -> change.path("payment"))
                        .filter(changed -> changed.path("id").equals(payment.path("id"))))
                .last()
                .isEqualTo(payment));
    }

    @Test
    void pagesGiveTheMerchantsOwnChangesOnceAndOldestFirst() {
        for (int i = 0; i < 12; i++) {
            LEDGER.book(
                    paid("evt_page" + i, "pi_page" + i, 500),
                    refunded("evt_back" + i, "re_" + i, "ch_" + i, "pi_page" + i, 100));
            LEDGER.bookAt("rival-stripe", paid("evt_rival" + i, "pi_rival" + i, 900));
        }
        awaitRelay();
        soon().until(() -> FEED.read("shop", cursor, 100).data().size() == 24);

        List<JsonNode> read = next(24, 5);

        assertThat(read).doesNotHaveDuplicates().isSubsetOf(SEMEL.changes());
        assertThat(read)
                .extracting(change -> change.at("/payment/source").asText())
                .containsOnly("stripe");
        assertThat(read)
                .extracting(
                        change -> Instant.parse(change.at("/payment/updated_at").asText()))
                .isSorted();
        assertThat(FEED.read("shop", cursor, 5).data()).isEmpty();
    }

    @Test
    void changeThatCommitsAfterALaterOneIsNotSkipped() {
        // Another currency, because the first holds its row of the balances.
        bookWhile(with(paid("evt_slow", "pi_slow", 500), "currency", "usd"), () -> {
            LEDGER.book(paid("evt_quick", "pi_quick", 500));
            assertThat(next(1, 10).get(0).path("event_id").asText()).isEqualTo("evt_quick");
        });

        assertThat(next(1, 10).get(0).path("event_id").asText()).isEqualTo("evt_slow");
    }

    @Test
    void cursorThatWouldSkipChangesIsRefused() {
        String old = cursor;
        LEDGER.book(paid("evt_expiring", "pi_expiring", 500));
        next(1, 10);
        soon().untilAsserted(() -> {
            cursor = FEED.read("shop", cursor, 10).nextCursor();
            SEMEL.topics.empty(Topics::changes);
            assertThatCode(() -> FEED.read("shop", cursor, 10))
                    .as("a reader that had everything")
                    .doesNotThrowAnyException();
        });

        assertThatThrownBy(() -> FEED.read("shop", old, 10)).isInstanceOf(ChangeFeed.ExpiredCursorException.class);
        for (String mangled : List.of(
                "x", cursor.substring(1), cursor.substring(0, cursor.length() - 1), cursor.replaceFirst("\\.", ".1"))) {
            assertThatThrownBy(() -> FEED.read("shop", mangled, 10)).isInstanceOf(BadInputException.class);
        }
    }

    @Test
    void renewalIsPublishedWithItsInvoiceAndSubscriptionInAnyOrder() {
        List<String> orders = List.of("012", "021", "102", "120", "201", "210");
        for (String order : orders) {
            order.chars().forEach(digit -> LEDGER.book(renewal(order).get(digit - '0')));
            LEDGER.book(order.chars()
                    .mapToObj(digit -> renewal("batch" + order).get(digit - '0'))
                    .toArray());
            LEDGER.book(refunded("evt_later" + order, "re_" + order, "ch_" + order, "pi_" + order, 100));
        }

        orders.forEach(ChangeFeedTest::assertLastChangeIsTheRenewal);
        orders.forEach(order -> assertLastChangeIsTheRenewal("batch" + order));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void invoicesTwoEventsThatAreBookedAtOnceSeeEachOther(int first) {
        List<ObjectNode> events = renewal("race" + first);
        LEDGER.book(events.get(0));
        AtomicReference<CompletableFuture<Void>> second = new AtomicReference<>();

        bookWhile(events.get(first), () -> {
            second.set(CompletableFuture.runAsync(
                    () -> LEDGER.book(events.get(3 - first)), task -> new Thread(task).start()));
            soon().until(
                            () -> second.get().isDone()
                                    || LEDGER.<Boolean>sql(
                                            sql -> sql.exists(
                                                    "SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'")));
        });
        second.get().join();

        assertLastChangeIsTheRenewal("race" + first);
    }
}

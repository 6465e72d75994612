package dev.semel.providers;

import static dev.semel.providers.Endpoint.NOW;
import static dev.semel.providers.Fixtures.inAnyOrder;
import static dev.semel.providers.Fixtures.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.common.Json;
import dev.semel.common.OutageException;
import dev.semel.core.DisputeState;
import dev.semel.core.Fact;
import dev.semel.core.Movement;
import dev.semel.core.Payment;
import dev.semel.core.Reading;
import dev.semel.core.Subject;
import dev.semel.providers.api.EventApi;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PayPalTest {
    private final Endpoint paypal = Fixtures.of("paypal");

    /** Each step is a day after the one before, and follows a capture of 50.00 on day 0. */
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            open D1 35, lost D1 35                                  | 2: CHARGEBACK 3500
            reversal R1 35                                          | 1: CHARGEBACK 3500
            open D1 35, reversal R1 35, lost D1 35                  | 2: CHARGEBACK 3500
            open D1 35, lost D1 35, reversal R1 35                  | 3: CHARGEBACK 3500
            reversal R1 35, open D1 35, lost D1 35                  | 1: CHARGEBACK 3500
            open D1 35, reversal R1 20, reversal R2 15, lost D1 35  | 2: CHARGEBACK 2000, 3: CHARGEBACK 1500
            open D1 35, refund F1 35, lost D1 35                    | 2: REFUND 3500
            open D1 35, refund F1 20, refund F2 15, lost D1 35      | 2: REFUND 2000, 3: REFUND 1500
            refund F1 20, open D1 20, lost D1 20                    | 1: REFUND 2000, 3: CHARGEBACK 2000
            open D1 20, refund F1 20, reversal R1 20, lost D1 20    | 2: REFUND 2000, 3: CHARGEBACK 2000
            open D1 35, won D1 35                                   |
            open D1 50, none D1 50, open D2 50, reversal R1 50, lost D2 50 | 4: CHARGEBACK 5000
            open D1 50, won D1 50, open D2 50, reversal R1 50       | 4: CHARGEBACK 5000
            open D1 10, reversal R1 10, lost D1 10, open D2 10, won D2 10  | 2: CHARGEBACK 1000
            open D1 10, reversal R1 10, lost D1 10, open D2 10, lost D2 10 | 2: CHARGEBACK 1000, 5: CHARGEBACK 1000
            """)
    void aLossCountsOnceWhicheverEventsReportIt(String steps, String days) {
        JsonNode[] life = life(steps);

        inAnyOrder(paypal, life);
        assertThat(paypal.book(life).byDay()).isEqualTo("0: CAPTURE 5000" + (days == null ? "" : ", " + days));
    }

    @Test
    void aWinAfterAReversalReturnsTheMoneyAndLeavesADoubt() {
        Books books = paypal.book(life("open D1 35, reversal R1 35, lost D1 35, won D1 35"));

        assertThat(books.byDay()).isEqualTo("0: CAPTURE 5000, 2: CHARGEBACK 3500, 4: CHARGEBACK -3500");
        assertThat(books.payment().doubts()).singleElement().asString().contains("no event says so");
    }

    @Test
    void aReversalAndItsDisputeAreListedAsOneDispute() {
        assertThat(paypal.book(life("open D1 35, reversal R1 35, lost D1 35"))
                        .payment()
                        .disputes())
                .containsExactly(new Payment.Dispute("D1", 3500, 3500, DisputeState.LOST));
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            open D1 35, reversal R1 33, lost D1 35                          | SUCCEEDED 5000 0 3300 | another amount
            refund F1 50, open D1 50, lost D1 50                            | REFUNDED 5000 5000 0  | have left
            open D1 50, reversal R1 50, lost D1 50, open D2 50, lost D2 50  | SUCCEEDED 5000 0 5000 | have left
            """)
    void aLossThatDoesNotFitIsADoubtAndNoSecondLoss(String steps, String booked, String doubt) {
        Books books = paypal.book(life(steps));

        assertThat(books.summary()).isEqualTo(booked);
        assertThat(books.payment().doubts()).singleElement().asString().contains(doubt);
    }

    @Test
    void aDisputeLostInPartTakesWhatWasRefunded() {
        ObjectNode lost = dispute(1, 1, "D1", "35", "RESOLVED_BUYER_FAVOUR");
        lost.withObject("/resource/dispute_outcome").set("amount_refunded", usd("12"));

        assertThat(inAnyOrder(paypal, capture(0, "C1", "50", "COMPLETED"), lost))
                .isEqualTo("SUCCEEDED 5000 0 1200");
    }

    @Test
    void whatAnEventLeavesOpenIsACase() {
        ObjectNode twoPayments = dispute(1, 1, "D1", "35", "RESOLVED_BUYER_FAVOUR");
        twoPayments.withArray("/resource/disputed_transactions").addObject().put("seller_transaction_id", "C2");
        ObjectNode ofAnOrder = back(1, "REFUNDED", "F1", "5", "COMPLETED");
        ofAnOrder.withObject("/resource/links/0").put("href", "https://api.paypal.com/v2/checkout/orders/O1");

        assertThat(List.of(
                        twoPayments,
                        ofAnOrder,
                        capture(0, "C1", "50", "COMPLETED").put("event_type", "PAYMENT.CAPTURE.DENIED"),
                        dispute(1, 1, "D1", "35", "RESOLVED_WITH_PAYOUT"),
                        back(1, "REVERSED", "R1", "5", "PENDING")))
                .allSatisfy(event -> assertThat(paypal.read(event)).first().isInstanceOf(Reading.Unreadable.class));
    }

    @Test
    void theCapturesOfOneAuthorisationAreOnePaymentThatTheirRefundsFind() {
        ObjectNode second = capture(3, "C2", "20", "COMPLETED");
        second.withObject("/resource/supplementary_data/related_ids").put("authorization_id", "A1");
        JsonNode[] life = {
            event(
                    0,
                    "PAYMENT.AUTHORIZATION.CREATED",
                    "'id': 'A1', 'status': 'CREATED', 'invoice_id': 'A-17', 'amount': " + usd("60")),
            held(capture(1, "C0", "30", "DECLINED")),
            held(capture(2, "C1", "30", "COMPLETED")),
            second,
            back(4, "REFUNDED", "F1", "5", "COMPLETED"),
            event(5, "PAYMENT.AUTHORIZATION.VOIDED", "'id': 'A1', 'status': 'VOIDED', 'amount': " + usd("60"))
        };

        Books books = paypal.book(life);

        assertThat(books.byDay()).isEqualTo("2: CAPTURE 3000, 3: CAPTURE 2000, 4: REFUND 500");
        assertThat(books.payment().doubts()).isEmpty();
        assertThat(List.of(books.subject().id(), books.orderId())).containsExactly("A1", "A-17");
        assertThat(inAnyOrder(paypal, life[0], life[5])).isEqualTo("CANCELED 0 0 0");
    }

    @Test
    void aPendingCaptureOrRefundIsBookedWhenItCompletes() {
        JsonNode[] life = {
            capture(0, "C1", "50", "PENDING"),
            capture(2, "C1", "50", "COMPLETED"),
            back(3, "REFUNDED", "F1", "5", "PENDING").put("event_type", "PAYMENT.REFUND.PENDING"),
            back(4, "REFUNDED", "F1", "5", "FAILED").put("event_type", "PAYMENT.REFUND.FAILED")
        };

        assertThat(inAnyOrder(paypal, life)).isEqualTo("SUCCEEDED 5000 0 0");
        assertThat(paypal.book(life).byDay()).isEqualTo("2: CAPTURE 5000");
        assertThat(inAnyOrder(paypal, life[0], capture(2, "C1", "50", "DECLINED")))
                .isEqualTo("FAILED 0 0 0");
    }

    @Test
    void aSubscriptionsSaleIsAPaymentInVersionOne() {
        String sale = "'state': 'completed', 'amount': {'currency': 'USD', 'total': '%s'}, 'id': '%s', %s";
        JsonNode[] life = {
            event(
                    0,
                    "PAYMENT.SALE.COMPLETED",
                    sale.formatted("9.99", "S1", "'billing_agreement_id': 'I-1', 'custom': 'user-7'")),
            event(1, "PAYMENT.SALE.REFUNDED", sale.formatted("-1.00", "F1", "'sale_id': 'S1'")),
            event(2, "PAYMENT.SALE.REFUNDED", sale.formatted("2.00", "F2", "'sale_id': 'S1'")),
            event(
                    3,
                    "PAYMENT.SALE.REVERSED",
                    sale.formatted(
                            "-6.99",
                            "S1",
                            "'links': [{'rel': 'self', 'href': 'https://api.paypal.com/v1/payments/refund/R1'}]"))
        };

        assertThat(inAnyOrder(paypal, life)).isEqualTo("PARTIALLY_REFUNDED 999 300 699");
        assertThat(paypal.book(life).payment().references()).isEqualTo(Map.of(Fact.ReferenceKind.SUBSCRIPTION, "I-1"));
        assertThat(paypal.book(life[3]).subject().link()).isEqualTo(Subject.Link.MENTIONED);
    }

    @ParameterizedTest
    @CsvSource({"JPY, 500, 500", "HUF, 500, 50000", "TWD, 500, 50000", "USD, 1309.8, 130980"})
    void amountsAreInMajorUnits(String currency, String value, long booked) {
        ObjectNode captured = capture(0, "C1", value, "COMPLETED");
        captured.withObject("/resource/amount").put("currency_code", currency);

        assertThat(paypal.book(captured).sum(Movement.CAPTURE)).isEqualTo(booked);
    }

    @Test
    void theSourceSaysWhichFieldHoldsTheOrder() {
        ObjectNode captured = capture(0, "C1", "50", "COMPLETED");
        captured.withObject("/resource").put("invoice_id", "INV-1").put("custom_id", "A-17");

        assertThat(paypal.book(captured).orderId()).isEqualTo("INV-1");
        assertThat(Endpoint.of(Fixtures.settings("paypal", "id") + ", order-id-from: [custom_id]")
                        .book(captured)
                        .orderId())
                .isEqualTo("A-17");
    }

    @Nested
    class WithAnApiKey {
        @AutoClose
        private final StubProvider api = new StubProvider();

        private final AtomicInteger tokens = new AtomicInteger();
        private final ObjectNode real = capture(0, "C1", "50", "COMPLETED");
        private final Endpoint reading = source("secret");
        private volatile int oldestGoodToken = 1;

        WithAnApiKey() {
            api.will(exchange -> {
                String path = exchange.getRequestURI().getPath();
                String authorization = exchange.getRequestHeaders().getFirst("Authorization");
                boolean isEvent = path.equals(
                        "/v1/notifications/webhooks-events/" + real.get("id").asText());
                if (path.equals("/v1/oauth2/token") && authorization.equals("Basic YXBwOnNlY3JldA==")) {
                    StubProvider.answer(200, "{\"access_token\": \"%d\"}".formatted(tokens.incrementAndGet()))
                            .handle(exchange);
                } else if (authorization.equals("Bearer " + oldestGoodToken)) {
                    StubProvider.answer(isEvent ? 200 : 404, isEvent ? real.toString() : "{}")
                            .handle(exchange);
                } else {
                    StubProvider.answer(401, "{}").handle(exchange);
                }
            });
        }

        @Test
        void nothingIsBookedUntilItIsReadBackAndATokenIsRenewedOnlyWhenRefused() {
            assertThat(reading.read(real)).containsExactly(new Reading.Incomplete());
            assertThat(reading.book(real, real).summary()).isEqualTo("SUCCEEDED 5000 0 0");
            assertThat(tokens).hasValue(1);

            oldestGoodToken = 2;
            assertThat(reading.book(real).summary()).isEqualTo("SUCCEEDED 5000 0 0");
        }

        @Test
        void anAlteredEventBooksPayPalsCopyAndOpensACase() {
            List<Reading> readings = reading.readInFull(reading.identify(capture(0, "C1", "9000", "COMPLETED")));

            assertThat(readings).hasSize(2).first().isInstanceOf(Reading.Unreadable.class);
            assertThat(readings.get(1)).isEqualTo(paypal.read(real).get(0));
        }

        @Test
        void anEventThatPayPalDoesNotListIsAskedForAgainAndThenACase() {
            byte[] madeUp = Json.bytes(capture(1, "C2", "50", "COMPLETED"));
            EventApi events = reading.source().adapter().events().orElseThrow();

            assertThatThrownBy(() -> events.complete(madeUp, Instant.now())).isInstanceOf(OutageException.class);
            assertThatThrownBy(() -> events.complete(madeUp, NOW))
                    .isInstanceOf(UnreadableException.class)
                    .hasMessageContaining("forged");
        }

        @Test
        void aWrongKeyIsAnOutageThatDoesNotQuoteIt() {
            assertThatThrownBy(() -> source("mistyped").book(real))
                    .isInstanceOf(OutageException.class)
                    .hasMessageContaining("refuses")
                    .hasMessageNotContaining("mistyped");
        }

        private Endpoint source(String key) {
            return Endpoint.of(Fixtures.settings("paypal", "id")
                    + ", api: {client-id: app, key: %s, url: '%s'}".formatted(key, api.url()));
        }
    }

    private static JsonNode[] life(String steps) {
        List<JsonNode> events = new ArrayList<>(List.of(capture(0, "C1", "50", "COMPLETED")));
        Map<String, Integer> begun = new HashMap<>();
        for (String step : steps.split(", ", -1)) {
            String[] words = step.split(" ", -1);
            int day = events.size();
            int first = begun.computeIfAbsent(words[1], id -> day);
            events.add(
                    switch (words[0]) {
                        case "refund" -> back(day, "REFUNDED", words[1], words[2], "COMPLETED");
                        case "reversal" -> back(day, "REVERSED", words[1], words[2], "COMPLETED");
                        case "lost" -> dispute(day, first, words[1], words[2], "RESOLVED_BUYER_FAVOUR");
                        case "won" -> dispute(day, first, words[1], words[2], "RESOLVED_SELLER_FAVOUR");
                        case "none" -> dispute(day, first, words[1], words[2], "NONE");
                        default -> dispute(day, first, words[1], words[2], "");
                    });
        }
        return events.toArray(JsonNode[]::new);
    }

    private static ObjectNode capture(int day, String id, String amount, String status) {
        return event(
                day,
                "PAYMENT.CAPTURE." + status,
                "'id': '%s', 'status': '%s', 'amount': %s".formatted(id, status, usd(amount)));
    }

    private static ObjectNode held(ObjectNode capture) {
        capture.withArray("/resource/links")
                .addObject()
                .put("rel", "up")
                .put("href", "https://api.paypal.com/v2/payments/authorizations/A1");
        return capture;
    }

    private static ObjectNode back(int day, String type, String id, String amount, String status) {
        return event(
                day,
                "PAYMENT.CAPTURE." + type,
                "'id': '%s', 'status': '%s', 'amount': %s, 'links': [{'rel': 'up', 'href': 'https://api.paypal.com/v2/payments/captures/C1'}]"
                        .formatted(id, status, usd(amount)));
    }

    private static ObjectNode dispute(int day, int begun, String id, String amount, String outcome) {
        return event(day, "CUSTOMER.DISPUTE." + (outcome.isEmpty() ? "CREATED" : "RESOLVED"), """
                'dispute_id': '%s', 'create_time': '%s', 'status': '%s', 'dispute_amount': %s, 'dispute_outcome': {'outcome_code': '%s'},
                'disputed_transactions': [{'seller_transaction_id': 'C1'}]""".formatted(
                id, NOW.plus(Duration.ofDays(begun)), outcome.isEmpty() ? "OPEN" : "RESOLVED", usd(amount), outcome));
    }

    private static ObjectNode event(int day, String type, String resource) {
        return json(
                "{'id': 'WH-%d', 'event_type': '%s', 'resource': {'update_time': '%s', %s}}",
                day, type, NOW.plus(Duration.ofDays(day)), resource);
    }

    private static ObjectNode usd(String value) {
        return json("{'currency_code': 'USD', 'value': '%s'}", value);
    }

    /** From PayPal's page of event names: all that concern payments and disputes, and some of each other group. */
    @Nested
    class Types extends EventTypesContract {
        @Override
        Endpoint endpoint() {
            return paypal;
        }

        @Override
        String documentedTypes() {
            return """
                    BILLING.PLAN.CREATED BILLING.SUBSCRIPTION.ACTIVATED BILLING.SUBSCRIPTION.PAYMENT.FAILED CATALOG.PRODUCT.CREATED
                    CHECKOUT.CHECKOUT.BUYER-APPROVED CHECKOUT.ORDER.APPROVED CHECKOUT.ORDER.COMPLETED CHECKOUT.ORDER.DECLINED
                    CHECKOUT.ORDER.SAVED CHECKOUT.ORDER.VOIDED CHECKOUT.PAYMENT-APPROVAL.REVERSED
                    CUSTOMER-SUPPORT.CHARGEBACK.DECISION-RESPONDED CUSTOMER.DISPUTE.CREATED CUSTOMER.DISPUTE.RESOLVED
                    CUSTOMER.DISPUTE.UPDATED CUSTOMER.MANAGED-ACCOUNT.UPDATED CUSTOMER.MERCHANT-INTEGRATION.CAPABILITY-UPDATED
                    CUSTOMER.PAYOUT.COMPLETED IDENTITY.AUTHORIZATION-CONSENT.REVOKED INVOICING.INVOICE.CANCELLED
                    INVOICING.INVOICE.CREATED INVOICING.INVOICE.PAID INVOICING.INVOICE.REFUNDED MERCHANT.ONBOARDING.COMPLETED
                    PAYMENT.AUTHORIZATION.CREATED PAYMENT.AUTHORIZATION.VOIDED PAYMENT.CAPTURE.COMPLETED PAYMENT.CAPTURE.DECLINED
                    PAYMENT.CAPTURE.DENIED PAYMENT.CAPTURE.PENDING PAYMENT.CAPTURE.REFUNDED PAYMENT.CAPTURE.REVERSED
                    PAYMENT.ORDER.CANCELLED PAYMENT.ORDER.CREATED PAYMENT.PAYOUTS-ITEM.SUCCEEDED PAYMENT.PAYOUTSBATCH.SUCCESS
                    PAYMENT.REFERENCED-PAYOUT-ITEM.COMPLETED PAYMENT.REFUND.FAILED PAYMENT.REFUND.PENDING PAYMENT.SALE.COMPLETED
                    PAYMENT.SALE.DENIED PAYMENT.SALE.PENDING PAYMENT.SALE.REFUNDED PAYMENT.SALE.REVERSED PAYMENTS.PAYMENT.CREATED
                    RISK.DISPUTE.CREATED TAXES.REPORTS.DELIVERED VAULT.CREDIT-CARD.CREATED VAULT.PAYMENT-TOKEN.CREATED""";
        }

        @Override
        JsonNode event(String type) {
            ObjectNode event = type.contains("DISPUTE")
                    ? dispute(0, 0, "D1", "5", "RESOLVED_BUYER_FAVOUR")
                    : back(
                            0,
                            "",
                            "X1",
                            "5",
                            type.matches(".*(CREATED|VOIDED|DECLINED|DENIED|FAILED|PENDING)")
                                    ? type.replaceFirst(".*\\.", "")
                                    : "COMPLETED");
            return event.put("event_type", type);
        }
    }
}

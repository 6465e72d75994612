package dev.semel.providers;

import static dev.semel.providers.Endpoint.NOW;
import static dev.semel.providers.Endpoint.refusedAs;
import static dev.semel.providers.Fixtures.inAnyOrder;
import static dev.semel.providers.Fixtures.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.common.OutageException;
import dev.semel.config.Secret;
import dev.semel.core.Reading;
import dev.semel.providers.source.Signing;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MollieTest {
    private static final String WHOLE_PAYMENT = "/v2/payments/tr_1?embed=captures,refunds,chargebacks";
    private static final Request CLASSIC = form("id=tr_1");

    @AutoClose
    private final StubProvider api = new StubProvider();

    private final Map<String, JsonNode> held = new ConcurrentHashMap<>();
    private final List<String> asked = new CopyOnWriteArrayList<>();
    private final Endpoint mollie = source("test_key", ", secrets: key");

    MollieTest() {
        api.will(exchange -> {
            asked.add(exchange.getRequestURI().toString());
            JsonNode found = held.get(exchange.getRequestURI().toString());
            boolean allowed =
                    exchange.getRequestHeaders().getFirst("Authorization").matches("Bearer (test|access)_key");
            StubProvider.answer(!allowed ? 401 : found == null ? 404 : 200, found == null ? "{}" : found.toString())
                    .handle(exchange);
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"%s", "sha256=%s", "sha256=00ff,sha256=%s"})
    void acceptsEachFormOfASignatureThatOpenSslMade(String header) {
        Request request = new Request(
                Map.of(
                        "X-Mollie-Signature",
                        header.formatted("fa59fa2be64004f6df05724f39b0de20590ddb9538ac3d8fbef4398aebf5ba48")),
                "{\"id\":\"event_1\",\"type\":\"payout.completed\"}".getBytes(UTF_8));

        assertThat(mollie.events(request)).extracting(Event::id).containsExactly("event_1");
    }

    @Test
    void aPaymentsWholeLifeInSignedEvents() {
        ObjectNode paid = payment("paid").put("captureMode", "manual").put("paidAt", day(2));
        paid.set("amountCaptured", euros("40.00"));
        JsonNode[] life = {
            event(0, "payment.authorized", payment("authorized")),
            event(1, "capture.succeeded", part("cpt_1", "20.00", 1)),
            event(1, "capture.failed", part("cpt_x", "30.00", 1)),
            event(2, "capture.succeeded", part("cpt_2", "20.00", 2)),
            event(2, "payment.paid", paid),
            event(3, "refund.queued", part("re_1", "5.00", 3)),
            event(4, "refund.refunded", part("re_1", "5.00", 3)),
            event(5, "refund.refunded", part("re_2", "5.00", 5)),
            event(6, "refund.failed", part("re_2", "5.00", 5)),
            event(6, "refund.canceled", part("re_3", "9.00", 6)),
            event(7, "chargeback.received", part("chb_1", "35.00", 7)),
            event(9, "chargeback.reversed", part("chb_1", "35.00", 7).put("reversedAt", day(8)))
        };

        assertThat(inAnyOrder(mollie, life)).isEqualTo("PARTIALLY_REFUNDED 4000 500 0");
        assertThat(mollie.book(life).byDay())
                .isEqualTo(
                        "1: CAPTURE 2000, 2: CAPTURE 2000, 4: REFUND 500, 5: REFUND 500, 6: REFUND -500, 7: CHARGEBACK 3500, 8: CHARGEBACK -3500");
        assertThat(asked).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"failed, FAILED", "expired, CANCELED", "canceled, CANCELED"})
    void aHoldThatEndsBooksNothing(String status, String state) {
        assertThat(inAnyOrder(
                        mollie,
                        event(0, "payment.authorized", payment("authorized")),
                        event(1, "payment." + status, payment(status))))
                .isEqualTo(state + " 0 0 0");
    }

    @Test
    void aBareEntityIsANewEventWithEachChange() {
        ObjectNode pending = part("re_1", "5.00", 0).put("resource", "refund").put("status", "pending");

        assertThat(inAnyOrder(
                        mollie, payment("paid"), pending, pending.deepCopy().put("status", "refunded")))
                .isEqualTo("PARTIALLY_REFUNDED 5000 500 0");
        assertThat(mollie.identify(pending).id())
                .isEqualTo(mollie.identify(pending).id());
    }

    @Test
    void anEventWithoutItsEntityIsLookedUpAndKeepsItsOwnMeaning() {
        held.put("/v2/payments/tr_1", payment("paid"));
        held.put(
                "/v2/refunds?limit=1&from=re_1",
                json("{'_embedded': {'refunds': [%s]}}", part("re_1", "5.00", 1).put("status", "failed")));
        held.put(
                "/v2/chargebacks?limit=1&from=chb_1",
                json("{'_embedded': {'chargebacks': [%s]}}", part("chb_1", "9.00", 3)));

        Books books = mollie.book(
                simple(0, "payment.paid", "tr_1"),
                simple(1, "refund.refunded", "re_1"),
                simple(2, "refund.failed", "re_1"),
                simple(3, "chargeback.received", "chb_1"));

        assertThat(books.byDay()).isEqualTo("0: CAPTURE 5000, 1: REFUND 500, 2: REFUND -500, 3: CHARGEBACK 900");
    }

    @Test
    void aCaptureWithoutItsEntityNeedsAnAccessToken() {
        ObjectNode thin = simple(1, "capture.succeeded", "cpt_1");
        held.put(
                "/v2/events/" + thin.get("id").asText() + "?testmode=true",
                event(1, "capture.succeeded", part("cpt_1", "20.00", 1)));

        assertThat(source("access_key", ", secrets: key").book(thin).byDay()).isEqualTo("1: CAPTURE 2000");
        assertThatThrownBy(() -> mollie.book(thin))
                .isInstanceOf(UnreadableException.class)
                .hasMessageContaining("full payloads");
        assertThat(Fixtures.of("mollie").read(thin)).singleElement().isInstanceOf(Reading.Unreadable.class);
    }

    @Test
    void theSameClassicWebhookBooksEachChangeOnce() {
        Endpoint classicOnly = source("test_key", "");
        Books books = new Books(classicOnly);
        ObjectNode payment = payment("paid");
        ObjectNode refund = part("re_1", "5.00", 1).put("status", "processing");
        ObjectNode chargeback = part("chb_1", "30.00", 2);
        held.put(WHOLE_PAYMENT, payment);
        List<String> seen = new ArrayList<>();

        for (Runnable change : List.<Runnable>of(
                () -> {},
                () -> payment.withArray("/_embedded/refunds").add(refund),
                () -> refund.put("status", "refunded"),
                () -> payment.withArray("/_embedded/chargebacks").add(chargeback),
                () -> refund.put("status", "failed"),
                () -> chargeback.put("reversedAt", day(3)))) {
            change.run();
            books.deliver(CLASSIC);
            books.deliver(CLASSIC);
            seen.add(books.summary());
        }

        assertThat(seen)
                .containsExactly(
                        "SUCCEEDED 5000 0 0",
                        "SUCCEEDED 5000 0 0",
                        "PARTIALLY_REFUNDED 5000 500 0",
                        "PARTIALLY_REFUNDED 5000 500 3000",
                        "SUCCEEDED 5000 0 3000",
                        "SUCCEEDED 5000 0 0");
        assertThat(books.orderId()).isEqualTo("A-17");
        assertThat(asked).hasSize(12);
        assertThat(classicOnly.events(CLASSIC).get(0).id())
                .isNotEqualTo(classicOnly.events(CLASSIC).get(0).id());
    }

    @Test
    void classicAndSignedWebhooksOfOnePaymentCountOnce() {
        ObjectNode payment = payment("paid");
        payment.withArray("/_embedded/refunds").add(part("re_1", "5.00", 1).put("status", "refunded"));
        held.put(WHOLE_PAYMENT, payment);

        Books books = mollie.book(
                event(0, "payment.paid", payment("paid")), event(1, "refund.refunded", part("re_1", "5.00", 1)));
        books.deliver(CLASSIC);

        assertThat(books.byDay()).isEqualTo("0: CAPTURE 5000, 1: REFUND 500");
    }

    @Test
    void aTotalThatTheListedRefundsDoNotReachIsACase() {
        held.put(WHOLE_PAYMENT, payment("paid").set("amountRefunded", euros("5.00")));

        assertThat(lookUp(mollie, CLASSIC))
                .hasExactlyElementsOfTypes(Reading.Unreadable.class, Reading.AboutPayment.class);
    }

    @Test
    void aLivePaymentIsNotBookedAtATestSource() {
        held.put(WHOLE_PAYMENT, payment("paid").put("mode", "live"));

        assertThat(lookUp(mollie, CLASSIC)).singleElement().isInstanceOf(Reading.Ignored.class);
        assertThat(mollie.read(event(0, "payment.paid", payment("paid").put("mode", "live"))))
                .singleElement()
                .isInstanceOf(Reading.Ignored.class);
    }

    @Test
    void aStrangerGetsOnlyTheAllowanceStoredAndOpensOneCaseAtMost() {
        Endpoint limited = source("test_key", ", secrets: key, classic-per-minute: 30");
        List<Reading> readings = new ArrayList<>();
        IntStream.range(0, 30).forEach(i -> readings.addAll(lookUp(limited, form("id=tr_guess" + i))));

        assertThat(limited.admit(CLASSIC)).satisfies(refusedAs(Refusal.TOO_MANY_UNSIGNED));
        assertThat(limited.source().admit(CLASSIC, NOW.plusSeconds(2))).isInstanceOf(Admission.Unsigned.class);
        assertThat(limited.admit(limited.sign(payment("paid")))).isInstanceOf(Admission.Authentic.class);
        assertThat(asked).hasSize(30);
        assertThat(readings)
                .hasSize(30)
                .filteredOn(reading -> !(reading instanceof Reading.Ignored))
                .singleElement()
                .asString()
                .contains("another profile's");
    }

    @Test
    void aLaterWebhookAddsFactsOnlyIfThePaymentHasChanged() {
        held.put(WHOLE_PAYMENT, payment("authorized"));
        byte[] stored = mollie.events(CLASSIC).get(0).payload();
        IntFunction<Reading> receivedAt = second -> mollie.source()
                .adapter()
                .events()
                .orElseThrow()
                .complete(stored, NOW.plusSeconds(second))
                .get(0);

        assertThat(receivedAt.apply(1)).isInstanceOf(Reading.AboutPayment.class);
        assertThat(receivedAt.apply(2)).isInstanceOf(Reading.Ignored.class);
        assertThat(receivedAt.apply(1)).as("tried again").isInstanceOf(Reading.AboutPayment.class);
        held.put(WHOLE_PAYMENT, payment("paid"));
        assertThat(receivedAt.apply(3)).isInstanceOf(Reading.AboutPayment.class);
    }

    @Test
    void nothingButAnIdIsTakenUnsigned() {
        for (String body : List.of(
                "id=",
                "id=tr_1&amount=9",
                "id=tr_../refunds",
                "id=tr_" + "a".repeat(65),
                "{\"id\":\"tr_1\"}",
                payment("paid").toString())) {
            assertThat(mollie.admit(form(body))).as(body).satisfies(refusedAs(Refusal.MISSING_SIGNATURE));
        }
        assertThat(lookUp(mollie, form("id=ord_1"))).singleElement().isInstanceOf(Reading.Ignored.class);
        assertThat(asked).isEmpty();
    }

    @Test
    void aSourceThatTakesNoClassicWebhookSaysWhy() {
        assertThat(Fixtures.of("mollie").admit(CLASSIC)).asString().contains("has no api");
        assertThat(source("test_key", ", secrets: key, classic-per-minute: 0").admit(CLASSIC))
                .asString()
                .contains("classic-per-minute is 0");
        assertThat(source("test_key", ", basic-auth: {user: me, password: word}")
                        .admit(CLASSIC))
                .satisfies(refusedAs(Refusal.BAD_CREDENTIALS));
    }

    @Test
    void aHandlerGetsAClassicWebhookAsMollieSentIt() {
        Event stored = mollie.events(CLASSIC).get(0);

        Request forwarded = Signing.of("mollie", new Secret("its own"), URI.create(Fixtures.URL))
                .sign(stored.id(), stored.payload(), NOW);

        assertThat(stored.payload()).asString(UTF_8).isEqualTo("{\"id\":\"tr_1\"}");
        assertThat(forwarded.body()).isEqualTo(CLASSIC.body());
        assertThat(forwarded.headers()).isEqualTo(Map.of("Content-Type", "application/x-www-form-urlencoded"));
    }

    @Test
    void aRefusedKeyIsAnOutageAndAKeyOfTheOtherModeAnError() {
        assertThatThrownBy(() -> lookUp(source("test_wrong", ""), CLASSIC))
                .isInstanceOf(OutageException.class)
                .hasMessageNotContaining("test_wrong");
        assertThatThrownBy(() -> source("live_key", "")).hasMessageContaining("api.key is not a key for test mode");
    }

    private Endpoint source(String key, String settings) {
        return Endpoint.of("provider: mollie, mode: test, api: {key: %s, url: '%s', look-ups-per-second: 10000}%s"
                .formatted(key, api.url(), settings));
    }

    private static List<Reading> lookUp(Endpoint endpoint, Request request) {
        return endpoint.readInFull(endpoint.events(request).get(0));
    }

    private static Request form(String body) {
        return new Request(Map.of(), body.getBytes(UTF_8));
    }

    private static ObjectNode simple(int day, String type, String entity) {
        return json(
                "{'resource': 'event', 'id': 'event_%d%s', 'type': '%2$s', 'entityId': '%s', 'createdAt': '%s'}",
                day, type, entity, day(day));
    }

    private static ObjectNode event(int day, String type, ObjectNode entity) {
        ObjectNode event = simple(day, type, entity.get("id").asText());
        event.withObject("/_embedded").set("entity", entity);
        return event;
    }

    private static ObjectNode payment(String status) {
        return json(
                "{'resource': 'payment', 'id': 'tr_1', 'mode': 'test', 'status': '%s', 'amount': %s, 'paidAt': '%s', 'metadata': {'order_id': 'A-17'}}",
                status, euros("50.00"), day(0));
    }

    private static ObjectNode part(String id, String amount, int day) {
        return json("{'id': '%s', 'paymentId': 'tr_1', 'amount': %s, 'createdAt': '%s'}", id, euros(amount), day(day));
    }

    private static ObjectNode euros(String value) {
        return json("{'currency': 'EUR', 'value': '%s'}", value);
    }

    private static String day(int day) {
        return NOW.plus(Duration.ofDays(day)).toString();
    }

    /** From Mollie's OpenAPI description and the lists of its SDKs. */
    @Nested
    class Types extends EventTypesContract {
        @Override
        Endpoint endpoint() {
            return mollie;
        }

        @Override
        String documentedTypes() {
            return """
                    classic balance-transaction.created business-account-transfer.blocked business-account-transfer.failed
                    business-account-transfer.initiated business-account-transfer.pending-review
                    business-account-transfer.processed business-account-transfer.requested
                    business-account-transfer.returned capture.failed capture.succeeded chargeback.received
                    chargeback.reversed payment-link.paid payment.authorized payment.canceled payment.expired payment.failed
                    payment.paid payment.pending payout.canceled payout.completed payout.failed payout.initiated
                    payout.processing-at-bank refund.canceled refund.failed refund.pending refund.processing refund.queued
                    refund.refunded sales-invoice.canceled sales-invoice.created sales-invoice.e-invoice-failed
                    sales-invoice.e-invoice-issued sales-invoice.issued sales-invoice.paid""";
        }

        @Override
        JsonNode event(String type) {
            held.put(WHOLE_PAYMENT, payment("paid"));
            return type.equals("classic")
                    ? json("{'id': 'tr_1'}")
                    : MollieTest.event(
                            0,
                            type,
                            type.startsWith("payment.")
                                    ? payment(type.substring("payment.".length()))
                                    : part("x_1", "5.00", 0));
        }
    }
}

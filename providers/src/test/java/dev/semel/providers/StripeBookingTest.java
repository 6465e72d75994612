package dev.semel.providers;

import static dev.semel.providers.StripeBodies.OLD_VERSION;
import static dev.semel.providers.StripeBodies.charge;
import static dev.semel.providers.StripeBodies.checkout;
import static dev.semel.providers.StripeBodies.dispute;
import static dev.semel.providers.StripeBodies.event;
import static dev.semel.providers.StripeBodies.intent;
import static dev.semel.providers.StripeBodies.object;
import static dev.semel.providers.StripeBodies.refund;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.common.Json;
import dev.semel.core.Fact;
import dev.semel.core.Fact.ReferenceKind;
import dev.semel.core.Money;
import dev.semel.core.Movement;
import dev.semel.core.Reading;
import dev.semel.core.Totals;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StripeBookingTest {
    private final Endpoint stripe = Endpoint.stripe();
    private final ObjectNode paid = event("payment_intent.succeeded", 0, intent("succeeded", 5000));

    @Test
    void severalEventsAboutTheSameMoneyCountOnce() {
        Books books = stripe.book(
                paid,
                event("charge.succeeded", 0, charge(5000, 0)),
                event("checkout.session.completed", 1, checkout("paid")),
                event("charge.refunded", 60, charge(5000, 1500)),
                event("refund.created", 60, refund("re_1", "succeeded", 1500, 60)));

        assertThat(books.summary()).isEqualTo("PARTIALLY_REFUNDED 5000 1500 0");
    }

    @Test
    void uncapturedChargeAndUnpaidCheckoutBookNothing() {
        assertThat(stripe.book(event("charge.succeeded", 0, charge(0, 0))).summary())
                .isEqualTo("AUTHORIZED 0 0 0");
        assertThat(stripe.book(event("checkout.session.completed", 0, checkout("unpaid")))
                        .summary())
                .isEqualTo("PROCESSING 0 0 0");
        assertThat(stripe.book(event("charge.pending", 0, charge(5000, 0).put("status", "pending")))
                        .summary())
                .isEqualTo("PROCESSING 0 0 0");
    }

    @Test
    void moneyNeverCapturedIsNoRefundInOlderVersions() {
        ObjectNode total = event("charge.refunded", 0, charge(3000, 2000));
        ObjectNode named = event("refund.created", 0, refund("re_1", "succeeded", 2000, 0));
        assertThat(stripe.book(total, named).summary()).isEqualTo("PARTIALLY_REFUNDED 3000 2000 0");

        assertThat(stripe.book(total.put("api_version", OLD_VERSION), named.put("api_version", OLD_VERSION))
                        .summary())
                .isEqualTo("SUCCEEDED 3000 0 0");
        assertThat(stripe.book(event("charge.refunded", 0, charge(0, 5000)).put("api_version", OLD_VERSION))
                        .summary())
                .isEqualTo("CANCELED 0 0 0");
    }

    @ParameterizedTest
    @CsvSource({
        "warning_needs_response, 0",
        "warning_closed, 0",
        "prevented, 0",
        "won, 0",
        "needs_response, 3500",
        "lost, 3500",
        "some_new_status, 3500"
    })
    void disputeCountsByItsStatus(String status, long chargedBack) {
        assertThat(stripe.book(paid, event("charge.dispute.updated", 9, dispute("du_1", status, 3500)))
                        .summary())
                .isEqualTo("SUCCEEDED 5000 0 " + chargedBack);
    }

    @Test
    void reinstatedFundsEndAChargeback() {
        ObjectNode open = dispute("du_1", "under_review", 3500);

        assertThat(stripe.book(
                                paid,
                                event("charge.dispute.funds_reinstated", 20, open),
                                event("charge.dispute.funds_withdrawn", 10, open))
                        .summary())
                .isEqualTo("SUCCEEDED 5000 0 0");
    }

    @ParameterizedTest
    @CsvSource({
        "eur, 5000,",
        "jpy, 5000,",
        "kwd, 5000,",
        "clp, 5000,",
        "huf, 5000,",
        "isk, 50, 5000",
        "ugx, 50, 5000",
        "mga, 500000, 5000"
    })
    void amountsBecomeIsoMinorUnits(String currency, long iso, Long kept) {
        ObjectNode event =
                event("payment_intent.succeeded", 0, intent("succeeded", 5000).put("currency", currency));

        assertThat(stripe.book(event).payment().totals())
                .isEqualTo(new Totals(null, Money.currency(currency), iso, 0, 0));
        assertThat(((Reading.AboutPayment) stripe.read(event).get(0)).providerAmount())
                .isEqualTo(kept);
    }

    @Test
    void clientReferenceOutranksIntentMetadataWhichOutranksTheCharges() {
        ObjectNode ofCheckout =
                event("checkout.session.completed", 0, checkout("paid").put("client_reference_id", "checkout"));
        ObjectNode ofIntent =
                event("payment_intent.succeeded", 1, with(intent("succeeded", 5000), "order_id", "intent"));
        ObjectNode ofCharge = event("charge.succeeded", 2, with(charge(5000, 0), "order_id", "charge"));
        ObjectNode ofRefund = event("refund.created", 3, with(refund("re_1", "succeeded", 1, 3), "order_id", "refund"));

        assertThat(stripe.book(ofCheckout, ofIntent, ofCharge, ofRefund).orderId())
                .isEqualTo("checkout");
        assertThat(stripe.book(ofIntent, ofCharge, ofRefund).orderId()).isEqualTo("intent");
        assertThat(stripe.book(ofCharge, ofRefund).orderId()).isEqualTo("charge");
        assertThat(stripe.book(ofRefund).orderId()).isEmpty();
    }

    @Test
    void metadataKeyIsASetting() {
        Endpoint custom = Endpoint.of("provider: stripe, mode: test, secrets: whsec_x, order-metadata-key: cart");
        ObjectNode object = with(with(intent("succeeded", 5000), "order_id", "A-17"), "cart", "C-4");

        assertThat(custom.book(event("payment_intent.succeeded", 0, object)).orderId())
                .isEqualTo("C-4");
    }

    @Test
    void connectAccountIsTheSubAccount() {
        assertThat(stripe.book(paid.put("account", "acct_1")).payment().totals().subAccount())
                .isEqualTo("acct_1");
    }

    @Test
    void invoiceLinksItsSubscriptionAndMovesNoMoney() {
        ObjectNode invoice = object("invoice", "in_1")
                .put("subscription", "sub_1")
                .put("payment_intent", "pi_1")
                .put("amount_paid", 5000);
        ObjectNode event = event("invoice.paid", 0, invoice);

        assertThat(stripe.read(event)).contains(new Reading.AboutInvoice("in_1", "sub_1"));
        assertThat(stripe.book(event).sum(Movement.CAPTURE)).isZero();
        assertThat(stripe.book(event, paid).payment().references()).containsEntry(ReferenceKind.INVOICE, "in_1");
    }

    @Test
    void otherModesAndUnrelatedTypesAreIgnored() {
        assertThat(stripe.read(paid.put("livemode", true)))
                .containsExactly(new Reading.Ignored("a live event at a test source"));
        assertThat(stripe.read(event("customer.created", 0, object("customer", "cus_1"))))
                .singleElement()
                .isInstanceOf(Reading.Ignored.class);
    }

    @Test
    void thinPaymentEventIsUnreadable() {
        ObjectNode thin = Json.object().put("id", "evt_1").put("type", "v1.payment_intent.succeeded");
        thin.putObject("related_object").put("id", "pi_1").put("type", "payment_intent");

        assertThat(stripe.identify(thin).subject()).isEqualTo("pi_1");
        assertThat(stripe.read(thin))
                .singleElement()
                .isInstanceOfSatisfying(
                        Reading.Unreadable.class,
                        reading -> assertThat(reading.cause()).contains("snapshot events"));
    }

    @ParameterizedTest
    @CsvSource({
        "amount, \"4242\"",
        "amount, 4242.5",
        "amount, -4242",
        "amount, 4242000000000000000",
        "amount_received, null",
        "currency, \"4242\"",
        "status, \"4242\"",
        "id, 4242",
        "id, \"4242\\n\""
    })
    void causeNamesTheFieldAndNeverItsValue(String field, String json) {
        ObjectNode flawed = intent("succeeded", 5000).set(field, Json.read(json, JsonNode.class));

        assertThat(stripe.read(event("payment_intent.succeeded", 0, flawed)))
                .singleElement()
                .isInstanceOfSatisfying(
                        Reading.Unreadable.class,
                        reading -> assertThat(reading.cause())
                                .startsWith("data.object." + field + " ")
                                .doesNotContain("4242"));
    }

    private static ObjectNode with(ObjectNode object, String metadataKey, String value) {
        object.withObjectProperty("metadata").put(metadataKey, value);
        return object;
    }

    @Test
    void failedRefundStaysUndoneWhenALaterSnapshotRepeatsTheTotal() {
        Books books = Endpoint.stripe()
                .book(
                        event("charge.refunded", 10, charge(5000, 500)),
                        event("charge.refunded", 100, charge(5000, 1500)),
                        event("charge.refund.updated", 200, refund("re_2", "failed", 1000, 100)),
                        event("charge.updated", 300, charge(5000, 1500)));

        assertThat(books.summary()).isEqualTo("PARTIALLY_REFUNDED 5000 500 0");
    }

    @Test
    void laterEventOnAnOldChargeDoesNotDateItsCaptureAnew() {
        ObjectNode old = charge(5000, 0).put("created", Endpoint.NOW.getEpochSecond() - 86_400);

        assertThat(((Reading.AboutPayment) Endpoint.stripe()
                                .read(event("charge.updated", 0, old))
                                .get(0))
                        .facts())
                .filteredOn(Fact.CapturedTotal.class::isInstance)
                .extracting(Fact::at)
                .containsExactly(Endpoint.NOW.minusSeconds(86_400));
    }
}

package dev.semel.sandbox;

import static dev.semel.sandbox.Shop.order;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.stripe.exception.AuthenticationException;
import com.stripe.exception.CardException;
import com.stripe.exception.InvalidRequestException;
import com.stripe.exception.StripeException;
import com.stripe.model.Dispute;
import com.stripe.model.Event;
import com.stripe.model.PaymentIntent;
import com.stripe.model.Refund;
import com.stripe.net.RequestOptions;
import com.stripe.param.DisputeListParams;
import com.stripe.param.PaymentIntentCaptureParams;
import com.stripe.param.PaymentIntentConfirmParams;
import com.stripe.param.PaymentIntentCreateParams.CaptureMethod;
import com.stripe.param.PaymentIntentRetrieveParams;
import com.stripe.param.RefundCreateParams;
import com.stripe.param.RefundListParams;
import com.stripe.service.PaymentIntentService;
import java.net.URI;
import java.net.http.HttpRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Stripe's official client against the sandbox. */
class StripePaymentsTest extends ShopTestBase {
    @Test
    void aPaymentIsBookedAndAnnouncedInSignedWebhooks() throws Exception {
        PaymentIntent intent = intents()
                .create(
                        order("A-17", "pm_card_visa").build(),
                        RequestOptions.builder().setIdempotencyKey("key-1").build());

        assertThat(intent.getStatus()).isEqualTo("succeeded");
        assertThat(shop.onlyPayment()).isEqualTo(new Paid(intent.getId(), "A-17", "SUCCEEDED", "EUR", 5000, 0, 0));
        assertThat(sandbox.books().debits())
                .containsExactly(new BalanceMovement(
                        Gateway.STRIPE,
                        "",
                        intent.getId(),
                        intent.getLatestCharge(),
                        "",
                        Map.of("order_id", "A-17"),
                        "key-1",
                        "EUR",
                        5000,
                        BalanceMovement.Status.SUCCEEDED));
        List<Event> events = verifiedEvents();
        assertThat(events)
                .extracting(Event::getType)
                .containsExactly("payment_intent.created", "charge.succeeded", "payment_intent.succeeded");
        assertThat(events)
                .extracting(event -> event.getRequest().getIdempotencyKey())
                .containsOnly("key-1");
        assertThat(((PaymentIntent) events.get(2).getDataObjectDeserializer().deserializeUnsafe()).getMetadata())
                .containsEntry("order_id", "A-17");
        assertThat(sandbox.calls()).isEqualTo(Map.of("POST /v1/payment_intents", 1L));
    }

    @Test
    void aDeclinedIntentCanBePaidWithAnotherCard() throws Exception {
        String id = intents()
                .create(order("A", "pm_card_chargeDeclined").setConfirm(false).build())
                .getId();
        assertThat(shop.onlyPayment().state()).isEqualTo("CREATED");

        CardException decline =
                catchThrowableOfType(CardException.class, () -> intents().confirm(id));
        assertThat(decline.getDeclineCode()).isEqualTo("generic_decline");
        assertThat(decline.getStripeError().getPaymentIntent().getStatus()).isEqualTo("requires_payment_method");
        assertThat(shop.onlyPayment().state()).isEqualTo("FAILED");

        intents()
                .confirm(
                        id,
                        PaymentIntentConfirmParams.builder()
                                .setPaymentMethod("pm_card_visa")
                                .build());
        assertThat(shop.onlyPayment().captured()).isEqualTo(5000);
        assertThat(shop.stripe.v1().charges().retrieve(decline.getCharge()).getStatus())
                .isEqualTo("failed");
        assertThat(codeOf(() -> intents().confirm(id))).isEqualTo("payment_intent_unexpected_state");
    }

    @Test
    void aPartialCaptureReleasesTheRest() throws Exception {
        String id = intents()
                .create(order("A", "pm_card_visa")
                        .setCaptureMethod(CaptureMethod.MANUAL)
                        .build())
                .getId();
        assertThat(shop.onlyPayment().state()).isEqualTo("AUTHORIZED");
        assertThat(codeOf(() -> capture(id, 5001, true))).isEqualTo("amount_too_large");

        assertThat(capture(id, 1000, false).getAmountCapturable()).isEqualTo(4000);
        capture(id, 2000, true);

        PaymentIntent intent = intents()
                .retrieve(
                        id,
                        PaymentIntentRetrieveParams.builder()
                                .addExpand("latest_charge")
                                .build());
        assertThat(intent.getAmountCapturable()).isZero();
        assertThat(intent.getLatestChargeObject().getAmountCaptured()).isEqualTo(3000);
        assertThat(codeOf(() -> intents().cancel(id))).isEqualTo("payment_intent_unexpected_state");
    }

    @Test
    void aCancelStopsALateConfirm() throws Exception {
        String id = intents()
                .create(order("A", "pm_card_visa").setConfirm(false).build())
                .getId();

        intents().cancel(id);

        assertThat(codeOf(() -> intents().confirm(id))).isEqualTo("payment_intent_unexpected_state");
        assertThat(shop.onlyPayment().state()).isEqualTo("CANCELED");
    }

    @Test
    void theShopperPassesOrFailsAuthentication() throws Exception {
        PaymentIntent passing =
                intents().create(order("A", "pm_card_authenticationRequired").build());
        PaymentIntent failing =
                intents().create(order("B", "pm_card_authenticationRequired").build());
        assertThat(passing.getStatus()).isEqualTo("requires_action");

        shop.send(HttpRequest.newBuilder(
                URI.create(passing.getNextAction().getRedirectToUrl().getUrl())));
        sandbox.completeShopperStep(failing.getId(), false);

        assertThat(sandbox.books().payments()).extracting(Paid::state).containsExactly("SUCCEEDED", "FAILED");
        assertThatThrownBy(() -> sandbox.completeShopperStep(passing.getId(), true))
                .isInstanceOf(IllegalArgumentException.class);
        assertThat(codeOf(() -> intents()
                        .create(order("C", "pm_card_authenticationRequired")
                                .setOffSession(true)
                                .build())))
                .isEqualTo("authentication_required");
    }

    @Test
    void refundsNeverExceedTheCapture() throws Exception {
        String id = intents().create(order("A", "pm_card_visa").build()).getId();
        refund(intents().create(order("B", "pm_card_visa").build()).getId(), 700L);

        refund(id, 1500L);
        assertThat(codeOf(() -> refund(id, 3501L))).isEqualTo("amount_too_large");
        refund(id, null);
        assertThat(codeOf(() -> refund(id, 1L))).isEqualTo("charge_already_refunded");

        assertThat(shop.stripe
                        .v1()
                        .refunds()
                        .list(RefundListParams.builder().setPaymentIntent(id).build())
                        .getData())
                .extracting(Refund::getAmount)
                .containsExactly(3500L, 1500L);
        assertThat(sandbox.books().payment(id)).contains(new Paid(id, "A", "REFUNDED", "EUR", 5000, 5000, 0));
        assertThat(sandbox.books().refunds())
                .extracting(BalanceMovement::metadata)
                .containsOnly(Map.of("refund_id", "R"));
    }

    @ParameterizedTest
    @CsvSource({
        "pm_sandbox_refund_pending, pending, succeeded, 1500",
        "pm_sandbox_refund_fails_later, succeeded, failed, 0"
    })
    void aRefundCanChangeAfterItsReply(String card, String first, String last, long refunded) throws Exception {
        Refund refund = refund(intents().create(order("A", card).build()).getId(), 1500L);

        assertThat(refund.getStatus()).isEqualTo(first);
        assertThat(shop.takeStripeTypes()).contains("refund.created", "refund.updated");
        assertThat(shop.stripe.v1().refunds().retrieve(refund.getId()).getStatus())
                .isEqualTo(last);
        assertThat(shop.onlyPayment().refunded()).isEqualTo(refunded);
    }

    @Test
    void aDisputedPaymentIsChargedBackAndCannotBeRefunded() throws Exception {
        String id =
                intents().create(order("A", "pm_card_createDispute").build()).getId();

        assertThat(shop.takeStripeTypes()).contains("charge.dispute.funds_withdrawn");
        assertThat(shop.stripe
                        .v1()
                        .disputes()
                        .list(DisputeListParams.builder().setPaymentIntent(id).build())
                        .getData())
                .extracting(Dispute::getAmount)
                .containsExactly(5000L);
        assertThat(shop.onlyPayment().chargedBack()).isEqualTo(5000);
        assertThat(codeOf(() -> refund(id, null))).isEqualTo("charge_disputed");
    }

    @Test
    void connectedAccountsShareNeitherObjectsNorKeys() throws Exception {
        RequestOptions connected = RequestOptions.builder()
                .setStripeAccount("acct_1")
                .setIdempotencyKey("same")
                .build();
        String id =
                intents().create(order("A", "pm_card_visa").build(), connected).getId();

        assertThat(verifiedEvents()).extracting(Event::getAccount).containsOnly("acct_1");
        assertThat(codeOf(() -> intents().retrieve(id))).isEqualTo("resource_missing");
        assertThat(shop.stripe.v1().events().list().getData()).isEmpty();

        intents()
                .create(
                        order("A", "pm_card_visa").build(),
                        RequestOptions.builder().setIdempotencyKey("same").build());
        assertThat(sandbox.books().debits())
                .extracting(BalanceMovement::account)
                .containsExactly("acct_1", "");
    }

    @Test
    void badKeysAndParametersChangeNothing() {
        assertThatThrownBy(() -> shop.client("sk_test_wrong")
                        .v1()
                        .paymentIntents()
                        .create(order("A", "pm_card_visa").build()))
                .isInstanceOf(AuthenticationException.class);
        assertThat(Stream.of(
                        order("A", "pm_unknown"),
                        order("A", "pm_card_visa").setAmount(0L),
                        order("A", "pm_card_visa").setCurrency("xyz"),
                        order("A", "pm_card_visa").setCurrency("isk").setAmount(150L),
                        order("A", "pm_card_visa").putExtraParam("colour", "red")))
                .map(bad -> catchThrowableOfType(
                                InvalidRequestException.class, () -> intents().create(bad.build()))
                        .getParam())
                .containsExactly("payment_method", "amount", "currency", "amount", "colour");
        assertThat(sandbox.books().payments()).isEmpty();
    }

    private PaymentIntentService intents() {
        return shop.stripe.v1().paymentIntents();
    }

    private PaymentIntent capture(String id, long amount, boolean last) throws StripeException {
        return intents()
                .capture(
                        id,
                        PaymentIntentCaptureParams.builder()
                                .setAmountToCapture(amount)
                                .setFinalCapture(last)
                                .build());
    }

    private Refund refund(String id, Long amount) throws StripeException {
        return shop.stripe
                .v1()
                .refunds()
                .create(RefundCreateParams.builder()
                        .setPaymentIntent(id)
                        .setAmount(amount)
                        .putMetadata("refund_id", "R")
                        .build());
    }

    private List<Event> verifiedEvents() throws Exception {
        List<Event> events = new ArrayList<>();
        for (SignedRequest request : shop.takeWebhooks()) {
            events.add(com.stripe.net.Webhook.constructEvent(
                    request.body(), request.headers().get("Stripe-Signature"), Shop.SECRET));
        }
        return events;
    }

    private static String codeOf(Callable<?> call) {
        return catchThrowableOfType(StripeException.class, call::call).getCode();
    }
}

package dev.semel.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.stripe.exception.InvalidRequestException;
import com.stripe.exception.StripeException;
import com.stripe.model.Event;
import com.stripe.model.PaymentIntent;
import com.stripe.param.EventListParams;
import com.stripe.param.PaymentIntentListParams;
import com.stripe.param.PaymentIntentSearchParams;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class StripeListsTest extends ShopTestBase {
    @Test
    void listsPageBothWaysWithinTheirWindow() throws Exception {
        long start = shop.clock.instant().getEpochSecond();
        List<String> ids = new ArrayList<>();
        for (int i = 0; i < 7; i++) {
            ids.add(pay("order-" + i));
            shop.clock.advance(Duration.ofSeconds(1));
        }

        PaymentIntentListParams window = PaymentIntentListParams.builder()
                .setLimit(2L)
                .setCreated(PaymentIntentListParams.Created.builder()
                        .setGte(start + 1)
                        .setLt(start + 6)
                        .build())
                .build();
        assertThat(orders(shop.stripe.v1().paymentIntents().list(window).autoPagingIterable()))
                .containsExactly("order-5", "order-4", "order-3", "order-2", "order-1");
        PaymentIntentListParams newer = PaymentIntentListParams.builder()
                .setLimit(2L)
                .setEndingBefore(ids.get(1))
                .build();
        assertThat(orders(shop.stripe.v1().paymentIntents().list(newer).getData()))
                .containsExactly("order-3", "order-2");
    }

    @Test
    void searchLagsBehindPayments() throws Exception {
        String first = pay("it's");
        String second = pay("it's");
        pay("another");
        sandbox.faults().forceNext(Fault.SEARCH_LAG);
        String lagging = pay("it's");
        assertThat(search("metadata['order_id']:'it\\'s'")).isEmpty();

        shop.clock.advance(Duration.ofMinutes(1));
        assertThat(search("metadata['order_id']:'it\\'s'")).containsExactly(second, first);

        shop.clock.advance(Duration.ofHours(1));
        assertThat(search("status:'succeeded' AND metadata[\"order_id\"]:\"it's\""))
                .containsExactly(lagging, second, first);
        assertThatThrownBy(() -> search("amount>5")).isInstanceOf(InvalidRequestException.class);
    }

    @Test
    void eventsThatWereNeverSentAreListedForThirtyDays() throws Exception {
        sandbox.webhooks().setEnabled(false);
        pay("missed");
        sandbox.webhooks().setEnabled(true);
        shop.clock.advance(Duration.ofDays(1));
        pay("delivered");
        assertThat(shop.takeWebhooks())
                .hasSize(3)
                .allMatch(request -> request.body().contains("delivered"));

        List<Event> missed = events(EventListParams.builder().setDeliverySuccess(false));
        assertThat(missed)
                .extracting(Event::getType)
                .containsExactly("payment_intent.succeeded", "charge.succeeded", "payment_intent.created");
        assertThat(events(EventListParams.builder().setType("payment_intent.*")))
                .hasSize(4);
        assertThat(events(EventListParams.builder().addType("charge.succeeded")))
                .hasSize(2);
        assertThat(shop.stripe.v1().events().retrieve(missed.get(1).getId()).getType())
                .isEqualTo("charge.succeeded");

        shop.clock.advance(Duration.ofDays(29).plusSeconds(1));
        assertThat(events(EventListParams.builder())).hasSize(3);
        assertThatThrownBy(
                        () -> shop.stripe.v1().events().retrieve(missed.get(1).getId()))
                .isInstanceOf(InvalidRequestException.class);
    }

    private String pay(String orderId) throws StripeException {
        return shop.stripe
                .v1()
                .paymentIntents()
                .create(Shop.order(orderId, "pm_card_visa").build())
                .getId();
    }

    private List<String> search(String query) throws StripeException {
        List<String> ids = new ArrayList<>();
        shop.stripe
                .v1()
                .paymentIntents()
                .search(PaymentIntentSearchParams.builder()
                        .setQuery(query)
                        .setLimit(1L)
                        .build())
                .autoPagingIterable()
                .forEach(intent -> ids.add(intent.getId()));
        return ids;
    }

    private List<Event> events(EventListParams.Builder filter) throws StripeException {
        List<Event> events = new ArrayList<>();
        shop.stripe
                .v1()
                .events()
                .list(filter.setLimit(2L).build())
                .autoPagingIterable()
                .forEach(events::add);
        return events;
    }

    private static List<String> orders(Iterable<PaymentIntent> intents) {
        List<String> orders = new ArrayList<>();
        intents.forEach(intent -> orders.add(intent.getMetadata().get("order_id")));
        return orders;
    }
}

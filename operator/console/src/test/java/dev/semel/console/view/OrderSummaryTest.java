package dev.semel.console.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.core.PaymentState;
import dev.semel.database.Page;
import dev.semel.ledger.query.PaymentView;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class OrderSummaryTest {
    private static PaymentView paid(long refunded, boolean withdrawn) {
        PaymentState state = refunded == 0 ? PaymentState.SUCCEEDED : PaymentState.REFUNDED;
        return new PaymentView(
                "pay_1",
                "adyen",
                "adyen",
                null,
                null,
                "A-17",
                null,
                state,
                "EUR",
                500,
                500,
                refunded,
                0,
                List.of(),
                List.of(),
                null,
                null,
                null,
                false,
                false,
                withdrawn,
                null,
                1,
                Instant.EPOCH,
                Instant.EPOCH);
    }

    private static OrderSummary order(PaymentView... payments) {
        return new OrderSummary(new Page<>(List.of(payments), null), Set.of(), false);
    }

    @Test
    void onceIsSaidOnlyWhileTheBooksAreUpToDate() {
        OrderSummary behind = new OrderSummary(new Page<>(List.of(paid(0, false)), null), Set.of(), true);

        assertThat(behind.verdict())
                .startsWith("The customer may have been charged more often")
                .doesNotContain("once");
        assertThat(behind.tone()).isEqualTo("warn");
    }

    @Test
    void withdrawnCheckoutDoesNotPayTheOrder() {
        OrderSummary order = order(paid(0, true));

        assertThat(order.verdict())
                .isEqualTo(
                        "The ledger has no charge for this order. Not counted: 1 withdrawn checkout whose money is being given back.");
        assertThat(order.tone()).isEqualTo("warn");
    }

    @Test
    void withdrawnCheckoutIsNoSecondCharge() {
        OrderSummary order = order(paid(0, false), paid(500, true));

        assertThat(order.verdict())
                .isEqualTo(
                        "This order was charged once. Not counted: 1 withdrawn checkout whose money was given back.");
        assertThat(order.tone()).isEqualTo("good");
    }
}

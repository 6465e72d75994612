package dev.semel.providers;

import static dev.semel.providers.StripeBodies.charge;
import static dev.semel.providers.StripeBodies.event;
import static dev.semel.providers.StripeBodies.intent;
import static dev.semel.providers.StripeBodies.object;
import static dev.semel.providers.StripeBodies.refund;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.core.Reading;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A sale of 50.00, of which the seller gets 45.00. Then 10.00 is refunded, and 9.00 of the transfer is reversed. */
class StripeConnectTest {
    private final Endpoint stripe = Endpoint.stripe();

    private final List<ObjectNode> sellersSide = List.of(
            event("payment.created", 1, sellersPayment(0)),
            event("charge.refunded", 60, sellersPayment(900)),
            event(
                    "refund.created",
                    60,
                    refund("pyr_1", "succeeded", 900, 60)
                            .putNull("payment_intent")
                            .put("charge", "py_1")
                            .put("source_transfer_reversal", "trr_1")));

    @Test
    void platformBooksItsOwnChargeAndRefund() {
        Books books = stripe.book(
                event("payment_intent.succeeded", 0, intent("succeeded", 5000)),
                event("charge.succeeded", 0, charge(5000, 0).put("transfer", "tr_1")),
                event(
                        "refund.created",
                        60,
                        refund("re_1", "succeeded", 1000, 60).put("transfer_reversal", "trr_1")));

        assertThat(books.summary()).isEqualTo("PARTIALLY_REFUNDED 5000 1000 0");
    }

    @Test
    void platformBooksNothingOfTheSellersSide() {
        assertThat(sellersSide).allSatisfy(event -> assertIgnored(event.put("account", "acct_seller")));
    }

    @Test
    void transfersAndFeesNameNoPaymentToWaitFor() {
        ObjectNode transfer =
                object("transfer", "tr_1").put("source_transaction", "ch_1").put("destination_payment", "py_1");

        assertIgnored(event("transfer.created", 1, transfer));
        assertIgnored(event("transfer.reversed", 60, transfer));
        assertIgnored(event(
                "application_fee.created", 1, object("application_fee", "fee_1").put("charge", "py_1")));
    }

    @Test
    void sellerBooksItsOwnSide() {
        Books books = stripe.book(sellersSide.toArray(ObjectNode[]::new));

        assertThat(books.subject().id()).isEqualTo("py_1");
        assertThat(books.summary()).isEqualTo("PARTIALLY_REFUNDED 4500 900 0");
    }

    @Test
    void directChargeIsBookedWholeOnItsConnectedAccount() {
        // A bank payment has the prefix of a transfer's payment, and is a sale all the same.
        ObjectNode direct = charge(5000, 0).put("id", "py_2").putNull("source_transfer");
        Books books = stripe.book(event("charge.succeeded", 0, direct.put("application_fee_amount", 500))
                .put("account", "acct_seller"));

        assertThat(books.summary()).isEqualTo("SUCCEEDED 5000 0 0");
        assertThat(books.payment().totals().subAccount()).isEqualTo("acct_seller");
    }

    private void assertIgnored(ObjectNode event) {
        assertThat(stripe.read(event)).singleElement().isInstanceOf(Reading.Ignored.class);
    }

    private static ObjectNode sellersPayment(long refunded) {
        return charge(4500, refunded)
                .put("id", "py_1")
                .put("amount", 4500)
                .putNull("payment_intent")
                .put("source_transfer", "tr_1");
    }
}

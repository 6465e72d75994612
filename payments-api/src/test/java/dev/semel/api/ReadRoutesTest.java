package dev.semel.api;

import static dev.semel.testing.Merchant.path;
import static dev.semel.testing.StripeEvents.charged;
import static dev.semel.testing.StripeEvents.event;
import static dev.semel.testing.StripeEvents.object;
import static dev.semel.testing.StripeEvents.paid;
import static dev.semel.testing.StripeEvents.refunded;
import static dev.semel.testing.StripeEvents.with;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.sandbox.Gateway;
import dev.semel.testing.Http;
import dev.semel.testing.Installation;
import dev.semel.testing.StripeEvents;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Reading payments and balances that webhooks have booked. */
class ReadRoutesTest extends ApiTestBase {
    @Test
    void merchantSeesOnlyItsOwn() {
        semel.deliver(
                "rival-stripe",
                Gateway.STRIPE,
                paid("evt_shared_id", "pi_shared_id", 111).toString());
        ledger.book(paid("evt_shared_id", "pi_shared_id", 222));
        String shops = semel.payment("pi_shared_id").path("id").asText();

        assertThat(semel.get("/v1/payments", Installation.OTHER_API_KEY).json().findValuesAsText("captured"))
                .containsExactly("111");
        assertThat(semel.get("/v1/balances", Installation.OTHER_API_KEY).json().findValuesAsText("net"))
                .containsExactly("111");
        assertThat(semel.get("/v1/payments/" + shops, Installation.OTHER_API_KEY)
                        .status())
                .isEqualTo(404);
        assertThat(semel.get("/v1/payments/" + shops + "/history", Installation.OTHER_API_KEY)
                        .status())
                .isEqualTo(404);
    }

    @Test
    void balancesKeepConnectAccountsApartAndGoBackInTime() {
        ObjectNode refund = refunded("evt_c3", "re_c", null, "pi_c1", 300)
                .put("account", "acct_1")
                .put("created", StripeEvents.CREATED.plus(Duration.ofDays(2)).getEpochSecond());
        ledger.book(
                paid("evt_c1", "pi_c1", 1_000).put("account", "acct_1"),
                paid("evt_c2", "pi_c2", 2_000).put("account", "acct_2"),
                refund);

        assertThat(connectBalances("")).isEqualTo(Map.of("acct_1", 700, "acct_2", 2_000));
        assertThat(connectBalances("?as_of=2026-03-10")).isEqualTo(Map.of("acct_1", 1_000, "acct_2", 2_000));
        assertThat(connectBalances("?as_of=2026-03-12T11:59:59Z")).containsEntry("acct_1", 1_000);
        assertThat(connectBalances("?as_of=2026-03-12T13:00:00+01:00")).containsEntry("acct_1", 700);
        assertThat(connectBalances("?as_of=2026-03-12&by=booked")).isEmpty();
    }

    private Map<String, Integer> connectBalances(String query) {
        return semel.get("/v1/balances" + query)
                .path("data")
                .valueStream()
                .filter(row -> row.path("sub_account").asText().startsWith("acct_"))
                .collect(Collectors.toMap(
                        row -> row.path("sub_account").asText(),
                        row -> row.path("net").asInt()));
    }

    @Test
    void renewalIsFoundByInvoiceSubscriptionAndCustomer() {
        ObjectNode link =
                with(event("evt_link", "invoice_payment.paid", "invoice_payment", "inpay_1"), "invoice", "in_1");
        object(link).putObject("payment").put("payment_intent", "pi_renewal");
        ObjectNode invoice = event("evt_invoice", "invoice.paid", "invoice", "in_1");
        object(invoice).withObject("/parent/subscription_details").put("subscription", "sub_1");
        ledger.book(link, with(paid("evt_renewal", "pi_renewal", 900), "customer", "cus_1"), invoice);

        for (String query : List.of(
                "invoice_id=in_1", "subscription_id=sub_1", "customer_id=cus_1", "any_id=sub_1", "any_id=evt_link")) {
            assertThat(semel.all("/v1/payments?" + query))
                    .as(query)
                    .extracting(payment -> payment.path("subscription_id").asText())
                    .containsExactly("sub_1");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "/v1/payments?state=paid,state must be one of",
        "/v1/payments?order=1,Unknown query parameter",
        "/v1/payments?cursor=x,cursor must be",
        "/v1/payments?limit=0,limit must be",
        "/v1/balances?as_of=03/04/2026,as_of must be a date",
        "/v1/payments?order_id=%00,NUL"
    })
    void badQueryNamesItsCause(String path, String cause) {
        Http.Answer answer = semel.get(path, Installation.API_KEY);

        assertThat(answer.status()).isEqualTo(400);
        assertThat(answer.json().path("detail").asText()).contains(cause);
    }

    @Test
    void chargeThatTurnsOutToBeAnIntentsIsMergedByCorrectingEntries() {
        ledger.book(charged("evt_lone", "ch_lone", null, 3_000));
        String loneId = semel.payment("ch_lone").path("id").asText();

        ledger.book(with(paid("evt_claim", "pi_claim", 3_000), "latest_charge", "ch_lone"));

        assertThat(semel.all("/v1/payments?provider_id=ch_lone")).isEmpty();
        assertThat(semel.get("/v1/payments/" + loneId)).isEqualTo(semel.payment("pi_claim"));
        assertThat(semel.history("pi_claim").path("journal"))
                .extracting(entry -> entry.path("reversal").asBoolean())
                .containsExactlyInAnyOrder(false, true, false);
    }
}

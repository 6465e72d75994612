package dev.semel.providers;

import static dev.semel.providers.Endpoint.ADYEN_KEY;
import static dev.semel.providers.Endpoint.STRIPE_SECRET;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.common.Json;
import dev.semel.config.Mode;
import dev.semel.core.Subject.Link;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Each row is what one sample says when it arrives alone: the payment's ID, state, captured, refunded, charged back
 * and currency. "waits" marks an ID that may not be a payment's own, so the ledger holds the facts until it is linked.
 * A run of zeros in an ID is written as one.
 */
class SamplePayloadsTest {
    private static final String STRIPE = """
            charge.captured                           ch_0 SUCCEEDED 100 0 0 USD
            charge.dispute.closed.lost                pi_1111111111 PROCESSING 0 0 6450 GBP
            charge.dispute.closed.won                 pi_1111111111 PROCESSING 0 0 0 GBP
            charge.dispute.created.chargeback         pi_1111111111 PROCESSING 0 0 6500 GBP
            charge.dispute.created                    ch_0 PROCESSING 0 0 0 USD waits
            charge.dispute.funds_withdrawn            ch_0 PROCESSING 0 0 25000 USD waits
            charge.failed                             pi_0 FAILED 0 0 0 USD
            charge.refund.updated.failed              pi_123456 PROCESSING 0 0 0 GBP
            charge.refund.updated                     ch_0 PROCESSING 0 100 0 USD waits
            charge.refunded                           ch_0 REFUNDED 100 100 0 USD
            charge.refunded.with-intent               pi_3Kl36gJDPojXS6LN02fQVtKR REFUNDED 2500 2500 0 USD
            charge.succeeded                          pi_0 SUCCEEDED 2000 0 0 USD
            checkout.session.completed                pi_0 SUCCEEDED 3000 0 0 USD
            checkout.session.completed.no-intent      AboutInvoice
            checkout.session.completed.setup_mode     Ignored
            payment_intent.amount_capturable_updated  pi_0 AUTHORIZED 0 0 0 USD
            payment_intent.canceled                   pi_0 CANCELED 0 0 0 USD
            payment_intent.created                    pi_0 CREATED 0 0 0 USD
            payment_intent.payment_failed             pi_0 FAILED 0 0 0 USD
            payment_intent.processing                 pi_0 PROCESSING 0 0 0 EUR
            payment_intent.requires_action            pi_0 PROCESSING 0 0 0 USD
            payment_intent.succeeded                  pi_0 SUCCEEDED 2000 0 0 USD
            refund.created                            pi_1GszsK2eZvKYlo2CfhZyoZLp PROCESSING 0 1000 0 USD
            refund.failed                             pi_1GszsK2eZvKYlo2CfhZyoZLp PROCESSING 0 0 0 USD
            """;
    private static final String ADYEN = """
            AUTHORISATION.card            123456789 AUTHORIZED 0 0 0 EUR
            AUTHORISATION                 QFQTPCQ8HXSKGK82 AUTHORIZED 0 0 0 EUR
            AUTHORISATION_ADJUSTMENT      9913140798220028 AUTHORIZED 0 0 0 EUR
            CANCELLATION                  9913140798220028 CANCELED 0 0 0 EUR
            CANCEL_OR_REFUND              9913140798220028 CANCELED 0 0 0 EUR
            CAPTURE                       9913140798220028 SUCCEEDED 1000 0 0 EUR
            CAPTURE.success-false         ORIGINAL_PSP PROCESSING 0 0 0 USD
            CAPTURE_FAILED                9913140798220028 AUTHORIZED 0 0 0 EUR
            CHARGEBACK                    9913140798220028 PROCESSING 0 0 1000 EUR
            CHARGEBACK.minimal            9913333333333333 PROCESSING 0 0 1000 EUR
            CHARGEBACK_REVERSED           QFQTPCQ8HXSKGK82 PROCESSING 0 0 0 EUR waits
            DISPUTE_DEFENSE_PERIOD_ENDED  9914444444444444 PROCESSING 0 0 0 EUR
            EXPIRE                        QFQTPCQ8HXSKGK82 CANCELED 0 0 0 EUR
            NOTIFICATION_OF_CHARGEBACK    9913140798220028 PROCESSING 0 0 0 EUR
            OFFER_CLOSED                  QFQTPCQ8HXSKGK82 CANCELED 0 0 0 EUR
            PREARBITRATION_LOST           QFQTPCQ8HXSKGK82 PROCESSING 0 0 0 EUR waits
            PREARBITRATION_WON            QFQTPCQ8HXSKGK82 PROCESSING 0 0 0 EUR waits
            REFUND                        ORIGINAL_PSP PROCESSING 0 1500 0 EUR
            REFUND.success-false          9913140798220028 PROCESSING 0 0 0 EUR
            REFUNDED_REVERSED             9913140798220028 PROCESSING 0 0 0 EUR
            REFUND_FAILED                 9913140798220028 PROCESSING 0 0 0 EUR
            REPORT_AVAILABLE              Ignored
            SECOND_CHARGEBACK             QFQTPCQ8HXSKGK82 PROCESSING 0 0 1000 EUR waits
            TECHNICAL_CANCEL              8313547924770610 CANCELED 0 0 0 EUR
            """;

    private static final String SQUARE = """
        dispute.created        fbmsaEOpoARDKxiSGH1fqPuqoqFZY PROCESSING 0 0 8801 USD
        dispute.state.updated  fbmsaEOpoARDKxiSGH1fqPuqoqFZY PROCESSING 0 0 0 USD
        payment.created        hYy9pRFVxpDsO1FB05SunFWUe9JZY AUTHORIZED 0 0 0 USD
        payment.updated        hYy9pRFVxpDsO1FB05SunFWUe9JZY SUCCEEDED 100 0 0 USD
        refund.created         KkAkhdMsgzn59SM8A89WgKwekxLZY PROCESSING 0 0 0 USD
        refund.updated         KkAkhdMsgzn59SM8A89WgKwekxLZY PROCESSING 0 1000 0 USD
        """;
    private static final String PADDLE = """
        adjustment.created          txn_01j7br78cgr083zqw1jhqym40s PROCESSING 0 0 0 USD
        adjustment.updated          txn_01j7br78cgr083zqw1jhqym40s PROCESSING 0 10887 0 USD
        transaction.completed       txn_01j7br78cgr083zqw1jhqym40s SUCCEEDED 65215 0 0 USD
        transaction.created         txn_01j7br78cgr083zqw1jhqym40s CREATED 0 0 0 GBP
        transaction.paid            txn_01j7br78cgr083zqw1jhqym40s SUCCEEDED 65215 0 0 USD
        transaction.past_due        txn_01j7bre7fka75pa1k8arkf0by3 FAILED 0 0 0 USD
        transaction.payment_failed  txn_01j7bre7fka75pa1k8arkf0by3 FAILED 0 0 0 USD
        """;
    private static final String PAYSTACK = """
        charge.dispute.create   v3mjfgbnc19v97x PROCESSING 0 0 0 NGN
        charge.dispute.resolve  5qm4pv2mxs9rltp PROCESSING 0 0 5700 NGN
        charge.success          qTPrJoy9Bx SUCCEEDED 10000 0 0 NGN
        refund.failed           T9171231_412325_3be2736c_n6tml PROCESSING 0 0 0 NGN
        refund.needs-attention  88bfa94509eb96aa9785641c26cc57cc PROCESSING 0 0 0 NGN
        refund.pending          Ignored
        refund.processed        T2154954_412829_3be32076_6lcg3 PROCESSING 0 5000 0 NGN
        """;
    private static final String GOCARDLESS = """
        batch.two-events               Ignored
        payments.cancelled             PM000JWCBM6ABD CANCELED 0 0 0 GBP
        payments.chargeback_cancelled  PM000JWCBM6ABD PROCESSING 0 0 0 GBP
        payments.charged_back          PM000JWCBM6ABD PROCESSING 0 0 5000 GBP
        payments.confirmed             PM000JWCBM6ABD SUCCEEDED 5000 0 0 GBP
        payments.failed                PM000JWCBM6ABD FAILED 0 0 0 GBP
        payments.paid_out              PM000JWCBM6ABD SUCCEEDED 5000 0 0 GBP
        payments.submitted             PM000JWCBM6ABD PROCESSING 0 0 0 GBP
        """;
    private static final String STANDARD_WEBHOOKS = """
        contact.created.full  Ignored
        contact.created.thin  Ignored
        example.event         Ignored
        """;
    private static final String PAYPAL = """
            CHECKOUT.ORDER.APPROVED              Ignored
            CUSTOMER.DISPUTE.CREATED             00D10444LD479031K PROCESSING 0 0 0 USD
            CUSTOMER.DISPUTE.RESOLVED            6C589962JJ4368547 PROCESSING 0 0 998 USD
            PAYMENT.CAPTURE.COMPLETED            5B223658W54364539 SUCCEEDED 131 0 0 GBP
            PAYMENT.CAPTURE.DECLINED             24B76447NN600461P FAILED 0 0 0 USD
            PAYMENT.CAPTURE.PENDING              02T21492PP3782704 PROCESSING 0 0 0 USD
            PAYMENT.CAPTURE.REFUNDED             0JF852973C016714D PROCESSING 0 99 0 USD
            PAYMENT.CAPTURE.REFUNDED.v1          5LK72275CG489890D PROCESSING 0 15 0 USD
            PAYMENT.CAPTURE.REVERSED             4L335234718889942 PROCESSING 0 0 251 USD
            PAYMENT.SALE.COMPLETED.subscription  7D51924877811803R SUCCEEDED 499 0 0 USD
            """;
    private static final GoCardlessMock API = new GoCardlessMock();

    @AfterAll
    static void stop() {
        API.close();
    }

    @TestFactory
    List<DynamicTest> square() throws IOException {
        return samples("square", "secrets: key, url: '" + Fixtures.URL + "'", SQUARE);
    }

    @TestFactory
    List<DynamicTest> paddle() throws IOException {
        return samples("paddle", "secrets: key", PADDLE);
    }

    @TestFactory
    List<DynamicTest> paypal() throws IOException {
        return samples("paypal", "secrets: key", PAYPAL);
    }

    @TestFactory
    List<DynamicTest> paystack() throws IOException {
        return samples("paystack", "secrets: key", PAYSTACK);
    }

    @TestFactory
    List<DynamicTest> gocardless() throws IOException {
        return samples("gocardless", "secrets: key, " + API.settings(), GOCARDLESS);
    }

    @TestFactory
    List<DynamicTest> standardWebhooks() throws IOException {
        return samples("standard-webhooks", "secrets: " + Fixtures.SECRET, STANDARD_WEBHOOKS);
    }

    @TestFactory
    List<DynamicTest> stripe() throws IOException {
        return samples("stripe", "secrets: " + STRIPE_SECRET, STRIPE);
    }

    @TestFactory
    List<DynamicTest> adyen() throws IOException {
        return samples("adyen", "capture: manual, secrets: " + ADYEN_KEY, ADYEN);
    }

    private static List<DynamicTest> samples(String provider, String settings, String table) throws IOException {
        Map<String, String> expected = table.lines()
                .map(row -> row.split(" +", 2))
                .collect(Collectors.toMap(row -> row[0] + ".json", row -> row[1]));
        Path folder = Samples.webhooks().resolve(provider);
        List<String> names;
        try (Stream<Path> files = Files.list(folder)) {
            names = files.map(file -> file.getFileName().toString())
                    .filter(name -> name.endsWith(".json"))
                    .sorted()
                    .toList();
        }
        assertThat(names).containsAll(expected.keySet());
        return names.stream()
                .map(name -> dynamicTest(name, () -> {
                    // This fails on a refused or unreadable sample, whether or not it has a row.
                    String outcome = outcome(
                            "provider: " + provider + ", " + settings, Files.readAllBytes(folder.resolve(name)));
                    if (expected.containsKey(name)) {
                        assertThat(outcome).as(name).isEqualTo(expected.get(name));
                    }
                }))
                .toList();
    }

    private static String outcome(String settings, byte[] body) {
        JsonNode json = Json.read(body, JsonNode.class);
        boolean live = json.path("livemode").asBoolean()
                || json.path("live").asBoolean()
                || json.at("/data/domain").asText().equals("live");
        Endpoint endpoint = Endpoint.of(settings + ", mode: " + Mode.of(live));
        Request request = endpoint.sign(body);
        Books books = new Books(endpoint);
        books.deliver(request);
        if (books.isEmpty()) {
            return endpoint.read(endpoint.events(request).get(0))
                    .get(0)
                    .getClass()
                    .getSimpleName();
        }
        return "%s %s %s%s"
                .formatted(
                        books.subject().id().replaceFirst("_0+$", "_0"),
                        books.summary(),
                        books.payment().totals().currency(),
                        books.subject().link() == Link.MENTIONED ? " waits" : "");
    }
}

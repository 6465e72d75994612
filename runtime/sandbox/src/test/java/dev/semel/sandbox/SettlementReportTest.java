package dev.semel.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class SettlementReportTest extends ShopTestBase {
    @Test
    void aReportHoldsWhatMovedWhetherOrNotItsWebhookWasSent() throws Exception {
        sandbox.webhooks().setEnabled(false);
        shop.pay(Gateway.ADYEN_AUTOMATIC, "order-1", "pm_card_visa");
        shop.pay(Gateway.ADYEN_AUTOMATIC, "order-2", "pm_card_chargeDeclined");
        shop.pay(Gateway.STRIPE, "order-3", "pm_card_visa");
        List<Paid> paid = sandbox.books().payments();

        assertThat(sandbox.books()
                        .settlementReport(Gateway.ADYEN_AUTOMATIC)
                        .lines()
                        .skip(1))
                .satisfiesExactly(
                        settled -> assertThat(settled)
                                .startsWith("Shop," + paid.get(0).providerId() + ",order-1,")
                                .endsWith(",EUR,,50.00,1,EUR,,49.25,0.75,1"),
                        payout ->
                                assertThat(payout).contains(",MerchantPayout,").endsWith(",EUR,49.25,,,1"));
        assertThat(sandbox.books().settlementReport(Gateway.STRIPE).lines().skip(1))
                .singleElement()
                .asString()
                .contains(",eur,50.00,0.75,49.25,charge,ch_", paid.get(2).providerId());
    }
}

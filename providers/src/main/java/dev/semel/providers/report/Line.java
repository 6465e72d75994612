package dev.semel.providers.report;

import dev.semel.core.Money;
import dev.semel.core.Subject.Link;
import java.time.Instant;
import java.util.Currency;

/**
 * One row of a settlement report. Text that the row lacks is empty.
 *
 * @param key the same in every copy of the report, however it was saved. Two rows of one file may share it.
 * @param type the row's type in the provider's words
 * @param amount what moved, in the payment's own currency where the report gives it
 * @param disputeStep a chargeback's place in its dispute, as the provider's webhooks number it
 */
public record Line(
        long number,
        String key,
        LineKind kind,
        String type,
        Names names,
        Instant at,
        Money amount,
        Settlement settlement,
        int disputeStep) {
    /**
     * What the row says it is about.
     *
     * @param payment the ID that comes nearest to naming the payment
     * @param link how sure it is that this is the payment's own ID
     * @param fallback what the ledger may know the payment by instead: the API call that made it, or its charge
     * @param movement the ID of the capture, refund or dispute
     */
    public record Names(String payment, Link link, String fallback, String movement, String subAccount, String order) {
        public static Names none(String subAccount) {
            return new Names("", Link.MENTIONED, "", "", subAccount, "");
        }
    }

    /** What it did to the merchant's balance: signed minor units of the balance's currency, with fees charged positive. */
    public record Settlement(Currency currency, long gross, long fee, long net, String payout) {
        /** A row that is only a cost counts among the fees, whichever column its provider puts it in. */
        public static Settlement of(LineKind kind, Currency currency, long gross, long fee, long net, String payout) {
            return kind == LineKind.FEE
                    ? new Settlement(currency, 0, fee - gross, net, payout)
                    : new Settlement(currency, gross, fee, net, payout);
        }
    }
}

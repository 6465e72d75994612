package dev.semel.providers.paypal;

import dev.semel.providers.report.LineKind;
import dev.semel.sheets.Header;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the types in PayPal's files mean. The English ones follow its list of transaction event codes. */
final class PayPalRowTypes {
    private static final Map<String, LineKind> KINDS = byName(Map.of(
            LineKind.CAPTURE, """
                    General Payment, Subscription Payment, PreApproved Payment Bill User Payment, eBay Auction Payment,
                    Direct Credit Card Payment, Express Checkout Payment, Website Payment, Mobile Payment, Donation Payment,
                    Virtual Terminal Payment, PayPal Here Payment, 3rd Party Auction Payment,
                    Generic Instrument funded Payment, Shopping Cart Payment Received,
                    Allgemeine Zahlung, PayPal Express-Zahlung, Handyzahlung, Zahlung im Einzugsverfahren mit Zahlungsrechnung,
                    Pago estándar, Pago con Pago exprés, Pago con Pago de usuario de BillPay preaprobado""",
            LineKind.REFUND, "Payment Refund, Rückzahlung, Reembolso de pago",
            LineKind.CHARGEBACK, "Chargeback, Payment Reversal, Instant Payment Review (IPR) reversal",
            LineKind.CHARGEBACK_REVERSAL, "Chargeback Reversal, Reimbursement of Chargeback",
            LineKind.FEE, """
                    Chargeback Fee, Dispute Fee, Payment Fee, Partner Fee, Fee Reversal, Fee Refund, Bank Return Fee,
                    Custody Fee, Campaign Fee, General NonPayment Related Fee, Fee for Mass Pay request,
                    Fee for Foreign ACH withdrawal, Web Site Payment Pro Account Monthly Fee, Konfliktgebühr""",
            LineKind.PAYOUT, """
                    General Withdrawal, General Withdrawal - Bank Account, User Initiated Withdrawal, Auto-sweep,
                    Reversal of ACH Withdrawal Transaction, Von Nutzer eingeleitete Abbuchung,
                    Retirada iniciada por el usuario""",
            LineKind.RESERVE, """
                    Payment Hold, Payment Release, Payment Review Hold, Payment Review Release, Reserve Hold, Reserve Release,
                    General Hold, General Hold Release, General Account Hold, Reversal of General Account Hold,
                    External Hold, External Release, Hold on Available Balance, Account Hold for Open Authorization,
                    Account Hold for ACH deposit, Hold on Balance for Dispute Investigation,
                    Cancellation of Hold for Dispute Resolution, Einbehaltung für offene Autorisierung,
                    Rückbuchung allgemeiner Einbehaltung, Guthabeneinbehaltung für Konfliktlösung,
                    Aufhebung der Guthabeneinbehaltung für Konfliktlösung""",
            LineKind.CONVERSION, """
                    General Currency Conversion, User Initiated Currency Conversion, Conversion to Cover Negative Balance,
                    Allgemeine Währungsumrechnung, Währungsumrechnung durch Nutzer, Conversión de divisas general""",
            LineKind.ADJUSTMENT, """
                    Bank Deposit to PP Account, Reversal of ACH Deposit, ACH funding for Funds Recovery from Account balance,
                    General Credit Card Deposit, General Credit Card Withdrawal, General Card Deposit, General Card Withdrawal,
                    General PayPal Debit Card Transaction, Debit Card Cash Back Bonus, General Bonus, Mass Pay Payment,
                    Mass Pay Refund, Mass Pay Reversal, Postage Payment, Tax collected by Partner, Funds Payable,
                    Funds Receivable, Bankgutschrift auf PayPal-Konto, Rückbuchung von ACH-Gutschrift,
                    Allgemeine Gutschrift auf Kreditkarte, Allgemeine Abbuchung von Kreditkarte,
                    Depósito bancario en cuenta PayPal"""));

    private static final Set<String> MEMOS = keys("""
            General Authorization, ReAuthorization, Void of Authorization, Order, Shopping Cart Item, Invoice Item,
            Invoice Sent, Invoice Received, Request Sent, Request Received, Allgemeine Autorisierung,
            Stornierung der Autorisierung, Autorización general, Desprovisto de autorización""");

    private PayPalRowTypes() {}

    static boolean neverMovesMoney(String type) {
        return MEMOS.contains(Header.key(type));
    }

    static LineKind kindOf(String type, long gross) {
        LineKind kind = KINDS.getOrDefault(Header.key(type), LineKind.UNRECOGNISED);
        // What the account's holder buys, and gets back for it, has the same types as a sale and its refund.
        boolean ownPurchase = (kind == LineKind.CAPTURE && gross < 0) || (kind == LineKind.REFUND && gross > 0);
        return ownPurchase ? LineKind.ADJUSTMENT : kind.unlessAgainst(gross);
    }

    static Set<String> keys(String names) {
        return Stream.of(names.split(",", -1)).map(Header::key).collect(Collectors.toUnmodifiableSet());
    }

    private static Map<String, LineKind> byName(Map<LineKind, String> names) {
        Map<String, LineKind> kinds = new HashMap<>();
        names.forEach((kind, list) -> keys(list).forEach(key -> kinds.put(key, kind)));
        return Map.copyOf(kinds);
    }
}

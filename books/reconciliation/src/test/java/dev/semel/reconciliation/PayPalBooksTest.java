package dev.semel.reconciliation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.semel.testing.Machine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.YearMonth;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PayPalBooksTest {
    private static final String ACTIVITY = """
            Date,Time,TimeZone,Type,Status,Currency,Gross,Fee,Net,Transaction ID,Reference Txn ID,Balance Impact
            2024-03-01,02:00:00,PST,General Authorization,Completed,USD,"1,000.00",0.00,"1,000.00",A1,,Memo
            2024-03-01,04:00:00,PST,Express Checkout Payment,Partially Refunded,USD,"1,000.00",-30.00,970.00,C1,A1,Credit
            2024-03-01,04:00:00,PST,Shopping Cart Item,Completed,USD,"1,000.00",,,C1,,Memo
            2024-03-02,04:00:00,PST,Subscription Payment,Completed,USD,50.00,-2.00,48.00,C2,I-1,Credit
            2024-03-02,04:00:00,PST,Website Payment,Completed,USD,20.00,-1.00,19.00,C3,,Credit
            2024-03-03,04:00:00,PST,Payment Refund,Completed,USD,-100.00,2.00,-98.00,F1,C1,Debit
            2024-03-04,04:00:00,PST,Hold on Balance for Dispute Investigation,Pending,USD,-48.00,0.00,-48.00,H1,C2,Debit
            2024-03-05,04:00:00,PST,Cancellation of Hold for Dispute Resolution,Denied,USD,48.00,0.00,48.00,H2,H1,Credit
            2024-03-05,04:00:00,PST,Chargeback,Completed,USD,-50.00,0.00,-50.00,R1,C2,Debit
            2024-03-05,04:00:00,PST,Chargeback Fee,Completed,USD,-20.00,0.00,-20.00,X1,R1,Debit
            2024-03-05,04:00:00,PST,Payment Refund,Completed,USD,-20.00,0.00,-20.00,F2,C3,Debit
            2024-03-06,04:00:00,PST,Website Payment,Completed,USD,-9.00,0.00,-9.00,P1,,Debit
            2024-03-07,04:00:00,PST,General Withdrawal,Pending,EUR,-700.00,0.00,-700.00,W1,,Debit
            2024-03-07,04:00:00,PST,General Currency Conversion,Completed,USD,-800.00,0.00,-800.00,V1,W1,Debit
            2024-03-07,04:00:00,PST,General Currency Conversion,Completed,EUR,700.00,0.00,700.00,V2,W1,Credit
            2024-03-08,04:00:00,PST,General Withdrawal,Completed,EUR,-700.00,0.00,-700.00,W1,,Memo
            """;

    /** Three of the same changes, as a German statement has them. */
    private static final String STATEMENT = """
            Datum;Uhrzeit;Zeitzone;Beschreibung;Währung;Brutto;Entgelt;Netto;Transaktionscode;Zugehöriger Transaktionscode
            01.03.2024;13:00:00;Europe/Berlin;PayPal Express-Zahlung;USD;1.000,00;-30,00;970,00;C1;A1
            03.03.2024;13:00:00;Europe/Berlin;Rückzahlung;USD;-100,00;2,00;-98,00;F1;C1
            07.03.2024;13:00:00;Europe/Berlin;Von Nutzer eingeleitete Abbuchung;EUR;-700,00;0,00;-700,00;W1;
            """;

    private static final String WITHOUT_IMPACT =
            "Date,Time,TimeZone,Type,Status,Currency,Gross,Fee,Net,Transaction ID,Reference Txn ID\n";

    @Test
    void aMonthTiesFromItsWebhooksToTheBankHoweverOftenItIsImported() {
        try (Desk desk = new Desk("paypal", "", "")) {
            desk.deliver(
                    event(3, "CAPTURE.REFUNDED", "F1", "100.00", "captures/C1"),
                    event(1, "CAPTURE.COMPLETED", "C1", "1000.00", "authorizations/A1"),
                    event(2, "SALE.COMPLETED", "C2", "50.00", "orders/O2"),
                    event(2, "CAPTURE.COMPLETED", "C3", "20.00", "orders/O3"),
                    event(5, "SALE.REVERSED", "R1", "50.00", "sale/C2"),
                    lost("C2", "50.00"),
                    event(5, "CAPTURE.REFUNDED", "F2", "20.00", "captures/C3"),
                    lost("C3", "20.00"));

            for (String file :
                    List.of(ACTIVITY, STATEMENT, ACTIVITY.replaceAll(",(Balance Impact|Memo|Credit|Debit)\n", "\n"))) {
                assertThat(desk.reconcile(file).found()).isEmpty();
            }
            String bank = StatementText.of(1, 31, 0, StatementText.row(11, 700_00, "PAYPAL EUROPE"))
                    .camt();
            assertThat(new BankDesk(desk).take(bank).matched()).isOne();

            BooksView view = new BooksView(desk.books);
            assertThat(view.balances())
                    .containsExactlyInAnyOrderEntriesOf(Map.of(
                            "SALES USD", -1070_00L,
                            "REFUNDS USD", 120_00L,
                            "CHARGEBACKS USD", 50_00L,
                            "FEES USD", 51_00L,
                            "OTHER USD", 9_00L,
                            "CONVERSION USD", 800_00L,
                            "CONVERSION EUR", -700_00L,
                            "BANK EUR", 700_00L,
                            "PROVIDER_CLEARING USD", 40_00L));
            assertThat(view.payouts()).containsExactly("W1 70000 IN_BANK");
            assertThat(view.flaws()).isEmpty();
            assertThat(new MonthDesk(desk).differences(YearMonth.of(2024, 3))).isEmpty();
        }
    }

    @Test
    void aPendingPaymentIsACaseUntilAFileShowsItCompletedAndAReturnFailsItsWithdrawal() {
        try (Desk desk = new Desk("paypal", "", "")) {
            Desk.Run first = desk.reconcile(WITHOUT_IMPACT + """
                    2024-03-01,12:00:00,GMT,Website Payment,Pending,USD,50.00,-2.00,48.00,C1,
                    2024-03-01,12:00:00,GMT,Website Payment,Denied,USD,70.00,-2.00,68.00,C2,
                    2024-03-02,12:00:00,GMT,General Withdrawal,Pending,USD,-40.00,0.00,-40.00,W1,
                    2024-03-04,12:00:00,GMT,Reversal of ACH Withdrawal Transaction,Completed,USD,40.00,0.00,40.00,W2,W1
                    """);
            assertThat(first.found()).singleElement().asString().contains("C1");

            desk.deliver(event(3, "CAPTURE.COMPLETED", "C1", "50.00", "orders/O1"));
            assertThat(desk.reconcile(WITHOUT_IMPACT
                                    + "2024-03-03,12:00:00,GMT,Website Payment,Completed,USD,50.00,-2.00,48.00,C1,\n")
                            .found())
                    .isEmpty();

            BooksView view = new BooksView(desk.books);
            assertThat(view.balances())
                    .containsExactlyInAnyOrderEntriesOf(
                            Map.of("SALES USD", -50_00L, "FEES USD", 2_00L, "PROVIDER_CLEARING USD", 48_00L));
            assertThat(view.payouts()).containsExactly("W1 4000 FAILED");
            assertThat(desk.submit(WITHOUT_IMPACT.replace(",Reference Txn ID", ""))
                            .error())
                    .contains("the column Reference Txn ID");
        }
    }

    @Test
    void acceptedLinesCountOnceWhenTheirWebhooksComeAndNameAnAuthorisation() {
        try (Desk desk = new Desk("paypal", "", "")) {
            desk.reconcile(WITHOUT_IMPACT + """
                    2024-03-01,12:00:00,GMT,Website Payment,Completed,USD,50.00,0.00,50.00,C1,A1
                    2024-03-03,12:00:00,GMT,Payment Refund,Completed,USD,-5.00,0.00,-5.00,F1,C1
                    2024-03-05,12:00:00,GMT,Chargeback,Completed,USD,-20.00,0.00,-20.00,R1,C1
                    """).discrepancies().forEach(found -> desk.accept(found.caseId()));
            Map<String, Long> truth = Map.of(
                    "SALES USD",
                    -50_00L,
                    "REFUNDS USD",
                    5_00L,
                    "CHARGEBACKS USD",
                    20_00L,
                    "PROVIDER_CLEARING USD",
                    25_00L);
            assertThat(new BooksView(desk.books).balances()).isEqualTo(truth);

            for (String late : List.of(
                    event(1, "CAPTURE.COMPLETED", "C1", "50.00", "authorizations/A1"),
                    event(5, "CAPTURE.REVERSED", "R1", "20.00", "captures/C1"),
                    lost("C1", "20.00"),
                    event(3, "CAPTURE.REFUNDED", "F1", "5.00", "captures/C1"))) {
                desk.deliver(late);
                assertThat(new BooksView(desk.books).balances()).isEqualTo(truth);
            }
        }
    }

    /** The expected amounts are the last values in the file's own column Balance, which Semel does not read. */
    @Test
    void aPublicActivityDownloadComesToPayPalsOwnBalances() throws IOException {
        Path sample = Machine.SHARED.resolve("samples/settlements/paypal/activity_en.csv");
        assumeTrue(Files.exists(sample));
        List<String[]> rows = Files.readAllLines(sample).stream()
                .map(line -> line.split("\",\"", -1))
                .toList();
        try (Desk desk = new Desk("paypal", "", "")) {
            desk.deliver(rows.stream()
                    .filter(cells -> cells[4].endsWith(" Payment") && !cells[7].startsWith("-"))
                    .map(cells ->
                            event(1, "CAPTURE.COMPLETED", cells[12], cells[7].replace(",", ""), "orders/O" + cells[12]))
                    .toArray(String[]::new));

            assertThat(desk.reconcile(Files.readString(sample)).found()).isEmpty();

            assertThat(new BooksView(desk.books).balances())
                    .containsEntry("PROVIDER_CLEARING USD", 1_90L)
                    .containsEntry("PROVIDER_CLEARING EUR", 43_34L)
                    .doesNotContainKeys("PROVIDER_CLEARING AUD", "RESERVE USD", "SUSPENSE USD", "SUSPENSE EUR");
        }
    }

    private static String event(int day, String type, String id, String amount, String parent) {
        return """
                {"id": "WH-%s", "event_type": "PAYMENT.%s", "create_time": "2024-03-0%dT12:00:00Z", "resource": {"id": "%1$s",
                 "status": "COMPLETED", "amount": {"currency_code": "USD", "value": "%s"},
                 "links": [{"rel": "up", "href": "https://api.paypal.com/v2/payments/%s"}]}}""".formatted(id, type, day, amount, parent);
    }

    private static String lost(String capture, String amount) {
        return """
                {"id": "WH-D%s", "event_type": "CUSTOMER.DISPUTE.RESOLVED", "create_time": "2024-03-06T12:00:00Z", "resource": {
                 "dispute_id": "D%1$s", "create_time": "2024-03-04T12:00:00Z", "status": "RESOLVED",
                 "dispute_amount": {"currency_code": "USD", "value": "%s"}, "dispute_outcome": {"outcome_code": "RESOLVED_BUYER_FAVOUR"},
                 "disputed_transactions": [{"seller_transaction_id": "%1$s"}]}}""".formatted(capture, amount);
    }
}

package dev.semel.reconciliation.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.semel.common.BadInputException;
import dev.semel.config.ConfigFile;
import dev.semel.providers.report.ReportSettings;
import dev.semel.testing.AdyenRows;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReportTest {
    @TempDir
    private static Path folder;

    private static final String PAYPAL = """
            fees: negative
            columns: {payment: Reference Txn ID, movement: Transaction ID, id: Transaction ID, type: Type, date: Date, time: Time,
                      time-zone: TimeZone, amount: Gross, currency: Currency, fee: Fee, net: Net}
            types: {capture: General Payment, refund: Payment Refund, adjustment: User Initiated Currency Conversion}
            """;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            adyen/sdr_batch_238                                | 3   | carry_over 454331.99 USD: 45433199 0 45433199 at 2022-02-21T23:24:23Z
            adyen/sdr_batch_380                                | 228 | payout 55308.07 USD: -5530807 0 -5530807 at 2021-01-06T23:46:38Z
            adyen/sdr_chargeback                               | 3   | chargeback 4555568860022701 1.00 USD: -100 200 -300 at 2016-02-10T18:25:36Z
            adyen/sdr_chargeback_reversed                      | 1   | chargeback_reversal 4522268860022701 52.00 USD: 5200 11 5189
            adyen/sdr_fx                                       | 2   | capture 1515876691993221 5.35 EUR: 570 27 543
            adyen/sdr_reordered_columns                        | 2   | capture 5364893193133131 1.00 USD: 100 24 76
            adyen/sdr_wide_deposit_correction                  | 2   | reserve 500.00 USD: -50000 0 -50000 at 2025-10-31T11:05:39Z
            adyen/sdr_wide_fees_exceed_gross                   | 1   | capture FVD6HH297FKD7K69 10.00 INR: 11 14 -3
            adyen/sdr_wide_invoice_deduction                   | 2   | fee 0.06 USD: 0 6 -6
            stripe/balance_change_from_activity_custom_columns | 2   | chargeback pi_bbb 30.00 USD: -3000 1500 -4500 at 2026-02-02T10:00:00Z
            stripe/payout_reconciliation_custom_columns        | 7   | chargeback_reversal pi_3TRX 3.35 USD: 335 0 335
            stripe/payout_reconciliation_customer_columns      | 3   | fee 0.50 USD: 0 50 -50
            stripe/payout_reconciliation_itemized_synthetic    | 10  | chargeback dp_sample_0001 120.00 USD: -12000 1500 -13500
            """)
    void readsEachPublicReport(String name, int count, String line) {
        assertThat(read(sample(name), name.replaceFirst("/.*", ""), "{}"))
                .hasSize(count)
                .noneMatch(words -> words.startsWith("unrecognised"))
                .anyMatch(words -> words.startsWith(line));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            adyen/payment_accounting_lifecycle       | Adyen's Payment accounting report | Export the Settlement details report
            adyen/sdr_fx                             | an Adyen report                   | Name another source
            stripe/dashboard_payments_2016           | Stripe's payments export          | Export the itemized
            stripe/dashboard_payments_2024           | Stripe's payments export          | Export the itemized
            stripe/dashboard_payments_2024_semicolon | Stripe's payments export          | Export the itemized
            paypal/activity_en                       | a PayPal report                   | Name another source
            paypal/statement_en                      | a PayPal report                   | Name another source
            paypal/statement_es                      | a PayPal report                   | Name another source
            """)
    void refusesEachOtherPublicFileByName(String name, String what, String remedy) {
        String text = sample(name);
        assertThatThrownBy(() -> read(text, "stripe", "{}"))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll(what, remedy);
    }

    @Test
    void readsPublicFilesThroughAMapping() {
        assertThat(read(sample("paypal/activity_en"), "hmac", PAYPAL))
                .contains(
                        "capture TID1 84.00 USD: 8400 425 7975 at 2015-12-29T15:45:51Z",
                        "adjustment 50.00 USD: -5000 0 -5000 at 2016-02-12T21:30:31Z");
        assertThat(read(sample("paypal/statement_es"), "hmac", """
                {date-order: day-first, fees: negative, columns: {payment: Id. de transacción, date: Fecha, time: Hora, time-zone: Zona horaria, amount: Bruto, currency: Divisa, fee: Comisión}}
                """))
                .contains("capture TID1 49.37 EUR: 4937 178 4759 at 2020-01-02T10:05:56Z");
    }

    @Test
    void readsUnsignedMinorUnitsThroughAMapping() {
        String mapping =
                "{currency: INR, units: minor, columns: {payment: payment_id, movement: entity_id, type: type, date: created_at, amount: amount, fee: fee},"
                        + " types: {capture: payment, refund: refund}%s}";
        String text =
                "entity_id,type,amount,fee,payment_id,created_at\npay_1,payment,50000,1180,,1710417600\nrfnd_1,Refund,2000,0,pay_1,1710417600\nx,other,5,0,,1710417600\n";

        assertThat(read(text, "razorpay", mapping.formatted(", time-zone: Asia/Kolkata")))
                .containsExactly(
                        "capture pay_1 500.00 INR: 50000 1180 48820 at 2024-03-14T12:00:00Z",
                        "refund pay_1 20.00 INR: -2000 0 -2000 at 2024-03-14T12:00:00Z",
                        "unrecognised x 0.05 INR: 5 0 5 at 2024-03-14T12:00:00Z");
        assertThatThrownBy(() -> read(text, "razorpay", mapping.formatted("")))
                .hasMessageContaining("in which zone its times are");
        assertThatThrownBy(() -> read(text.replace("payment_id", "parent"), "razorpay", mapping.formatted("")))
                .hasMessageContaining("the column payment_id is missing");
        assertThatThrownBy(() -> read(text, "razorpay", "{columns: {type: type}}"))
                .hasMessageContainingAll(
                        "columns.payment is missing", "columns.currency is missing", "types is missing");
    }

    @Test
    void rowsOfOneTypeWithBothSignsAreReadOnlyAsTheSettingsSay() {
        String mapping =
                "{currency: EUR, time-zone: UTC, columns: {payment: id, type: type, date: day, amount: amount}, types: {fee: fee}%s}";
        String text = "id,type,amount,day\n,fee,-5.00,2024-03-14\n,fee,2.00,2024-03-14\n";

        assertThatThrownBy(() -> read(text, "hmac", mapping.formatted("")))
                .hasMessageContainingAll("line 3", "report.amounts");
        assertThat(read(text, "hmac", mapping.formatted(", amounts: signed")))
                .map(line -> line.replaceAll(".* (\\S+) at .*", "$1"))
                .containsExactly("-500", "200");
        assertThat(read(text, "hmac", mapping.formatted(", amounts: unsigned")))
                .map(line -> line.replaceAll(".* (\\S+) at .*", "$1"))
                .containsExactly("500", "-200");
    }

    @Test
    void aMappedFeeIncludesItsTaxUnlessTheNetShowsOtherwise() {
        String mapping =
                "{currency: INR, time-zone: UTC, columns: {payment: id, date: day, amount: amount, fee: fee, tax: tax, net: net}}";
        String text =
                "id,amount,fee,tax,net,day\npay_1,500,11.80,1.80,488.20,2024-03-14\npay_1,500,10.00,1.80,488.20,2024-03-14\n";

        assertThat(read(text, "razorpay", mapping))
                .containsOnly("capture pay_1 500.00 INR: 50000 1180 (tax 180) 48820 at 2024-03-14T00:00:00Z");
    }

    @Test
    void anAdyenFeeCountsOnceWhicheverColumnsShowIt() {
        assertThat(read("""
                Psp Reference,Creation Date,TimeZone,Type,Gross Currency,Gross Debit (GC),Gross Credit (GC),Net Currency,Net Debit (NC),Net Credit (NC),Commission (NC),Markup (NC),Scheme Fees (NC),Interchange (NC),Payment Fees (NC)
                A,2024-03-14 12:00:00,UTC,Settled,EUR,,9.00,EUR,,8.70,,0.10,0.05,0.15,0.30
                A,2024-03-14 12:00:00,UTC,Settled,EUR,,9.00,EUR,,8.70,,,,,0.30
                A,2024-03-14 12:00:00,UTC,AuthorisationSchemeFee,EUR,0.05,,EUR,0.05,,,,0.05,,
                """, "adyen", "{}"))
                .map(words -> words.replaceAll(".*: | at .*", ""))
                .containsExactly("900 30 870", "900 30 870", "0 5 -5");
    }

    @Test
    void readsStripesBalanceExport() {
        assertThat(read("""
                id,Type,Source,Amount,Fee,Net,Currency,Created (UTC),Description,Customer Facing Amount,Customer Facing Currency,Transfer
                txn_1,payment,py_1,10.90,0.60,10.30,usd,2024-03-14 12:00,,1500,jpy,po_1
                txn_2,adjustment,du_1,-10.00,15.00,-25.00,usd,2024-03-14 12:00,Chargeback withdrawal for ch_2,,,po_1
                txn_3,adjustment,re_1,4.00,0.00,4.00,usd,2024-03-14 12:00,,,,po_1
                txn_4,refund,re_2,4.00,0.00,4.00,usd,2024-03-14 12:00,,,,po_1
                txn_5,payout,po_1,-9.00,0.00,-9.00,usd,2024-03-14 12:00,,,,po_1
                Total,,,-0.10,15.60,-15.70
                """, "stripe", "{time-zone: Asia/Tokyo}"))
                .map(words -> words.replace(" at 2024-03-14T12:00:00Z", ""))
                .containsExactly(
                        "capture py_1 1500 JPY: 1090 60 1030",
                        "chargeback ch_2 10.00 USD: -1000 1500 -2500",
                        "refund_reversal re_1 4.00 USD: 400 0 400",
                        "unrecognised re_2 4.00 USD: 400 0 400",
                        "payout 9.00 USD: -900 0 -900",
                        "report.csv, line 7 is a row of totals, and is not counted");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            adjustment       | -9 | financing_paydown advance_funding anticipation_repayment contribution climate_order_purchase issuing_transaction connect_collection_transfer balance_transfer_outbound obligation_outbound stripe_balance_payment_debit tax_fund
            adjustment       | 9  | financing_payout advance topup revenue_share payment_unreconciled unreconciled_customer_funds transfer_failure fee_credit_funding
            reserve          | -9 | reserved_funds risk_reserved_funds payment_network_reserve_hold payout_minimum_balance_hold
            conversion       | 9  | currency_conversion
            fee              | -9 | stripe_fee stripe_fx_fee network_cost tax tax_fee
            payout           | 9  | payout_failure payout_cancel payout_reversal
            capture_reversal | -9 | payment_reversal payment_failure_refund
            refund_reversal  | 9  | payment_refund refund_failure
            unrecognised     | 9  | refund windfall
            """)
    void knowsStripesTypes(String kind, int amount, String types) {
        String rows = Stream.of(types.split(" ", -1))
                .map(type -> "txn_1,%s,,%d,0,%2$d,usd,2024-03-14 12:00\n".formatted(type, amount))
                .collect(joining());

        assertThat(read("id,Type,Source,Amount,Fee,Net,Currency,Created (UTC)\n" + rows, "stripe", "{}"))
                .allSatisfy(
                        line -> assertThat(line).startsWith(kind + " 9.00 USD").contains(" " + amount + "00 at"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            capture         | SettledBulk SettledInstallment SettledExternallyWithInfo
            adjustment      | XASTransfer MerchantPayin MerchantPayinReversed MatchedStatement ManualCorrected InternalCompanyPayout EpaPaid PaidOut PaidOutReversed
            fee             | SettleCost AuthorisationSchemeFee MiscCosts PaymentCost
            payout          | BankInstructionReturned AcquirerPayout
            reserve         | ReserveAdjustment
            refund_reversal | RefundNotCleared
            """)
    void knowsAdyensTypes(String kind, String types) {
        String rows = Stream.of(types.split(" ", -1))
                .map(type -> AdyenRows.row(type, "A", "B", 900, AdyenRows.NOON))
                .collect(joining());

        assertThat(read(AdyenRows.HEADER + rows, "adyen", "{}"))
                .allSatisfy(line -> assertThat(line).startsWith(kind + " ").contains(" 890 at"));
    }

    @Test
    void readsStripesLocalTimesAndItsListOfPayouts() {
        assertThat(read(
                        "id,Type,Source,Amount,Fee,Net,Currency,Created,Available On\ntxn_1,charge,ch_1,1,0,1,eur,2024-03-14 13:00,\n",
                        "stripe",
                        "{time-zone: Europe/Berlin}"))
                .containsExactly("capture ch_1 1.00 EUR: 100 0 100 at 2024-03-14T12:00:00Z");
        assertThat(read("""
                payout_id,effective_at_utc,currency,gross,fee,net,reporting_category,balance_transaction_id,description
                po_1,2024-03-14 12:00:00,eur,9.00,0.00,9.00,payout,txn_1,STRIPE PAYOUT
                po_1,2024-03-14 12:00:00,eur,-9.00,0.00,-9.00,payout_reversal,txn_2,
                po_2,2024-03-14 12:00:00,eur,-4.00,0.00,-4.00,payout,txn_3,Withdrawal to cover a negative balance
                """, "stripe", "{}"))
                .map(words -> words.replace(" at 2024-03-14T12:00:00Z", ""))
                .containsExactly(
                        "payout 9.00 EUR: -900 0 -900", "payout 9.00 EUR: 900 0 900", "payout 4.00 EUR: 400 0 400");
    }

    @Test
    void saysWhichColumnsToExportWhenNoneIdentifiesAPayment() {
        assertThatThrownBy(() -> read(
                        "balance_transaction_id,created,currency,gross,fee,net,reporting_category\n", "stripe", "{}"))
                .hasMessageContainingAll("no column identifies a payment", "payment_intent_id");
        assertThatThrownBy(() -> read("Type,Gross Credit (GC),Net Credit (NC)\n", "adyen", "{}"))
                .hasMessageContainingAll("no column identifies a payment", "Psp Reference");
    }

    private static String sample(String name) {
        Path file =
                Path.of(System.getProperty("semel.root")).resolveSibling("shared/samples/settlements/" + name + ".csv");
        assumeTrue(Files.exists(file), "no samples beside the repository");
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static List<String> read(String text, String provider, String settings) {
        List<String> lines = new ArrayList<>();
        Report.open(
                        "report.csv",
                        save(text.getBytes(UTF_8)),
                        ConfigFile.parse("test", settings, Map.of(), root -> ReportSettings.read(provider, root)))
                .forEach(
                        line -> lines.add("%s %s: %d %d%s %d at %s"
                                .formatted(
                                        (line.kind() + " " + line.names().payment()).strip(),
                                        line.amount(),
                                        line.settlement().gross(),
                                        line.settlement().fee(),
                                        line.settlement().tax() == 0
                                                ? ""
                                                : " (tax " + line.settlement().tax() + ")",
                                        line.settlement().net(),
                                        line.at())),
                        lines::add);
        return lines;
    }

    private static Path save(byte[] bytes) {
        try {
            return Files.write(Files.createTempFile(folder, null, null), bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

package dev.semel.reconciliation.bank.matching;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.reconciliation.bank.entries.StoredEntry;
import dev.semel.reconciliation.bank.statement.BankEntry.Part;
import dev.semel.reconciliation.payouts.PayoutState;
import dev.semel.reconciliation.payouts.StoredPayout;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Currency;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** A result lists each payout's entries: matched ones by their number, suggested ones with "?" and repeats with "+". */
class PayoutMatcherTest {
    private static final Currency EUR = Currency.getInstance("EUR");

    private final List<StoredPayout> payouts = new ArrayList<>();
    private final List<StoredEntry> entries = new ArrayList<>();

    @Test
    void aReferenceIsFoundHoweverTheBankWritesIt() {
        payout("po_1PqRsT2eZvKYlo2CaBcDeFgH", "", 4, 100, null);
        payout("", "TX635XT batch 38, Shop", 4, 100, null);
        payout("po_1", "", 4, 100, null);
        payout("po_12", "", 4, 100, null);
        entry(5, 100, "STRIPEPO 1PQRST2EZVK YLO2CABCDEFGHREF");
        entry(5, 100, "/REMI/tx6 35xt batch 3");
        entry(5, 100, "Stripe PO_12");
        entry(5, 100, "po_1, thanks");
        assertThat(result()).isEqualTo("0 | 1 | 3 | 2");
    }

    @Test
    void anEqualAmountNeedsAFittingDayAndNoOtherPayoutsName() {
        payout("", "TX1XT batch 1", 10, 100, null);
        entry(8, 100, "Too early");
        entry(11, 100, "TX2XT batch 2");
        entry(32, 100, "Too late");
        assertThat(result()).isEmpty();
        entry(25, 100, "Late");
        assertThat(result()).isEqualTo("3");
        entry(12, 100, "In time");
        assertThat(result()).isEqualTo("4");
    }

    @Test
    void oneCreditForTwoPayoutsIsNeithersUnlessItsBatchSaysWhich() {
        payout("", "TX1XT batch 4", 4, 100, null);
        payout("", "TX2XT batch 41", 5, 100, null);
        entry(6, 100, "Transfer");
        assertThat(result()).isEqualTo("0? | 0?");
        entry(6, 100, "Shop batch 41");
        assertThat(result()).isEqualTo("0 | 1");
    }

    @Test
    void weeklyPayoutsOfOneAmountEachHaveTheirOwnCredit() {
        for (int week = 0; week < 3; week++) {
            payout("po_w" + week, "", 4 + 7 * week, 100, null);
            entry(6 + 7 * week, 100, "Stripe");
        }
        assertThat(result()).isEqualTo("0 | 1 | 2");
    }

    @Test
    void aPayoutSentAgainTakesTheCreditAndTheFailedOneOnlyWhatCameAndWent() {
        payout("po_failed", "", 4, 100, 7);
        payout("po_again", "", 6, 100, null);
        entry(8, 100, "Stripe");
        assertThat(result()).isEqualTo(" | 0");
        entry(5, 100, "Stripe");
        entry(6, -100, "Stripe");
        assertThat(result()).isEqualTo("1 2 | 0");
    }

    @Test
    void aDebitIsAReturnOnlyIfSomethingSaysSo() {
        payout("", "TX1XT", 4, 100, null);
        entry(5, 100, "TX1XT");
        entry(5, -100, "To savings");
        entry(5, -3, "Charge for TX1XT");
        assertThat(result()).isEqualTo("0");
        entry(6, -100, "TX1XT");
        entry(9, 100, "TX1XT");
        entry(10, 100, "TX1XT");
        assertThat(result()).isEqualTo("0 3 4 5+");
    }

    @Test
    void aReversalThatTwoCreditsExplainIsOnlySuggested() {
        payout("", "TX1XT", 4, 100, null);
        entry(5, 100, "TX1XT");
        entry(6, 100, "A customer");
        entry(7, -100, "Reversal");
        assertThat(result()).isEqualTo("0 2?");
    }

    @Test
    void oneEntryCanHoldSeveralPayouts() {
        payout("po_a1", "", 4, 100, null);
        payout("po_b1", "", 4, 200, null);
        payout("po_c1", "", 4, 400, null);
        payout("po_d1", "", 4, 50, null);
        entry(5, 300, "po_a1 po_b1");
        entry(5, 457, "Batch", new Part(400, "Stripe"), new Part(50, "po_d1"), new Part(7, "A customer"));
        assertThat(result()).isEqualTo("0 | 0 | 1 | 1");
    }

    @Test
    void aNearAmountFromTheProviderIsSuggestedAndADebitedPayoutIsMatched() {
        payout("po_cut", "", 4, 1_000, null);
        payout("po_debit", "", 4, -70, null);
        entry(5, 985, "STRIPE");
        entry(5, 990, "A customer");
        entry(5, -70, "STRIPE");
        assertThat(result()).isEqualTo("0? | 2");
    }

    private String result() {
        return new PayoutMatcher(payouts, entries, new PayoutNames(payouts), Map.of("shop", "stripe"))
                .match(List.of()).stream()
                        .map(at -> Stream.of(
                                        at.matches.stream()
                                                .map(match -> match.entry().id()),
                                        at.candidates.stream().map(entry -> entry.id() + "?"),
                                        at.repeats.stream().map(entry -> entry.id() + "+"))
                                .flatMap(ids -> ids)
                                .collect(joining(" ")))
                        .collect(joining(" | "));
    }

    private void payout(String id, String reference, int sent, long amount, @Nullable Integer failed) {
        String key = "payout_" + payouts.size();
        payouts.add(new StoredPayout(
                key,
                "shop",
                id.isEmpty() ? key : id,
                id.isEmpty() ? reference.replaceAll(".*(batch \\d+).*", "$1") : id,
                "",
                amount,
                EUR,
                StoredPayout.Basis.ROW,
                reference,
                start(sent),
                null,
                failed == null ? null : start(failed),
                null,
                failed == null ? PayoutState.IN_TRANSIT : PayoutState.FAILED));
    }

    private void entry(int day, long amount, String text, Part... parts) {
        entries.add(new StoredEntry(
                String.valueOf(entries.size()),
                "",
                EUR,
                amount,
                day(day),
                start(day),
                "",
                text,
                false,
                List.of(parts),
                Instant.EPOCH));
    }

    private static Instant start(int day) {
        return day(day).atStartOfDay(ZoneOffset.UTC).toInstant();
    }

    private static LocalDate day(int day) {
        return LocalDate.of(2024, 3, 1).plusDays(day - 1L);
    }
}

package dev.semel.admin.change;

import static java.util.stream.Collectors.joining;

import dev.semel.core.Money;
import dev.semel.ledger.accounts.Accounts;
import dev.semel.ledger.general.JournalWatch;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a change would do. It is made only while its effect is still the one that was shown.
 *
 * @param money how far each balance or total moves
 * @param notes what else it does, in words
 */
public record Effect(List<Moved> money, List<String> notes) {
    /**
     * One balance or total.
     *
     * @param of an account of the chart, where a debit is positive, or a total such as captured
     * @param amount signed minor units
     */
    public record Moved(String source, @Nullable String subAccount, String of, String currency, BigInteger amount) {
        String inMajorUnits() {
            return Money.inMajorUnits(amount, Money.currency(currency)).toPlainString();
        }

        @Override
        public String toString() {
            return "%s %s %s%s %s".formatted(source, of, amount.signum() > 0 ? "+" : "", inMajorUnits(), currency);
        }
    }

    static Effect of(JournalWatch.Watched<?> watched, Accounts accounts, List<String> notes) {
        return new Effect(
                watched.shifts().stream()
                        .map(shift -> new Moved(
                                accounts.sourceOf(shift.account()),
                                shift.subAccount().isEmpty() ? null : shift.subAccount(),
                                shift.ledgerAccount().name() + (shift.month().isEmpty() ? "" : " in " + shift.month()),
                                shift.currency(),
                                shift.amount()))
                        .toList(),
                notes);
    }

    /** Those of a payment's three totals that move. */
    static Stream<Moved> totals(
            String source,
            @Nullable String subAccount,
            String currency,
            Number captured,
            Number refunded,
            Number chargedBack) {
        return Stream.of(
                        Map.entry("captured", captured),
                        Map.entry("refunded", refunded),
                        Map.entry("charged back", chargedBack))
                .map(total -> new Moved(
                        source,
                        subAccount,
                        total.getKey(),
                        currency,
                        new BigInteger(total.getValue().toString())))
                .filter(moved -> moved.amount().signum() != 0);
    }

    /** The first few amounts, for one line. */
    public String inBrief() {
        int shown = 4;
        return money.isEmpty()
                ? "no money moves"
                : money.stream().limit(shown).map(Moved::toString).collect(joining(", "))
                        + (money.size() > shown ? " and %d more".formatted(money.size() - shown) : "");
    }
}

package dev.semel.admin.change;

import static java.util.stream.Collectors.joining;

import dev.semel.ledger.accounts.Accounts;
import dev.semel.ledger.general.JournalWatch;
import dev.semel.ledger.outbox.PaymentChange;
import dev.semel.ledger.query.PaymentView;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** What an import moves, month by month and payment by payment, so that changes which cancel out in sum still show. */
final class ImportShifts {
    private static final int LISTED = 100;

    private final Map<JournalWatch.BalanceShift, BigInteger> sums =
            new TreeMap<>(Comparator.comparing(JournalWatch.BalanceShift::subAccount)
                    .thenComparing(JournalWatch.BalanceShift::currency)
                    .thenComparing(JournalWatch.BalanceShift::month)
                    .thenComparing(JournalWatch.BalanceShift::ledgerAccount));
    private final SortedSet<String> replaced = new TreeSet<>();

    void add(JournalWatch.Watched<List<PaymentChange>> batch) {
        batch.shifts().forEach(shift -> sums.merge(shift, shift.amount(), BigInteger::add));
        batch.result().forEach(this::note);
    }

    private void note(PaymentChange change) {
        PaymentView before = change.before();
        if (before != null) {
            replaced.add("%s had %s, and gets %s"
                    .formatted(change.after().providerId(), figures(before), figures(change.after())));
            if (replaced.size() > LISTED) {
                replaced.remove(replaced.last());
            }
        }
    }

    Effect effect(Accounts accounts, List<String> notes) {
        List<JournalWatch.BalanceShift> shifts = new ArrayList<>();
        sums.forEach((place, sum) -> shifts.add(new JournalWatch.BalanceShift(
                place.account(), place.subAccount(), place.currency(), place.ledgerAccount(), place.month(), sum)));
        shifts.removeIf(shift -> shift.amount().signum() == 0);
        return Effect.of(
                new JournalWatch.Watched<>(notes, shifts),
                accounts,
                Stream.concat(notes.stream(), replaced.stream()).toList());
    }

    private static String figures(PaymentView payment) {
        String figures = totals(payment)
                .map(total -> total.of() + " " + total.inMajorUnits() + " " + total.currency())
                .collect(joining(" and "));
        return figures.isEmpty() ? "no money" : figures;
    }

    private static Stream<Effect.Moved> totals(PaymentView payment) {
        String currency = payment.currency();
        return currency == null
                ? Stream.empty()
                : Effect.totals(
                        payment.source(),
                        null,
                        currency,
                        payment.captured(),
                        payment.refunded(),
                        payment.chargedBack());
    }
}

package dev.semel.admin.change;

import java.math.BigInteger;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import dev.semel.ledger.outbox.PaymentChange;
import dev.semel.ledger.query.PaymentView;
import java.util.stream.Stream;
import java.util.TreeMap;
import java.util.TreeSet;
import java.time.YearMonth;
import java.time.ZoneOffset;
import static java.util.stream.Collectors.joining;
import java.util.SortedSet;

/** What an import moves, by the month in which each payment was made, so that changes which cancel out in sum still show. */
final class ImportShifts {
    private static final int LISTED = 100;

    private final Map<Effect.Moved, BigInteger> sums =
            new TreeMap<>(Comparator.comparing(Effect.Moved::currency).thenComparing(Effect.Moved::of));
    private final SortedSet<String> replaced = new TreeSet<>();

    void add(PaymentChange change) {
        add(change.after(), 1);
        PaymentView before = change.before();
        if (before != null) {
            add(before, -1);
            replaced.add("%s had %s, and gets %s".formatted(change.after().providerId(), figures(before), figures(change.after())));
            if (replaced.size() > LISTED) {
                replaced.remove(replaced.last());
            }
        }
    }

    Effect effect(List<String> notes) {
        return new Effect(
                sums.entrySet().stream()
                        .filter(sum -> sum.getValue().signum() != 0)
                        .map(sum -> new Effect.Moved(sum.getKey().source(), null, sum.getKey().of(), sum.getKey().currency(), sum.getValue()))
                        .toList(),
                Stream.concat(notes.stream(), replaced.stream()).toList());
    }

    private void add(PaymentView payment, int sign) {
        YearMonth month = YearMonth.from(payment.createdAt().atOffset(ZoneOffset.UTC));
        totals(payment).forEach(total -> sums.merge(
                new Effect.Moved(total.source(), null, total.of() + ", payments of " + month, total.currency(), BigInteger.ZERO),
                total.amount().multiply(BigInteger.valueOf(sign)),
                BigInteger::add));
    }

    private static String figures(PaymentView payment) {
        String figures = totals(payment).map(total -> total.of() + " " + total.inMajorUnits() + " " + total.currency()).collect(joining(" and "));
        return figures.isEmpty() ? "no money" : figures;
    }

    private static Stream<Effect.Moved> totals(PaymentView payment) {
        String currency = payment.currency();
        return currency == null
                ? Stream.empty()
                : Effect.totals(payment.source(), null, currency, payment.captured(), payment.refunded(), payment.chargedBack());
    }
}

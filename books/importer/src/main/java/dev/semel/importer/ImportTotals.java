package dev.semel.importer;

import dev.semel.ledger.outbox.PaymentChange;
import dev.semel.ledger.query.PaymentView;
import java.math.BigInteger;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an import has done so far.
 *
 * @param changed payments whose earlier import was replaced
 * @param sinceStart payments made since the source's start, which are compared and never imported
 * @param booked what the journal gained, by currency
 * @param doubts imported payments that do not add up
 * @param differences payments since the start on which the file and the ledger disagree
 */
public record ImportTotals(
        long added,
        long changed,
        long unchanged,
        long sinceStart,
        List<Sum> booked,
        Findings doubts,
        Findings differences) {
    static final ImportTotals NONE =
            new ImportTotals(0, 0, 0, 0, List.of(), Findings.of(List.of()), Findings.of(List.of()));

    public record Sum(String currency, BigInteger captured, BigInteger refunded, BigInteger chargedBack) {
        static List<Sum> movedBy(List<PaymentChange> changes) {
            return byCurrency(changes.stream()
                    .flatMap(change -> Stream.concat(of(change.before(), -1), of(change.after(), 1))));
        }

        private static Stream<Sum> of(@Nullable PaymentView payment, int sign) {
            return payment == null || payment.currency() == null
                    ? Stream.empty()
                    : Stream.of(new Sum(
                            payment.currency(),
                            BigInteger.valueOf(sign * payment.captured()),
                            BigInteger.valueOf(sign * payment.refunded()),
                            BigInteger.valueOf(sign * payment.chargedBack())));
        }

        static List<Sum> byCurrency(Stream<Sum> sums) {
            return List.copyOf(sums.collect(Collectors.toMap(Sum::currency, sum -> sum, Sum::plus, TreeMap::new))
                    .values());
        }

        private Sum plus(Sum other) {
            return new Sum(
                    currency,
                    captured.add(other.captured),
                    refunded.add(other.refunded),
                    chargedBack.add(other.chargedBack));
        }
    }

    public record Finding(String providerId, String what) {}

    public record Findings(long count, List<Finding> first) {
        private static final int SHOWN = 20;

        static Findings of(List<Finding> all) {
            return new Findings(all.size(), all);
        }

        Findings plus(Findings other) {
            return new Findings(
                    count + other.count,
                    Stream.concat(first.stream(), other.first.stream())
                            .limit(SHOWN)
                            .toList());
        }
    }

    long payments() {
        return added + changed + unchanged + sinceStart;
    }

    ImportTotals plus(ImportTotals other) {
        return new ImportTotals(
                added + other.added,
                changed + other.changed,
                unchanged + other.unchanged,
                sinceStart + other.sinceStart,
                Sum.byCurrency(Stream.concat(booked.stream(), other.booked.stream())),
                doubts.plus(other.doubts),
                differences.plus(other.differences));
    }
}

package dev.semel.reconciliation.store;

import dev.semel.core.Money;
import dev.semel.database.Sql;
import dev.semel.providers.report.LineKind;
import dev.semel.reconciliation.report.ReportSummary;
import java.math.BigInteger;
import java.util.Currency;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Adds the staged lines up, and checks them against each other. */
public final class StagedTotals {
    private static final int MOST_PAYOUTS = 1_000;
    private static final int MOST_FAULTS = 10;
    static final String MOVEMENTS = Stream.of(LineKind.values())
            .filter(kind -> kind.movement().isPresent())
            .map(LineKind::name)
            .collect(Collectors.joining("', '", "kind IN ('", "')"));

    private final Sql sql;

    public StagedTotals(Sql sql) {
        this.sql = sql;
        sql.update("""
                CREATE TEMPORARY TABLE batches ON COMMIT DROP AS
                SELECT payout, sub_account, settled_currency AS currency, min(position) AS position, count(*) AS lines,
                       count(*) FILTER (WHERE %1$s) AS movements, bool_or(whole_batch) AS whole,
                       sum(net) AS left_over,
                       coalesce(-sum(net) FILTER (WHERE kind = 'PAYOUT' AND net < 0), 0) AS stated,
                       coalesce(-sum(net) FILTER (WHERE kind = 'PAYOUT'), 0) AS paid_out,
                       bool_or(kind <> 'PAYOUT') AS itemized,
                       coalesce(sum(gross) FILTER (WHERE %1$s), 0) AS gross,
                       coalesce(sum(fee) FILTER (WHERE kind <> 'PAYOUT'), 0) AS fees,
                       coalesce(sum(gross) FILTER (WHERE NOT %1$s AND kind <> 'PAYOUT'), 0) AS adjustments
                FROM staged GROUP BY 1, 2, 3
                """.formatted(MOVEMENTS));
    }

    public long lines() {
        return sql.number("SELECT coalesce(sum(lines), 0) FROM batches");
    }

    public long movements() {
        return sql.number("SELECT coalesce(sum(movements), 0) FROM batches");
    }

    public List<ReportSummary.Total> totals() {
        return sql.list("""
                SELECT currency, sum(gross) AS gross, sum(fees) AS fees, sum(adjustments) AS adjustments, sum(left_over + paid_out) AS net,
                       sum(paid_out + CASE WHEN stated = 0 AND payout <> '' AND NOT whole THEN left_over ELSE 0 END) AS payouts
                FROM batches GROUP BY currency ORDER BY currency
                """, ReportSummary.Total.class);
    }

    public List<ReportSummary.Payout> payouts() {
        return sql.list("""
                SELECT payout AS id, sub_account, currency, stated > 0 AS stated, CASE WHEN stated > 0 THEN stated ELSE left_over END AS amount
                FROM batches WHERE stated > 0 OR (payout <> '' AND itemized AND NOT whole) ORDER BY position LIMIT ?
                """, ReportSummary.Payout.class, MOST_PAYOUTS);
    }

    /** A manual payout has no lines of its own, so only payouts that have lines are checked. */
    public List<String> faults() {
        List<Sum> lines = sql.list("""
                SELECT file || ', line ' || number AS place, settled_currency AS currency, gross - fee AS due, net AS stated
                FROM staged WHERE gross - fee <> net ORDER BY position + 0 LIMIT ?
                """, Sum.class, MOST_FAULTS);
        List<Sum> payouts = sql.list("""
                SELECT concat_ws(' of ', coalesce(nullif(payout, ''), 'the report'), nullif(sub_account, '')) AS place, currency, left_over + stated AS due, stated
                FROM batches WHERE left_over <> 0 AND (whole OR (stated > 0 AND itemized AND payout <> '')) ORDER BY position LIMIT ?
                """, Sum.class, MOST_FAULTS);
        return Stream.concat(
                        lines.stream().map(sum -> sum.describe("%s: gross less fees is %s, and net is %s")),
                        payouts.stream().map(sum -> sum.describe("%s: its lines come to %s, and %s is paid out")))
                .toList();
    }

    private record Sum(String place, Currency currency, BigInteger due, BigInteger stated) {
        String describe(String sentence) {
            return sentence.formatted(place, money(due), money(stated));
        }

        private String money(BigInteger minorUnits) {
            return Money.inMajorUnits(minorUnits, currency).toPlainString() + " " + currency;
        }
    }
}

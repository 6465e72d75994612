package dev.semel.reconciliation;

import static java.util.Objects.requireNonNull;

import dev.semel.core.Money;
import dev.semel.database.Sql;
import dev.semel.database.jobs.Jobs;
import dev.semel.reconciliation.report.ReportSummary;
import dev.semel.reconciliation.store.ResultSheet;
import dev.semel.reconciliation.store.RunResults;
import dev.semel.sheets.WorkbookWriter;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** A finished run as a workbook: its outcome, its totals, its payouts and its lines. */
public final class ResultWorkbook {
    private ResultWorkbook() {}

    /** Writes the page at a cursor, or the first, and returns the next page's cursor. */
    public static @Nullable String page(Sql sql, String run, @Nullable String cursor, WorkbookWriter workbook) {
        if (cursor == null) {
            Reconciler.Outcome outcome = requireNonNull(
                    Jobs.find(sql, run).orElseThrow().as(Reconciler.KIND).result());
            summary(workbook, outcome);
            totals(workbook, outcome.summary());
        }
        return ResultSheet.page(sql, run, cursor, workbook);
    }

    private static void summary(WorkbookWriter workbook, Reconciler.Outcome outcome) {
        ReportSummary summary = outcome.summary();
        RunResults.Counts counts = outcome.counts();
        workbook.sheet("Summary", "reconciliation", outcome.id())
                .row("source", outcome.source())
                .row("agrees", outcome.agrees() ? "yes" : "no")
                .row("adds_up", summary.addsUp() ? "yes" : "no")
                .row("lines", summary.lines())
                .row("added", summary.added())
                .row("restated", summary.restated())
                .row("matched", counts.matched())
                .row("discrepancies", counts.discrepancyCount())
                .row("resolved", counts.resolved())
                .row("before_start", counts.beforeStart());
        summary.files().forEach(file -> workbook.row("file", file.name(), file.format()));
        summary.faults().forEach(fault -> workbook.row("fault", fault));
        summary.notes().forEach(note -> workbook.row("note", note));
    }

    private static void totals(WorkbookWriter workbook, ReportSummary summary) {
        workbook.sheet("Totals", "currency", "gross", "fees", "adjustments", "net", "payouts");
        for (ReportSummary.Total sum : summary.totals()) {
            String code = sum.currency();
            workbook.row(
                    code,
                    major(sum.gross(), code),
                    major(sum.fees(), code),
                    major(sum.adjustments(), code),
                    major(sum.net(), code),
                    major(sum.payouts(), code));
        }
        workbook.sheet("Payouts", "payout", "sub_account", "currency", "amount", "stated");
        for (ReportSummary.Payout payout : summary.payouts()) {
            workbook.row(
                    payout.id(),
                    payout.subAccount(),
                    payout.currency(),
                    major(payout.amount(), payout.currency()),
                    payout.stated() ? "yes" : "no");
        }
    }

    private static BigDecimal major(BigInteger minorUnits, String currency) {
        return Money.inMajorUnits(minorUnits, Money.currency(currency));
    }
}

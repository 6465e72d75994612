package dev.semel.reconciliation.store;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.semel.common.BadInputException;
import dev.semel.core.Money;
import dev.semel.database.Sql;
import dev.semel.ledger.cases.CaseEvidence;
import dev.semel.ledger.cases.CaseKind;
import dev.semel.providers.report.Line;
import dev.semel.providers.report.LineKind;
import dev.semel.sheets.RowWriter;
import dev.semel.sheets.SheetPage;
import dev.semel.sheets.SheetWriter;
import dev.semel.sheets.WorkbookWriter;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Currency;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jdbi.v3.core.mapper.Nested;
import org.jspecify.annotations.Nullable;

/** A run as a table for the finance team: each line with its outcome, and then what only the ledger has. */
public final class ResultSheet {
    private static final List<String> COLUMNS = List.of("""
            status file line time movement type provider_id movement_id order_id currency report_amount ledger_amount
            settled_currency gross fee net payout case_id summary""".split("\\s", -1));
    private static final int PAGE = 5_000;
    private static final Pattern CURSOR = Pattern.compile("(lines|ledger)\\.(\\d{1,18})");
    /** The sheet has one word for these, and its column {@code type} tells them apart. */
    private static final Set<LineKind> ADJUSTMENTS =
            EnumSet.of(LineKind.RESERVE, LineKind.CONVERSION, LineKind.CARRY_OVER);

    private static final String CASE =
            "LEFT JOIN LATERAL (SELECT kind AS case_kind, summary, evidence FROM cases WHERE id = x.case_id OFFSET 0) c ON true ";

    /** A row of the run, and its case if it has one. */
    private record Outcome(
            long position,
            @Nullable String runFile,
            @Nullable Long runNumber,
            boolean blamesLine,
            @Nullable String caseId,
            boolean isOpen,
            @Nullable CaseKind caseKind,
            @Nullable String summary,
            CaseEvidence.@Nullable Mismatch evidence) {
        String caseStatus() {
            return isOpen ? String.valueOf(caseKind) : "resolved";
        }
    }

    private record LineOutcome(
            @Nested SettlementLines.Row line, @Nested Outcome outcome) {}

    private final RowWriter sheet;

    private ResultSheet(RowWriter sheet) {
        this.sheet = sheet;
    }

    public static SheetPage page(Sql sql, String run, @Nullable String cursor) {
        SheetWriter csv = new SheetWriter();
        if (cursor == null) {
            csv.row(COLUMNS.toArray());
        }
        String next = new ResultSheet(csv).write(sql, run, cursor);
        return new SheetPage(csv.take(), next);
    }

    /** Adds the same page to a workbook, and returns the next page's cursor. */
    public static @Nullable String page(Sql sql, String run, @Nullable String cursor, WorkbookWriter workbook) {
        if (cursor == null) {
            workbook.sheet("Lines", COLUMNS.toArray(String[]::new));
        }
        return new ResultSheet(workbook).write(sql, run, cursor);
    }

    private @Nullable String write(Sql sql, String run, @Nullable String cursor) {
        Matcher place = CURSOR.matcher(requireNonNullElse(cursor, "lines.0"));
        if (!place.matches()) {
            throw new BadInputException("cursor must be the next_cursor of an earlier answer");
        }
        sql.update("SET LOCAL enable_seqscan = off");
        long after = Long.parseLong(place.group(2));
        boolean inLines = place.group(1).equals("lines");
        List<Long> written = inLines ? lines(sql, run, after) : ledgerOnly(sql, run, after);
        return written.size() == PAGE ? place.group(1) + "." + written.get(PAGE - 1) : inLines ? "ledger.0" : null;
    }

    private List<Long> lines(Sql sql, String run, long after) {
        return sql.stream(
                        """
                SELECT r.position, r.file AS run_file, r.number AS run_number, l.*, x.*, c.*
                FROM (SELECT * FROM reconciliation_rows WHERE run = ? AND position > ? ORDER BY position LIMIT ?) r
                CROSS JOIN LATERAL (SELECT %s, imported_at FROM settlement_lines WHERE id = r.line_id OFFSET 0) l
                LEFT JOIN LATERAL (SELECT blames_line, case_id, is_open FROM reconciliation_results WHERE run = r.run AND row_position = r.position AND blames_line OFFSET 0) x ON true
                """.formatted(SettlementLines.FIELDS) + CASE + "ORDER BY r.position",
                        LineOutcome.class,
                        run,
                        after,
                        PAGE)
                .map(row -> writeLine(row.line().stored().line(), row.outcome()))
                .toList();
    }

    private List<Long> ledgerOnly(Sql sql, String run, long after) {
        return sql.stream("""
                SELECT x.*, c.*, r.*
                FROM (SELECT position, row_position, blames_line, case_id, is_open FROM reconciliation_results WHERE run = ? AND position > ? AND NOT blames_line ORDER BY position LIMIT ?) x
                LEFT JOIN LATERAL (SELECT file AS run_file, number AS run_number FROM reconciliation_rows WHERE run = ? AND position = x.row_position OFFSET 0) r ON true
                """ + CASE + "ORDER BY x.position", Outcome.class, run, after, PAGE, run)
                .map(this::writeLedgerOnly)
                .toList();
    }

    private long writeLine(Line line, Outcome row) {
        Line.Settlement settled = line.settlement();
        boolean isMovement = line.kind().movement().isPresent();
        BigDecimal amount = major(line.amount().minorUnits(), line.amount().currency());
        boolean matched = isMovement && !row.blamesLine();
        String status = matched
                ? "matched"
                : !row.blamesLine() ? "not_a_payment" : row.caseId() == null ? "before_start" : row.caseStatus();
        sheet.row(
                status,
                row.runFile(),
                row.runNumber(),
                line.at(),
                ADJUSTMENTS.contains(line.kind()) ? LineKind.ADJUSTMENT : line.kind(),
                line.type(),
                line.names().payment(),
                line.names().movement(),
                line.names().order(),
                line.amount().currency(),
                amount,
                matched ? amount : ledgerAmount(row.evidence(), line.amount().currency()),
                settled.currency(),
                major(settled.gross(), settled.currency()),
                major(settled.fee(), settled.currency()),
                major(settled.net(), settled.currency()),
                settled.payout(),
                row.caseId(),
                row.summary());
        return row.position();
    }

    private long writeLedgerOnly(Outcome row) {
        CaseEvidence.Mismatch evidence = requireNonNull(row.evidence());
        Currency currency = Money.currency(requireNonNullElse(evidence.ledgerCurrency(), evidence.reportCurrency()));
        sheet.row(
                row.caseStatus(),
                row.runFile(),
                row.runNumber(),
                evidence.occurredAt(),
                evidence.movement().replace(' ', '_'),
                null,
                evidence.providerId(),
                evidence.movementId(),
                null,
                currency,
                null,
                ledgerAmount(evidence, currency),
                null,
                null,
                null,
                null,
                null,
                row.caseId(),
                row.summary());
        return row.position();
    }

    /** An amount in another currency than the row's is in the summary only. */
    private static @Nullable BigDecimal ledgerAmount(CaseEvidence.@Nullable Mismatch evidence, Currency currency) {
        return evidence != null && currency.getCurrencyCode().equals(evidence.ledgerCurrency())
                ? major(requireNonNull(evidence.ledgerAmount()), currency)
                : null;
    }

    private static BigDecimal major(long minorUnits, Currency currency) {
        return Money.inMajorUnits(BigInteger.valueOf(minorUnits), currency);
    }
}

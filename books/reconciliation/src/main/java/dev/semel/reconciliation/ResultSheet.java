package dev.semel.reconciliation;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.semel.common.BadInputException;
import dev.semel.common.Json;
import dev.semel.core.Money;
import dev.semel.database.Row;
import dev.semel.database.Sql;
import dev.semel.ledger.cases.CaseEvidence;
import dev.semel.ledger.cases.CaseKind;
import dev.semel.providers.report.Line;
import dev.semel.sheets.SheetPage;
import dev.semel.sheets.SheetWriter;
import java.math.BigDecimal;
import java.util.Currency;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A run as CSV for the finance team: each line with its outcome, and then what only the ledger has. */
public final class ResultSheet {
    private static final int PAGE = 5_000;
    private static final Pattern CURSOR = Pattern.compile("(lines|ledger)\\.(\\d{1,18})");
    private static final String CASE =
            "LEFT JOIN LATERAL (SELECT kind AS case_kind, summary, evidence FROM cases WHERE id = x.case_id OFFSET 0) c ON true ";

    private final SheetWriter sheet = new SheetWriter();

    private ResultSheet() {}

    public static SheetPage page(Sql sql, String run, @Nullable String cursor) {
        Matcher place = CURSOR.matcher(requireNonNullElse(cursor, "lines.0"));
        if (!place.matches()) {
            throw new BadInputException("cursor must be the next_cursor of an earlier answer");
        }
        ResultSheet writer = new ResultSheet();
        if (cursor == null) {
            writer.sheet.row(
                    "status",
                    "file",
                    "line",
                    "time",
                    "movement",
                    "type",
                    "provider_id",
                    "movement_id",
                    "order_id",
                    "currency",
                    "report_amount",
                    "ledger_amount",
                    "settled_currency",
                    "gross",
                    "fee",
                    "net",
                    "payout",
                    "case_id",
                    "summary");
        }
        sql.update("SET LOCAL enable_seqscan = off");
        long after = Long.parseLong(place.group(2));
        boolean inLines = place.group(1).equals("lines");
        List<Long> written = inLines ? writer.lines(sql, run, after) : writer.ledgerOnly(sql, run, after);
        String next =
                written.size() == PAGE ? place.group(1) + "." + written.get(PAGE - 1) : inLines ? "ledger.0" : null;
        return new SheetPage(writer.sheet.take(), next);
    }

    private List<Long> lines(Sql sql, String run, long after) {
        return sql.list(
                """
                SELECT r.position, r.file AS run_file, r.number AS run_number, l.*, x.*, c.*
                FROM (SELECT * FROM reconciliation_rows WHERE run = ? AND position > ? ORDER BY position LIMIT ?) r
                CROSS JOIN LATERAL (SELECT %s, imported_at FROM settlement_lines WHERE id = r.line_id OFFSET 0) l
                LEFT JOIN LATERAL (SELECT blames_line, case_id, is_open FROM reconciliation_results WHERE run = r.run AND row_position = r.position AND blames_line OFFSET 0) x ON true
                """.formatted(StoredLine.FIELDS) + CASE + "ORDER BY r.position", this::writeLine, run, after, PAGE);
    }

    private List<Long> ledgerOnly(Sql sql, String run, long after) {
        return sql.list("""
                SELECT x.*, c.*, r.*
                FROM (SELECT position, row_position, case_id, is_open FROM reconciliation_results WHERE run = ? AND position > ? AND NOT blames_line ORDER BY position LIMIT ?) x
                LEFT JOIN LATERAL (SELECT file, number FROM reconciliation_rows WHERE run = ? AND position = x.row_position OFFSET 0) r ON true
                """ + CASE + "ORDER BY x.position", this::writeLedgerOnly, run, after, PAGE, run);
    }

    private long writeLine(Row row) {
        Line line = StoredLine.read(row).line();
        Line.Settlement settled = line.settlement();
        boolean isMovement = line.kind().movement().isPresent();
        BigDecimal amount = major(line.amount().minorUnits(), line.amount().currency());
        boolean matched = isMovement && !row.flag("blames_line");
        String status = matched
                ? "matched"
                : !row.flag("blames_line")
                        ? "not_a_payment"
                        : row.optionalText("case_id") == null ? "before_start" : status(row);
        sheet.row(
                status,
                row.text("run_file"),
                row.number("run_number"),
                line.at(),
                line.kind(),
                line.type(),
                line.names().payment(),
                line.names().movement(),
                line.names().order(),
                line.amount().currency(),
                amount,
                matched ? amount : ledgerAmount(evidence(row), line.amount().currency()),
                settled.currency(),
                major(settled.gross(), settled.currency()),
                major(settled.fee(), settled.currency()),
                major(settled.net(), settled.currency()),
                settled.payout(),
                row.optionalText("case_id"),
                row.optionalText("summary"));
        return row.number("position");
    }

    private long writeLedgerOnly(Row row) {
        CaseEvidence.Mismatch evidence = requireNonNull(evidence(row));
        Currency currency = Money.currency(requireNonNullElse(evidence.ledgerCurrency(), evidence.reportCurrency()));
        sheet.row(
                status(row),
                row.optionalText("file"),
                row.optionalNumber("number"),
                evidence.occurredAt().toString(),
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
                row.text("case_id"),
                row.text("summary"));
        return row.number("position");
    }

    private static String status(Row row) {
        return row.flag("is_open") ? row.constant("case_kind", CaseKind.class).toString() : "resolved";
    }

    private static CaseEvidence.@Nullable Mismatch evidence(Row row) {
        String stored = row.optionalText("evidence");
        return stored == null ? null : Json.read(stored, CaseEvidence.Mismatch.class);
    }

    /** An amount in another currency than the row's is in the summary only. */
    private static @Nullable BigDecimal ledgerAmount(CaseEvidence.@Nullable Mismatch evidence, Currency currency) {
        return evidence != null && currency.getCurrencyCode().equals(evidence.ledgerCurrency())
                ? major(requireNonNull(evidence.ledgerAmount()), currency)
                : null;
    }

    private static BigDecimal major(long minorUnits, Currency currency) {
        return BigDecimal.valueOf(minorUnits, currency.getDefaultFractionDigits());
    }
}

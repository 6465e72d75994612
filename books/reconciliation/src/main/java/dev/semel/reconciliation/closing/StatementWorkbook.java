package dev.semel.reconciliation.closing;

import dev.semel.core.Money;
import dev.semel.reconciliation.closing.MonthStatement.MonthClosure;
import dev.semel.reconciliation.closing.MonthStatement.ProviderMonth;
import dev.semel.sheets.WorkbookWriter;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A month's statement as a workbook, with its amounts in major units. */
public final class StatementWorkbook {
    private StatementWorkbook() {}

    public static void write(MonthStatement statement, WorkbookWriter workbook) {
        summary(statement, workbook);
        workbook.sheet("Statement", "source", "sub_account", "currency", "line", "amount", "of_which_late");
        statement.data().forEach(row -> clearing(row, workbook));
        workbook.sheet(
                "Accounts",
                "source",
                "sub_account",
                "currency",
                "account",
                "opening_balance",
                "change",
                "closing_balance");
        for (ProviderMonth row : statement.data()) {
            String code = row.currency();
            row.accounts()
                    .forEach(sum -> workbook.row(
                            row.source(),
                            row.subAccount(),
                            code,
                            sum.account(),
                            major(sum.openingBalance(), code),
                            major(sum.change(), code),
                            major(sum.closingBalance(), code)));
        }
        items("Differences", statement.differences(), workbook);
        items("Timing", statement.timing(), workbook);
        workbook.sheet(
                "Late entries",
                "source",
                "sub_account",
                "currency",
                "occurred_at",
                "kind",
                "debit",
                "credit",
                "amount",
                "subject");
        statement
                .lateEntries()
                .forEach(entry -> workbook.row(
                        entry.source(),
                        entry.subAccount(),
                        entry.currency(),
                        entry.occurredAt(),
                        entry.kind(),
                        entry.debit(),
                        entry.credit(),
                        major(BigInteger.valueOf(entry.amount()), entry.currency()),
                        entry.subject()));
    }

    private static void summary(MonthStatement statement, WorkbookWriter workbook) {
        MonthClosure closed = statement.closed();
        workbook.sheet("Summary", "month", statement.month())
                .row("time_zone", statement.timeZone())
                .row("ties", statement.ties() ? "yes" : "no")
                .row("differences", statement.differences().size())
                .row("closed", closed == null ? "no" : "yes");
        if (closed != null) {
            workbook.row("closed_at", closed.closedAt())
                    .row("closed_by", closed.closedBy())
                    .row("reason", closed.reason());
        }
    }

    private static void clearing(ProviderMonth row, WorkbookWriter workbook) {
        String code = row.currency();
        workbook.row(row.source(), row.subAccount(), code, "opening balance", major(row.openingBalance(), code));
        row.movements()
                .forEach(sum -> workbook.row(
                        row.source(),
                        row.subAccount(),
                        code,
                        sum.kind().words(),
                        major(sum.amount(), code),
                        major(sum.late(), code)));
        workbook.row(row.source(), row.subAccount(), code, "closing balance", major(row.closingBalance(), code));
        workbook.row(
                row.source(),
                row.subAccount(),
                code,
                "provider's balance by its lines",
                major(row.providerBalance(), code));
        workbook.row(
                row.source(),
                row.subAccount(),
                code,
                "provider's balance as confirmed",
                major(row.confirmedBalance(), code));
    }

    private static void items(String name, List<TieItem> items, WorkbookWriter workbook) {
        workbook.sheet(
                name,
                "source",
                "sub_account",
                "currency",
                "kind",
                "amount",
                "count",
                "summary",
                "next_step",
                "examples");
        items.forEach(item -> workbook.row(
                item.source(),
                item.subAccount(),
                item.currency(),
                item.kind(),
                major(item.amount(), item.currency()),
                item.count(),
                item.summary(),
                item.nextStep(),
                String.join("; ", item.examples())));
    }

    private static @Nullable BigDecimal major(@Nullable BigInteger minorUnits, @Nullable String currency) {
        return minorUnits == null || currency == null ? null : Money.inMajorUnits(minorUnits, Money.currency(currency));
    }
}

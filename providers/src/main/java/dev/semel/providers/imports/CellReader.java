package dev.semel.providers.imports;

import dev.semel.core.Fact.ReferenceKind;
import dev.semel.core.Money;
import dev.semel.sheets.AmountParser;
import dev.semel.sheets.Column;
import dev.semel.sheets.Sheet;
import dev.semel.sheets.SheetRow;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Currency;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Reads the cells that every format has, under the operator's options. */
public final class CellReader {
    private final AmountParser amounts;
    private final ImportOptions options;
    private final Map<ReferenceKind, List<Column>> references = new EnumMap<>(ReferenceKind.class);

    public CellReader(Sheet sheet, ImportOptions options, Column... amountColumns) {
        this.amounts = sheet.amounts(amountColumns);
        this.options = options;
        if (options.orderColumn() != null) {
            reference(ReferenceKind.ORDER, sheet.header().required(options.orderColumn()));
        }
    }

    /** Of several columns for one kind, the first that has a value counts. */
    public void reference(ReferenceKind kind, Column column) {
        references.computeIfAbsent(kind, none -> new ArrayList<>()).add(column);
    }

    public Map<ReferenceKind, String> references(SheetRow row) {
        Map<ReferenceKind, String> found = new EnumMap<>(ReferenceKind.class);
        references.forEach((kind, columns) -> columns.stream()
                .filter(column -> !row.text(column).isEmpty())
                .findFirst()
                .ifPresent(column -> found.put(kind, row.identifier(column))));
        if (options.subAccount() != null) {
            found.putIfAbsent(ReferenceKind.SUB_ACCOUNT, options.subAccount());
        }
        return found;
    }

    public Money requiredAmount(SheetRow row, Column column, Currency currency) {
        if (row.text(column).isEmpty()) {
            throw row.problem(column, "is empty");
        }
        return new Money(amount(row, column, currency), currency);
    }

    /** Zero if the cell is empty. */
    public long amount(SheetRow row, Column column, Currency currency) {
        long amount = options.minorUnits() ? whole(row, column, currency) : amounts.minorUnits(row, column, currency);
        if (amount < 0) {
            throw row.problem(column, "is negative; refunds and chargebacks are positive totals in their own columns");
        }
        return amount;
    }

    public long refunded(SheetRow row, Column column, Currency currency, long captured) {
        long refunded = amount(row, column, currency);
        if (refunded > captured) {
            throw row.problem(column, "is more than was captured");
        }
        return refunded;
    }

    private long whole(SheetRow row, Column column, Currency currency) {
        BigDecimal number = amounts.decimal(row, column, currency);
        if (number.stripTrailingZeros().scale() > 0) {
            throw row.problem(column, "is not a whole number, though --minor-units was given");
        }
        return number.longValueExact();
    }
}

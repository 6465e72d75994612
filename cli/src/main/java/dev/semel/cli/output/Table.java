package dev.semel.cli.output;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rows in aligned columns. A heading that begins with {@code >} aligns its column to the right. */
public final class Table {
    private final List<String> headings;
    private final List<List<String>> rows = new ArrayList<>();

    public Table(String... headings) {
        this.headings = List.of(headings);
    }

    /** Names on the left and values on the right. */
    public static Table ofFields() {
        return new Table("", "");
    }

    public Table row(@Nullable Object... cells) {
        rows.add(new ArrayList<>(
                Stream.of(cells).map(CellFormat::text).map(Terminal::safe).toList()));
        return this;
    }

    /** Ends the last row with a cell for the currency, and one for each amount in it. */
    public void amounts(@Nullable String currency, Number... minorUnits) {
        List<String> row = rows.get(rows.size() - 1);
        row.add(Terminal.safe(CellFormat.text(currency)));
        Stream.of(minorUnits).forEach(amount -> row.add(CellFormat.amount(amount, currency)));
    }

    /** Adds a row unless the value is null. */
    public Table field(String name, @Nullable Object value) {
        return value == null ? this : row(name, value);
    }

    public void printOr(String ifEmpty) {
        if (rows.isEmpty()) {
            Terminal.line(ifEmpty);
        } else {
            print();
        }
    }

    /** Prints a blank line and the table, or nothing if it has no rows. */
    public void printIfAny() {
        if (!rows.isEmpty()) {
            printSpaced();
        }
    }

    /** Prints a blank line and the table. */
    public void printSpaced() {
        Terminal.line("");
        print();
    }

    public void print() {
        List<List<String>> lines = new ArrayList<>(rows);
        if (!String.join("", headings).isEmpty()) {
            lines.add(
                    0,
                    headings.stream().map(heading -> heading.replace(">", "")).toList());
        }
        int[] widths = new int[headings.size()];
        lines.forEach(cells ->
                Arrays.setAll(widths, i -> Math.max(widths[i], cells.get(i).length())));
        for (List<String> cells : lines) {
            StringJoiner line = new StringJoiner("  ");
            for (int column = 0; column < widths.length; column++) {
                String cell = cells.get(column);
                String padding = " ".repeat(widths[column] - cell.length());
                line.add(headings.get(column).startsWith(">") ? padding + cell : cell + padding);
            }
            Terminal.line(line.toString().stripTrailing());
        }
    }
}

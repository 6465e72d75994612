package dev.semel.sheets;

import dev.semel.common.BadInputException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/**
 * A CSV file, streamed row by row. Whatever is wrong with it is a {@link BadInputException} that names file, line and
 * cause. Some faults show only at the end, so keep nothing until {@link #forEach} has returned.
 */
public final class Sheet {
    private final String name;
    private final Path content;
    private final Spelling spelling;
    private final SheetLayout layout;
    private long position;

    private Sheet(String name, Path content, Spelling spelling, SheetLayout layout) {
        this.name = name;
        this.content = content;
        this.spelling = spelling;
        this.layout = layout;
    }

    /**
     * Finds the header and the separator.
     *
     * @param name what the user calls the file
     * @param expectedColumns names by which the header is told from the titles above it
     */
    public static Sheet open(String name, Path content, Collection<String> expectedColumns, Spelling spelling) {
        try (SheetText text = new SheetText(name, content)) {
            return new Sheet(name, content, spelling, SheetLayout.find(name, text, expectedColumns));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public String name() {
        return name;
    }

    public Header header() {
        return layout.header();
    }

    /** About how many characters lie before the row that is being read. */
    public long position() {
        return position;
    }

    /** Reads the amounts in these columns, which share one decimal mark. */
    public AmountParser amounts(Column... columns) {
        return new AmountParser(
                spelling.decimalMark(),
                layout.separator() == ',',
                new SpellingClues<>(this, List.of(columns), AmountParser::markShownBy));
    }

    /** Reads the times in these columns, which share one order of day and month. */
    public DateParser dates(Column... columns) {
        return new DateParser(
                spelling.dateOrder(), new SpellingClues<>(this, List.of(columns), DateParser::orderShownBy));
    }

    /** Passes on each row that has anything in it. */
    public void forEach(Consumer<SheetRow> reader) {
        try (SheetText text = new SheetText(name, content)) {
            for (long line = 1; line <= header().line(); line++) {
                text.nextLine();
            }
            readRows(text, reader);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void readRows(SheetText text, Consumer<SheetRow> reader) throws IOException {
        // After a carriage return, the line feed of the header is still to come and would count as a line.
        text.skipLineFeed();
        CSVParser parser = CSVParser.parse(text, layout.format());
        Iterator<CSVRecord> records = parser.iterator();
        LostDigitsCheck lostDigits = new LostDigitsCheck();
        RowWidthCheck widths = new RowWidthCheck(name, header().names().size());
        for (long line = header().line() + 1;
                hasRow(records, line);
                line = header().line() + parser.getCurrentLineNumber() + 1) {
            CSVRecord record = records.next();
            position = record.getCharacterPosition();
            List<String> cells = Arrays.asList(record.values());
            text.beginRow(header().line() + parser.getCurrentLineNumber() + 1);
            if (!cells.stream().allMatch(cell -> SheetRow.clean(cell).isEmpty()) && !header().isRepeatedBy(cells)) {
                widths.check(line, cells);
                reader.accept(new SheetRow(name, line, cells, lostDigits));
            }
        }
        if (text.endedInMidLine()) {
            widths.checkLastRowIsWhole();
        }
        lostDigits.check(header());
    }

    private boolean hasRow(Iterator<CSVRecord> records, long line) {
        try {
            return records.hasNext();
        } catch (UncheckedIOException e) {
            if (e.getCause() instanceof CSVException) {
                throw problem(
                        name,
                        line,
                        "a quote is left open, or has text after it. Inside a quoted cell, a quote is written twice");
            }
            throw e;
        }
    }

    static BadInputException problem(String file, long line, String cause) {
        return new BadInputException("%s, line %d: %s".formatted(file, line, cause));
    }
}

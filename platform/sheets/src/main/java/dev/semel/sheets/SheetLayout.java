package dev.semel.sheets;

import dev.semel.common.BadInputException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/** Where a file's table begins, and what separates its cells. */
record SheetLayout(char separator, Header header) {
    private static final List<Character> SEPARATORS = List.of(',', ';', '\t', '|');
    private static final int TITLE_LINES = 50;

    /** The header is the line with the most expected names; failing any, the one with the most cells. */
    static SheetLayout find(String file, SheetText text, Collection<String> expected) {
        Set<String> keys = expected.stream().map(Header::key).collect(Collectors.toSet());
        SheetLayout best = null;
        long bestScore = 0;
        for (int number = 1; number <= TITLE_LINES; number++) {
            String line = text.nextLine();
            if (line == null) {
                break;
            }
            if (number == 1 && line.matches("(?s)(PK\\x03\\x04|%PDF|.{2,4}\\x11.{1,3}\\x1A).*")) {
                throw new BadInputException(
                        file + " is a workbook, an archive or a PDF, not CSV. Save or export it as CSV.");
            }
            for (char separator : SEPARATORS) {
                List<String> cells = split(line, separator);
                long known = cells.stream()
                        .map(Header::key)
                        .distinct()
                        .filter(keys::contains)
                        .count();
                long score = known > 0
                        ? known << Integer.SIZE
                        : cells.stream().filter(cell -> !cell.isBlank()).count();
                if (score > bestScore) {
                    best = new SheetLayout(separator, new Header(file, number, cells));
                    bestScore = score;
                }
            }
        }
        if (best == null) {
            throw new BadInputException(file + " is empty");
        }
        return best;
    }

    CSVFormat format() {
        return format(separator);
    }

    private static CSVFormat format(char separator) {
        return CSVFormat.RFC4180
                .builder()
                .setDelimiter(separator)
                .setIgnoreSurroundingSpaces(true)
                .get();
    }

    private static List<String> split(String line, char separator) {
        try (CSVParser parser = CSVParser.parse(line, format(separator))) {
            return parser.stream().findFirst().map(CSVRecord::toList).orElse(List.of());
        } catch (IOException | UncheckedIOException e) {
            // With the wrong separator, a quoted line may not parse at all.
            return List.of();
        }
    }
}

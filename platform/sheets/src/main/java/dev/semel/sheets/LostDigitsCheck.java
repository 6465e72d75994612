package dev.semel.sheets;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** A spreadsheet keeps 15 digits of a number and writes zeros for the rest. Only a whole column can show that. */
final class LostDigitsCheck {
    private static final int KEPT = 15;
    /** The chance that this many real references all end in zero is one in a hundred million. */
    private static final int PROOF = 8;

    private final Map<Column, Set<String>> endingInZero = new HashMap<>();
    private final Set<Column> whole = new HashSet<>();

    void note(Column column, String identifier) {
        if (identifier.length() <= KEPT
                || whole.contains(column)
                || !identifier.chars().allMatch(Character::isDigit)) {
            return;
        }
        Set<String> seen = endingInZero.computeIfAbsent(column, first -> new HashSet<>());
        if (identifier.chars().skip(KEPT).anyMatch(digit -> digit != '0')) {
            whole.add(column);
        } else if (seen.size() < PROOF) {
            seen.add(identifier);
        }
    }

    void check(Header header) {
        endingInZero.forEach((column, seen) -> {
            if (seen.size() == PROOF && !whole.contains(column)) {
                throw header.problem(
                        "every long number under %s ends in 0: a spreadsheet has cut these references to 15 digits. Use the file as it was exported, or open it with this column as text"
                                .formatted(column.name()));
            }
        });
    }
}

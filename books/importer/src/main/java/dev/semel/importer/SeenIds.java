package dev.semel.importer;

import dev.semel.core.Ids;
import dev.semel.providers.imports.ImportedPayment;
import dev.semel.sheets.SheetRow;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/** The IDs that a file has used so far. It keeps digests, so that a million rows fit in little memory. */
final class SeenIds {
    private record Use(long line, long meaning) {}

    private final Map<UUID, Use> uses = new HashMap<>();

    /** False for a row that repeats an earlier one. One that contradicts it is refused. */
    boolean areNew(SheetRow row, ImportedPayment payment) {
        Use use = new Use(row.line(), digest(payment.toString()).getMostSignificantBits());
        for (String name : Stream.concat(Stream.of(payment.providerId()), Stream.ofNullable(payment.charge()))
                .toList()) {
            Use earlier = uses.putIfAbsent(digest(name), use);
            if (earlier != null && earlier.meaning() != use.meaning()) {
                throw row.problem(
                        "line %d has the same ID and says something else. Keep one row for each payment, with its totals"
                                .formatted(earlier.line()));
            }
            if (earlier != null) {
                return false;
            }
        }
        return true;
    }

    private static UUID digest(String text) {
        String hex = Ids.digest(text);
        return new UUID(Long.parseUnsignedLong(hex, 0, 16, 16), Long.parseUnsignedLong(hex, 16, 32, 16));
    }
}

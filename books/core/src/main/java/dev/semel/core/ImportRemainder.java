package dev.semel.core;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The part of an imported total that no named capture, refund or dispute accounts for. Only that part is added to
 * them, so nothing counts twice.
 *
 * @param at the date that the file gives for the total
 * @param unsure whether a named one may or may not be inside the total. It is then taken as inside, which books the
 *     least that is certain.
 */
record ImportRemainder(long amount, Instant at, boolean unsure) {
    static final ImportRemainder NONE = new ImportRemainder(0, Instant.EPOCH, false);

    /**
     * A named capture or refund.
     *
     * @param madeAt null where only its failure was reported
     */
    record Part(
            long amount, @Nullable Instant madeAt, @Nullable Instant failedAt) {}

    /** {@code ceiling} is the most that all of them together can come to. */
    static ImportRemainder of(List<Fact.Opening> openings, List<Part> parts, long ceiling) {
        return openings.stream().map(opening -> of(opening, parts, ceiling)).reduce(NONE, ImportRemainder::greater);
    }

    /** Each file's total is a lower bound. */
    private ImportRemainder greater(ImportRemainder other) {
        Instant date = amount == other.amount ? Instants.min(at, other.at) : (amount > other.amount ? this : other).at;
        return new ImportRemainder(Math.max(amount, other.amount), date, unsure || other.unsure);
    }

    private static ImportRemainder of(Fact.Opening opening, List<Part> parts, long ceiling) {
        long total = opening.amount().minorUnits();
        long inside = 0;
        long standing = 0;
        long later = 0;
        boolean unsure = false;
        for (Part part : parts) {
            Instant madeAt = part.madeAt();
            Instant failedAt = part.failedAt();
            if (failedAt != null && failedAt.isBefore(opening.exportedFrom())) {
                continue;
            }
            boolean madeBefore = madeAt != null && madeAt.isBefore(opening.exportedBy());
            // One that is larger than the whole total is no part of it, whatever its date.
            if (part.amount() <= total) {
                unsure |= madeAt == null
                        || (madeBefore && !madeAt.isBefore(opening.exportedFrom()))
                        || (failedAt != null && failedAt.isBefore(opening.exportedBy()));
                if (madeBefore) {
                    inside = Math.addExact(inside, part.amount());
                } else if (failedAt == null) {
                    later = Math.addExact(later, part.amount());
                }
            }
            standing = Math.addExact(standing, failedAt == null ? part.amount() : 0);
        }
        long rest = Math.max(0, total - inside);
        if (later > 0 && Math.addExact(rest, standing) > ceiling) {
            // Added to the imported total it would exceed the ceiling, so it is inside that total and was reported
            // late.
            return new ImportRemainder(Math.max(0, rest - later), opening.at(), unsure || total < ceiling);
        }
        return new ImportRemainder(rest, opening.at(), unsure);
    }
}

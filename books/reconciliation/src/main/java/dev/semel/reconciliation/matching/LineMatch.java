package dev.semel.reconciliation.matching;

import dev.semel.providers.report.LineKind;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A line while it is being matched. */
public final class LineMatch {
    public final StoredLine stored;
    public long amount;
    /** The entry that accounts for it, or the first of several. */
    public @Nullable LedgerMovement entry;

    public @Nullable DiscrepancyType fault;
    /** Whether it is accounted for, or its fault is known. */
    boolean decided;

    public LineMatch(StoredLine stored) {
        this.stored = stored;
        this.amount = stored.line().amount().minorUnits();
    }

    public boolean goesAs(LedgerMovement other) {
        return stored.kind().isReversal() == other.reversal()
                && stored.kind().movement().equals(Optional.of(other.movement()));
    }

    boolean names(LedgerMovement other) {
        return goesAs(other) && !other.id().isEmpty() && other.id().equals(stored.movementId());
    }

    /**
     * Whether it can be this entry under another ID. A refund has one ID everywhere. An automatic capture, a dispute
     * and a reversal may have an ID in the report that no webhook shows.
     */
    boolean couldBe(LedgerMovement other) {
        return goesAs(other)
                && (stored.kind() != LineKind.REFUND
                        || other.id().isEmpty()
                        || stored.movementId().isEmpty()
                        || names(other));
    }

    void decide(@Nullable DiscrepancyType found, @Nullable LedgerMovement against) {
        decided = true;
        fault = found;
        entry = against;
    }
}

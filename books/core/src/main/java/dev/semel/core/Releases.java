package dev.semel.core;

import static dev.semel.core.Refunds.SAME_MOMENT;

import dev.semel.core.Fact.Held;
import dev.semel.core.Fact.RefundedOrReleased;
import dev.semel.core.Fact.RefundedTotal;
import dev.semel.core.Fact.Released;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** Tells a released hold from a refund, for a provider that may report both in one running total. */
final class Releases {
    private final List<Released> releases;
    private final List<RefundedTotal> totals;
    private final Map<Long, Instant> provenAt = new HashMap<>();
    private final Set<Long> stillHeld = new HashSet<>();
    private final Set<Long> refundedAsHoldEnded = new HashSet<>();
    private final @Nullable Instant holdEnded;

    Releases(Facts facts) {
        releases = facts.all(Released.class);
        totals = facts.all(RefundedTotal.class);
        List<Held> holds = facts.all(Held.class);
        holdEnded = holds.stream()
                .filter(held -> held.amount().minorUnits() == 0)
                .map(Held::at)
                .min(Comparator.naturalOrder())
                .orElse(null);
        List<RefundedOrReleased> unclear = facts.all(RefundedOrReleased.class);
        holds.forEach(held -> stillHeld.add(held.amount().minorUnits()));
        for (Released release : releases) {
            provenAt.merge(
                    release.amount().minorUnits(), release.at(), BinaryOperator.minBy(Comparator.naturalOrder()));
        }
        for (RefundedOrReleased total : unclear) {
            if (isAsHoldEnded(total.at()) && total.amount().minorUnits() >= total.uncaptured()) {
                refundedAsHoldEnded.add(total.uncaptured());
            }
        }
        for (RefundedOrReleased total : unclear) {
            long refunded = total.amount().minorUnits();
            if (includesRelease(total)) {
                refunded -= total.uncaptured();
                releases.add(new Released(
                        total.amount().withMinorUnits(total.uncaptured()), holdEnded == null ? total.at() : holdEnded));
            }
            if (refunded > 0) {
                totals.add(new RefundedTotal(
                        total.amount().withMinorUnits(refunded), total.announcesRefund(), total.at()));
            }
        }
    }

    private boolean includesRelease(RefundedOrReleased total) {
        long rest = total.uncaptured();
        if (rest <= 0 || total.amount().minorUnits() < rest) {
            return false;
        }
        Instant latest = total.at().plus(SAME_MOMENT);
        if (!provenAt.getOrDefault(rest, Instant.MAX).isAfter(latest)) {
            return true;
        }
        if (holdEnded == null) {
            return total.versionListsReleases() && !stillHeld.contains(rest);
        }
        return !holdEnded.isAfter(latest) && (refundedAsHoldEnded.contains(rest) || total.versionListsReleases());
    }

    private boolean isAsHoldEnded(Instant time) {
        return holdEnded != null && Duration.between(holdEnded, time).abs().compareTo(SAME_MOMENT) <= 0;
    }

    /** The releases that the provider lists among its refunds. */
    List<Released> list() {
        return releases;
    }

    /** The running totals of real refunds. */
    List<RefundedTotal> refundedTotals() {
        return totals;
    }
}

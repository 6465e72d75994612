package dev.semel.core;

import static dev.semel.core.Refunds.SAME_MOMENT;

import dev.semel.core.Fact.Held;
import dev.semel.core.Fact.Outcome;
import dev.semel.core.Fact.Refund;
import dev.semel.core.Fact.RefundedOrReleased;
import dev.semel.core.Fact.RefundedTotal;
import dev.semel.core.Fact.Released;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells a released hold from a refund. When a hold ends, Stripe may list its uncaptured rest among the refunds. That
 * depends on the API version of the call that ended it, which no event states, so it is worked out from the amounts.
 */
final class Releases {
    /** How long after a hold's end the report of its release can still be dated. */
    private static final Duration LONGEST_LAG = Duration.ofMinutes(1);

    private final Facts facts;
    private final long captured;
    private final List<Held> holds;
    private final List<RefundedOrReleased> totals;
    private final long rest;
    private final @Nullable Instant holdEnded;

    /** The totals that were stated after the last capture and the hold's end, as far as those are known. */
    private final List<RefundedOrReleased> finalTotals;

    /** One report on each named refund that the provider accepted, and their sum by the time of their making. */
    private final Map<String, Refund> named = new HashMap<>();

    private final NavigableMap<Instant, Long> namedSums = new TreeMap<>();

    private boolean guessed;
    private final boolean listed;

    Releases(Facts facts, long captured) {
        this.facts = facts;
        this.captured = captured;
        holds = facts.all(Held.class);
        totals = facts.all(RefundedOrReleased.class);
        if (!applies()) {
            rest = 0;
            holdEnded = null;
            finalTotals = List.of();
            listed = false;
            return;
        }
        rest = totals.stream()
                .mapToLong(RefundedOrReleased::uncaptured)
                .reduce(facts.requested().map(amount -> amount - captured).orElse(Long.MAX_VALUE), Math::min);
        // The event of one capture among several can look like the last, until a further capture follows.
        Set<Instant> beforeLastCapture = totals.stream()
                .filter(total -> total.uncaptured() > rest)
                .map(Fact::at)
                .collect(Collectors.toSet());
        totals.stream()
                .filter(total -> total.uncaptured() == rest)
                .map(Fact::at)
                .forEach(beforeLastCapture::remove);
        holdEnded = Stream.<Fact>concat(
                        holds.stream().filter(held -> held.amount().minorUnits() == 0),
                        facts.all(Released.class).stream()
                                .filter(release -> release.amount().minorUnits() == rest))
                .map(Fact::at)
                .filter(at -> !beforeLastCapture.contains(at))
                .min(Comparator.naturalOrder())
                .orElse(null);
        finalTotals = totals.stream()
                .filter(total -> total.uncaptured() == rest && !isBeforeEnd(total.at()))
                .toList();
        boolean inQuestion = rest > 0 && captured > 0;
        if (inQuestion) {
            sumNamedRefunds();
        }
        listed = inQuestion && isListed();
    }

    private boolean applies() {
        return !holds.isEmpty() || !totals.isEmpty();
    }

    private void sumNamedRefunds() {
        Comparator<Refund> weight = Comparator.comparing(Refund::outcome)
                .thenComparing(Refund::createdAt, Comparator.reverseOrder())
                .thenComparingLong(refund -> refund.amount().minorUnits())
                .thenComparing(refund -> refund.operation() != null);
        for (Refund report : facts.all(Refund.class)) {
            if (report.isNamedByProvider() && report.outcome() != Outcome.REJECTED) {
                named.merge(report.id(), report, (one, other) -> weight.compare(one, other) >= 0 ? one : other);
            }
        }
        named.values()
                .forEach(refund ->
                        namedSums.merge(refund.createdAt(), refund.amount().minorUnits(), Math::addExact));
        long sum = 0;
        for (Map.Entry<Instant, Long> entry : namedSums.entrySet()) {
            sum = Math.addExact(sum, entry.getValue());
            entry.setValue(sum);
        }
    }

    /** Whether the provider lists the rest as a refund. It reads from the strongest evidence down. */
    private boolean isListed() {
        if (exceedsCaptures()) {
            return true;
        }
        boolean oldVersion = finalTotals.stream().anyMatch(RefundedOrReleased::versionListsReleases);
        boolean multicapture = holds.stream().anyMatch(held -> held.amount().minorUnits() > 0)
                || totals.stream().anyMatch(total -> total.uncaptured() > rest || isBeforeEnd(total.at()));
        if (holdEnded != null) {
            long earlier = refundedBefore(holdEnded);
            List<RefundedOrReleased> atEnd =
                    finalTotals.stream().filter(total -> isAtEnd(total.at())).toList();
            boolean announced = namedAtEnd().isPresent()
                    || atEnd.stream().anyMatch(total -> total.announcesRefund() && stated(total) - earlier == rest);
            Optional<Long> withCapture = atEnd.stream()
                    .filter(total -> !total.announcesRefund())
                    .map(Releases::stated)
                    .min(Comparator.naturalOrder());
            if (withCapture.isPresent() && withCapture.get() - earlier < rest) {
                return announced && oldVersion;
            }
            // Between captures, refunds whose events are still missing can explain the capture's own total.
            if (announced || (withCapture.isPresent() && (!multicapture || earlier > 0))) {
                return true;
            }
        }
        boolean noneIsTheRest = named.values().stream().noneMatch(this::couldBeTheRest);
        // Stripe documents that the last of several captures releases the rest without a refund.
        if (multicapture
                || finalTotals.isEmpty()
                || finalTotals.stream().anyMatch(total -> leavesNoRoom(total, noneIsTheRest))) {
            return false;
        }
        if (finalTotals.stream().anyMatch(this::isNamedRefundsAndRest)) {
            return true;
        }
        guessed = facts.all(Released.class).isEmpty();
        return oldVersion;
    }

    /** Real refunds never come to more than was captured. */
    private boolean exceedsCaptures() {
        long failed = sumOf(Outcome.UNDONE);
        return finalTotals.stream().anyMatch(total -> stated(total) >= rest && stated(total) - failed > captured)
                || (holdEnded != null
                        && namedExceedCaptures()
                        && namedLikeRest().findAny().isPresent());
    }

    private boolean namedExceedCaptures() {
        return sumOf(Outcome.SUCCEEDED) > captured;
    }

    private long sumOf(Outcome outcome) {
        return named.values().stream()
                .filter(refund -> refund.outcome() == outcome)
                .mapToLong(refund -> refund.amount().minorUnits())
                .reduce(0, Math::addExact);
    }

    private long refundedBefore(Instant end) {
        long plain = facts.all(RefundedTotal.class).stream()
                .filter(total -> !total.at().isAfter(end))
                .mapToLong(total -> total.amount().minorUnits())
                .reduce(namedThrough(end.minus(SAME_MOMENT).minusNanos(1)), Math::max);
        return totals.stream()
                .filter(total -> total.uncaptured() > rest || isBeforeEnd(total.at()))
                .mapToLong(Releases::stated)
                .reduce(plain, Math::max);
    }

    /** Whether a total is too small to hold the rest beside the real refunds that it must hold. */
    private boolean leavesNoRoom(RefundedOrReleased total, boolean noneIsTheRest) {
        boolean announcesLaterRefund =
                total.announcesRefund() && holdEnded != null && total.at().isAfter(holdEnded.plus(LONGEST_LAG));
        return stated(total) < rest
                || (announcesLaterRefund && stated(total) == rest)
                || (noneIsTheRest && stated(total) == namedThrough(total.at()));
    }

    private boolean isNamedRefundsAndRest(RefundedOrReleased total) {
        return total.versionListsReleases()
                && namedThrough(total.at()) > 0
                && stated(total) == namedThrough(total.at()) + rest;
    }

    private long namedThrough(Instant time) {
        Map.Entry<Instant, Long> sum = namedSums.floorEntry(time);
        return sum == null ? 0 : sum.getValue();
    }

    private Stream<Refund> namedLikeRest() {
        return named.values().stream()
                .filter(refund -> refund.operation() == null && refund.amount().minorUnits() == rest);
    }

    private boolean couldBeTheRest(Refund refund) {
        return refund.amount().minorUnits() == rest && (holdEnded == null || isAtEnd(refund.createdAt()));
    }

    private Optional<Refund> namedAtEnd() {
        return nearestToEnd(namedLikeRest().filter(refund -> isAtEnd(refund.createdAt())));
    }

    private Optional<Refund> nearestToEnd(Stream<Refund> refunds) {
        Instant end = holdEnded == null ? Instant.EPOCH : holdEnded;
        return refunds.min(Comparator.comparing((Refund refund) ->
                        Duration.between(end, refund.createdAt()).abs())
                .thenComparing(Refund::id));
    }

    private boolean isBeforeEnd(Instant time) {
        return holdEnded != null && time.isBefore(holdEnded.minus(SAME_MOMENT));
    }

    private boolean isAtEnd(Instant time) {
        return holdEnded != null && Duration.between(holdEnded, time).abs().compareTo(SAME_MOMENT) <= 0;
    }

    private static long stated(RefundedOrReleased total) {
        return total.amount().minorUnits();
    }

    /** The reports on real refunds. */
    List<Refund> refunds() {
        List<Refund> reports = facts.all(Refund.class);
        if (captured == 0 && holdEnded != null) {
            // Nothing can be refunded from a hold that ended without a capture.
            return reports.stream().filter(report -> report.operation() != null).toList();
        }
        Optional<Refund> release = listed ? namedAtEnd().or(this::namedWithoutItsTime) : Optional.empty();
        return release.map(found -> reports.stream()
                        .filter(report -> !report.id().equals(found.id()))
                        .toList())
                .orElse(reports);
    }

    /** The release is among the named refunds if they leave no room for it beside them. */
    private Optional<Refund> namedWithoutItsTime() {
        boolean noRoom = namedExceedCaptures()
                || finalTotals.stream().anyMatch(total -> stated(total) < namedThrough(total.at()) + rest);
        return noRoom ? nearestToEnd(namedLikeRest()) : Optional.empty();
    }

    /** The running totals of real refunds. */
    List<RefundedTotal> refundedTotals() {
        List<RefundedTotal> real = new ArrayList<>(facts.all(RefundedTotal.class));
        for (RefundedOrReleased total : totals) {
            boolean holdsRest = listed && total.uncaptured() == rest && !isBeforeEnd(total.at());
            long refunded = stated(total) - (holdsRest && stated(total) >= rest ? rest : 0);
            if (refunded > 0) {
                real.add(new RefundedTotal(
                        total.amount().withMinorUnits(refunded), total.announcesRefund(), total.at()));
            }
        }
        return real;
    }

    /** The releases that an event stated outright, where nothing above has dealt with them. */
    List<Released> stated() {
        return applies() ? List.of() : facts.all(Released.class);
    }

    /** Whether only the event's API version speaks for the outcome, because the capture's own event is missing. */
    boolean isGuess() {
        return guessed;
    }
}

package dev.semel.providers.gocardless;

import static java.util.Objects.requireNonNullElse;

import dev.semel.core.Fact;
import dev.semel.core.Fact.Outcome;
import dev.semel.core.Fact.Stage;
import dev.semel.core.Money;
import dev.semel.providers.support.Fields;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The confirmations and failures that GoCardless lists for one payment. A payment can be confirmed, fail, be retried and
 * be confirmed again, all under one ID. The list tells which collection an event is about and when its money moved,
 * whatever the order in which events arrive.
 */
final class DebitHistory {
    private final String payment;
    private final Money amount;
    private final NavigableSet<Instant> confirmations;
    private final NavigableSet<Instant> payouts;
    private final NavigableSet<Instant> failures;

    DebitHistory(String payment, Money amount, List<Fields> events) {
        this.payment = payment;
        this.amount = amount;
        this.confirmations = timesOf(events, "confirmed");
        this.payouts = timesOf(events, "paid_out");
        this.failures = timesOf(events, "failed");
    }

    /**
     * What an event at this time says, together with the rest of its collection's story.
     *
     * @param isFailedNow whether the payment's present status is {@code failed}
     * @param receivedAt dates a failure that only the status shows
     */
    List<Fact> factsOf(Action action, Instant at, boolean isFailedNow, Instant receivedAt) {
        if (action == Action.CONFIRMED) {
            confirmations.add(at);
        } else if (action == Action.PAID_OUT) {
            payouts.add(at);
        } else if (action == Action.FAILED) {
            failures.add(at);
        }
        List<Fact> facts = new ArrayList<>();
        if (action == Action.FAILED) {
            facts.add(new Fact.Progress(Stage.FAILED, at));
        }
        // A settlement can come after the retry was confirmed, and is about the collection that failed.
        Instant about = action == Action.FAILURE_SETTLED ? requireNonNullElse(failures.floor(at), at) : at;
        Instant collectedAt = collectedBy(about);
        if (collectedAt == null && action != Action.FAILURE_SETTLED) {
            return facts;
        }
        String collection =
                payment + ":" + Math.max(1, confirmations.headSet(about, true).size());
        Instant failedAt = about;
        if (collectedAt != null) {
            facts.add(new Fact.Capture(collection, amount, Outcome.SUCCEEDED, collectedAt));
            failedAt = failures.ceiling(collectedAt);
        }
        if (failedAt == null && action == Action.FAILURE_SETTLED) {
            failedAt = at;
        } else if (failedAt == null && isFailedNow) {
            failedAt = receivedAt.isAfter(at) ? receivedAt : at;
        }
        if (failedAt != null) {
            facts.add(new Fact.Capture(collection, amount, Outcome.UNDONE, failedAt));
            facts.add(new Fact.Progress(Stage.BOUNCED, failedAt));
        }
        return facts;
    }

    /** The last confirmation up to this time. A payout proves one that is not listed. */
    private @Nullable Instant collectedBy(Instant time) {
        Instant confirmed = confirmations.floor(time);
        return confirmed != null ? confirmed : payouts.floor(time);
    }

    private static NavigableSet<Instant> timesOf(List<Fields> events, String action) {
        return events.stream()
                .filter(event -> event.text("resource_type").equals("payments")
                        && event.text("action").equals(action))
                .flatMap(event -> event.time("created_at").stream())
                .collect(Collectors.toCollection(TreeSet::new));
    }
}

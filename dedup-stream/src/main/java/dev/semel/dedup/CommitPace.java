package dev.semel.dedup;

import java.time.Duration;

/**
 * Decides when to commit, for all of a process's tasks, which share one transaction. A commit costs a flush of every
 * partition, so it comes promptly while the stream keeps up, and seldom while it works off a backlog.
 */
final class CommitPace {
    static final Duration TICK = Duration.ofMillis(10);
    static final Duration LONGEST = Duration.ofMillis(600);

    /** Time to work off what arrived during the last commit. Without it, each commit would cover fewer events than the last. */
    private static final long SHORTEST_GAP_MILLIS = 10;

    private static final long LONGEST_GAP_MILLIS = 40;

    private static final long BEHIND_MILLIS = 200;

    private boolean uncommitted;
    private long notBefore;
    private long lastTurnAt;

    synchronized void processed(long receivedAt, long now) {
        boolean followsCommit = !uncommitted && now - lastTurnAt < BEHIND_MILLIS;
        long waited = now - receivedAt;
        if (followsCommit || waited > BEHIND_MILLIS) {
            // Events wait longer on a busy machine, where fewer and larger commits are cheaper.
            notBefore = now + Math.max(SHORTEST_GAP_MILLIS, Math.min(LONGEST_GAP_MILLIS, waited / 3));
        }
        uncommitted = true;
    }

    synchronized boolean hasUncommitted() {
        return uncommitted;
    }

    /** True once for each commit that should come before {@link #LONGEST} has passed. */
    synchronized boolean takeTurn(long now) {
        if (!uncommitted || now < notBefore) {
            return false;
        }
        uncommitted = false;
        lastTurnAt = now;
        return true;
    }
}

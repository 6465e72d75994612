package dev.semel.sandbox;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Counts the work that is still to happen by itself, so that a test can wait for quiet. */
final class Backlog {
    private int open;

    synchronized void add() {
        open++;
    }

    synchronized void done() {
        if (--open == 0) {
            notifyAll();
        }
    }

    synchronized boolean awaitEmpty(Duration timeout) throws InterruptedException {
        long deadline = System.nanoTime() + timeout.toNanos();
        while (open > 0) {
            long left = deadline - System.nanoTime();
            if (left <= 0) {
                return false;
            }
            TimeUnit.NANOSECONDS.timedWait(this, left);
        }
        return true;
    }
}

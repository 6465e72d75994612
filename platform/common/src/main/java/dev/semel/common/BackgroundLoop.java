package dev.semel.common;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** A thread that does one thing again and again. A failure is logged, shows in its health, and does not end it. It rests while the process has no {@link Activity}. */
public final class BackgroundLoop implements Role {
    private static final Logger LOG = LoggerFactory.getLogger(BackgroundLoop.class);

    /** One round of work. All its methods run on the loop's thread. */
    public interface Step {
        /** Answers with how long to wait before the next round, unless the loop is woken. */
        Duration run();

        /** Drops what a failure may have made stale. */
        default void reset() {}

        default void close() {
            reset();
        }
    }

    private final String name;
    private final @Nullable String stoppedMessage;
    private final Duration afterFailure;
    private final Semaphore wakeUps = new Semaphore(0);
    private final CountDownLatch stopSignal = new CountDownLatch(1);
    private final Runnable endRest = this::wake;
    private volatile boolean rests = true;
    private volatile Health health = Health.waiting("Starting");
    private volatile @Nullable Thread thread;
    private final LongSupplier nanoTime;
    /** When the round under way last gave a sign of life; null between rounds. */
    private volatile @Nullable Long aliveAt;

    private volatile Health lastFailure = Health.UP;
    private volatile long failedAt;
    private volatile long succeededAt;

    /** {@code stoppedMessage} begins the warning about a failure. Without one, an outage is left to the role's health. */
    public BackgroundLoop(String name, @Nullable String stoppedMessage, Duration afterFailure) {
        this(name, stoppedMessage, afterFailure, System::nanoTime);
    }

    BackgroundLoop(String name, @Nullable String stoppedMessage, Duration afterFailure, LongSupplier nanoTime) {
        this.nanoTime = nanoTime;
        this.succeededAt = nanoTime.getAsLong();
        this.name = name;
        this.stoppedMessage = stoppedMessage;
        this.afterFailure = afterFailure;
    }

    /** Starts a loop that runs the work now, and again a period after each run has ended. */
    public static BackgroundLoop every(Duration period, String name, Runnable work) {
        return every(period, name, work, () -> {});
    }

    /** {@code atEnd} runs on the loop's thread, for what only that thread may close. */
    public static BackgroundLoop every(Duration period, String name, Runnable work, Runnable atEnd) {
        return new BackgroundLoop(name, null, period).start(new Step() {
            @Override
            public Duration run() {
                work.run();
                return period;
            }

            @Override
            public void close() {
                atEnd.run();
            }
        });
    }

    public BackgroundLoop start(Step step) {
        thread = Threads.start(name, () -> {
            try {
                while (!isStopping()) {
                    runOnce(step);
                }
                step.close();
            } catch (InterruptedException | RuntimeException e) {
                LOG.debug("{} did not stop cleanly", name, e);
            }
        });
        return this;
    }

    private void runOnce(Step step) throws InterruptedException {
        Duration pause;
        try {
            heartbeat();
            pause = step.run();
            aliveAt = null;
            succeededAt = nanoTime.getAsLong();
            health = Health.UP;
        } catch (RuntimeException | Error e) {
            // An Error too, or the thread would end with its health still up.
            report(e);
            try {
                step.reset();
            } catch (RuntimeException alsoFailed) {
                LOG.debug("{} could not be reset", name, alsoFailed);
            }
            // Wake-ups do not cut this pause short, or steady traffic would make a failing step spin.
            stopSignal.await(afterFailure.toMillis(), TimeUnit.MILLISECONDS);
            return;
        }
        if (rests) {
            pause = Activity.OF_PROCESS.pause(pause, endRest);
        }
        if (!isStopping() && wakeUps.tryAcquire(pause.toMillis(), TimeUnit.MILLISECONDS)) {
            wakeUps.drainPermits();
        }
    }

    private void report(Throwable failure) {
        Health now = Health.after(failure);
        boolean isNews = !isStopping() && !now.equals(health);
        if (isNews && stoppedMessage != null) {
            LOG.warn("{}: {}", stoppedMessage, now.detail());
        }
        FailureKind kind = FailureKind.of(failure);
        boolean isUnexplained =
                kind == FailureKind.BUG_OR_BAD_DATA || (stoppedMessage == null && kind != FailureKind.OUTAGE);
        LOG.atLevel(isNews && isUnexplained ? Level.WARN : Level.DEBUG)
                .setCause(failure)
                .log("{} failed and will be tried again", name);
        failedAt = nanoTime.getAsLong();
        lastFailure = now;
        health = now;
    }

    /** For a loop that watches something outside the process, or that others rely on as a heartbeat. */
    public BackgroundLoop withoutRest() {
        rests = false;
        return this;
    }

    public void wake() {
        wakeUps.release();
    }

    /** For a step that runs long: it must return soon after this turns true. */
    public boolean isStopping() {
        return stopSignal.getCount() == 0;
    }

    /** For a step that runs long, and knows its health before it returns. */
    public void setHealth(Health now) {
        heartbeat();
        health = now;
    }

    /** For a step that runs long. Without this, it counts as blocked after {@link StallTimer#LIMIT}. */
    public void heartbeat() {
        aliveAt = nanoTime.getAsLong();
    }

    /** Like {@link #health}, but up until no round has succeeded for {@link StallTimer#LIMIT}. For a loop with short pauses. */
    public Health lastingTrouble() {
        if (nanoTime.getAsLong() - succeededAt < StallTimer.LIMIT.toNanos()) {
            return Health.UP;
        }
        return recentFailure()
                .and(Health.waiting("The %s thread has finished no round for over %d s"
                        .formatted(name, StallTimer.LIMIT.toSeconds())));
    }

    /** The failure of the last minute, even if the loop has been up since. Up if there was none. */
    public Health recentFailure() {
        return nanoTime.getAsLong() - failedAt < TimeUnit.MINUTES.toNanos(1) ? lastFailure : Health.UP;
    }

    @Override
    public Health health() {
        Long alive = aliveAt;
        if (health.isUp() && alive != null && nanoTime.getAsLong() - alive >= StallTimer.LIMIT.toNanos()) {
            return Health.stalled(
                    "the %s thread has been blocked for over %d s".formatted(name, StallTimer.LIMIT.toSeconds()),
                    recentFailure());
        }
        return health;
    }

    /** Lets the current round be the last, without waiting for it. */
    public void stop() {
        stopSignal.countDown();
        wake();
    }

    /** Stops, and interrupts a round that outlasts the wait. */
    public void close(Duration atMost) {
        stop();
        Thread running = thread;
        if (running != null) {
            Threads.join(running, atMost);
            running.interrupt();
        }
    }

    @Override
    public void close() {
        close(Duration.ofSeconds(1));
    }
}

package dev.semel.console;

import dev.semel.admin.PipelineStatus;
import dev.semel.console.view.Trouble;
import dev.semel.web.WorkerPool;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Shares one look at the pipeline among all open pages. It looks only while a page asks. */
final class StatusWatch implements AutoCloseable {
    private static final Duration FRESH = Duration.ofSeconds(1);
    private static final Duration REMEMBERED = Duration.ofSeconds(10);
    private static final Duration PATIENCE = Duration.ofMillis(2_500);

    private record Seen(Trouble trouble, long at) {
        boolean isWithin(Duration age) {
            return System.nanoTime() - at < age.toNanos();
        }
    }

    private final WorkerPool looking = new WorkerPool("status-watch", 1, 1);
    private final Supplier<PipelineStatus> pipeline;
    private CompletableFuture<Trouble> look = CompletableFuture.completedFuture(Trouble.NONE);
    private volatile @Nullable Seen last;

    StatusWatch(Supplier<PipelineStatus> pipeline) {
        this.pipeline = pipeline;
    }

    /** A look at a frozen server takes longer than this waits, so that a page can tell the server's silence from Semel's. */
    synchronized CompletableFuture<Trouble> now() {
        Seen seen = last;
        if (seen != null && seen.isWithin(FRESH)) {
            return CompletableFuture.completedFuture(seen.trouble());
        }
        if (look.isDone()) {
            look = looking.answer(() -> {
                Trouble found = Trouble.of(pipeline.get());
                last = new Seen(found, System.nanoTime());
                return found;
            });
        }
        Trouble meanwhile = remembered();
        return look.copy()
                .completeOnTimeout(
                        meanwhile.booksBehind() ? meanwhile : Trouble.SLOW, PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** The trouble that was seen in the last seconds, without a new look. */
    Trouble remembered() {
        Seen seen = last;
        return seen != null && seen.isWithin(REMEMBERED) ? seen.trouble() : Trouble.NONE;
    }

    @Override
    public void close() {
        looking.shutdownNow();
    }
}

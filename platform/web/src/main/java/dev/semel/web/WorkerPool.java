package dev.semel.web;

import dev.semel.common.BadInputException;
import dev.semel.common.OperatorException;
import dev.semel.common.OutageException;
import dev.semel.common.Threads;
import io.micronaut.http.HttpResponse;
import java.time.Duration;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A bounded pool for routes that block. Work past its queue is answered 503 at once. */
public final class WorkerPool implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(WorkerPool.class);

    private final ThreadPoolExecutor pool;

    public WorkerPool(String name, int threads, int queued) {
        pool = new ThreadPoolExecutor(
                threads,
                threads,
                1,
                TimeUnit.MINUTES,
                queued == 0 ? new SynchronousQueue<>() : new ArrayBlockingQueue<>(queued),
                Threads.named(name));
        pool.allowCoreThreadTimeOut(true);
    }

    public CompletableFuture<HttpResponse<byte[]>> answer(Supplier<HttpResponse<byte[]>> work) {
        try {
            return CompletableFuture.supplyAsync(() -> run(work), pool);
        } catch (RejectedExecutionException e) {
            return CompletableFuture.completedFuture(
                    Problem.unavailable("Too many requests are in progress. Nothing was done; try again.")
                            .response());
        }
    }

    private static HttpResponse<byte[]> run(Supplier<HttpResponse<byte[]>> work) {
        try {
            return work.get();
        } catch (Problem problem) {
            return problem.response();
        } catch (BadInputException e) {
            return new Problem(400, String.valueOf(e.getMessage())).response();
        } catch (OperatorException e) {
            return new Problem(409, String.valueOf(e.getMessage())).response();
        } catch (OutageException e) {
            LOG.debug("A request met an outage", e);
            return Problem.unavailable(e.dependency() + " is not answering. Try again.")
                    .response();
        }
    }

    @Override
    public void close() {
        Threads.stop(pool, Duration.ofSeconds(10));
    }
}

package dev.semel.web;

import dev.semel.common.Threads;
import io.micronaut.context.annotation.Bean;
import io.micronaut.context.annotation.Factory;
import jakarta.inject.Named;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** A bounded pool for routes that block. A request that finds its queue full is answered 503 at once. */
public final class WorkerPool extends ThreadPoolExecutor implements AutoCloseable {
    /** The pool for routes that only query the database. */
    public static final String READ = "read";

    /** The pool for operators' routes that change something or wait for Kafka. */
    public static final String OPERATE = "operate";

    public static final String FEED = "feed";

    public WorkerPool(String name, int threads, int queued) {
        super(
                threads,
                threads,
                1,
                TimeUnit.MINUTES,
                queued == 0 ? new SynchronousQueue<>() : new ArrayBlockingQueue<>(queued),
                Threads.named(name));
        allowCoreThreadTimeOut(true);
    }

    public <T> CompletableFuture<T> answer(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, this);
    }

    @Override
    public void close() {
        Threads.stop(this, Duration.ofSeconds(10));
    }

    @Factory
    static final class Shared {
        @Singleton
        @Named(READ)
        @Bean(preDestroy = "close")
        WorkerPool read() {
            return new WorkerPool(READ, 8, 256);
        }

        @Singleton
        @Named(FEED)
        @Bean(preDestroy = "close")
        WorkerPool feed() {
            return new WorkerPool(FEED, 4, 64);
        }

        @Singleton
        @Named(OPERATE)
        @Bean(preDestroy = "close")
        WorkerPool operate() {
            return new WorkerPool(OPERATE, 8, 32);
        }
    }
}

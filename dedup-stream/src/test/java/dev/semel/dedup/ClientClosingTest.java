package dev.semel.dedup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.common.Threads;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class ClientClosingTest {
    @Test
    void threadThatBeginsAnotherEndlessWaitAfterEachInterruptIsEnded() {
        AtomicInteger waitsEnded = new AtomicInteger();
        Thread stuck = Threads.start("stuck", () -> {
            while (waitsEnded.get() < 3) {
                try {
                    new CountDownLatch(1).await();
                } catch (InterruptedException e) {
                    waitsEnded.incrementAndGet();
                }
            }
        });

        ClientClosing.end(stuck);

        assertThat(stuck.isAlive()).isFalse();
    }
}

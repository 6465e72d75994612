package dev.semel.api.write;

import dev.semel.common.Threads;
import dev.semel.database.Database;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Supplier;

/** Renews the leases of the operations that this process is working on, so that only a dead holder's lease ends. */
final class Leases implements AutoCloseable {
    private final Set<Operation> held = ConcurrentHashMap.newKeySet();
    private final ScheduledExecutorService heartbeat;

    Leases(Database database) {
        heartbeat = Threads.every(Duration.ofSeconds(2), "leases", () -> {
            List<Operation> now = List.copyOf(held);
            if (!now.isEmpty()) {
                database.run(sql -> Operations.renew(sql, now));
            }
        });
    }

    <T> T holding(Operation operation, Supplier<T> work) {
        held.add(operation);
        try {
            return work.get();
        } finally {
            held.remove(operation);
        }
    }

    @Override
    public void close() {
        Threads.stop(heartbeat, Duration.ofSeconds(1));
    }
}

package dev.semel.api.operation;

import dev.semel.common.BackgroundLoop;
import dev.semel.database.Database;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Renews the leases of the operations that this process is working on, so that only a dead holder's lease ends. */
public final class LeaseRenewer implements AutoCloseable {
    private final Set<Operation> held = ConcurrentHashMap.newKeySet();
    private final BackgroundLoop heartbeat;

    public LeaseRenewer(Database database) {
        heartbeat = BackgroundLoop.every(Duration.ofSeconds(2), "leases", () -> {
            List<Operation> now = List.copyOf(held);
            if (!now.isEmpty()) {
                database.run(sql -> OperationStore.renew(sql, now));
            }
        });
    }

    public <T> T holding(Operation operation, Supplier<T> work) {
        held.add(operation);
        try {
            return work.get();
        } finally {
            held.remove(operation);
        }
    }

    @Override
    public void close() {
        heartbeat.close();
    }
}

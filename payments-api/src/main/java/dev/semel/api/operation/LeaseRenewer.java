package dev.semel.api.operation;

import dev.semel.common.Activity;
import dev.semel.common.BackgroundLoop;
import dev.semel.database.Database;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Renews the leases of the operations that this process is working on, so that only a dead holder's lease ends. */
public final class LeaseRenewer implements AutoCloseable {
    private final Set<OperationLease> held = ConcurrentHashMap.newKeySet();
    private final BackgroundLoop heartbeat;

    public LeaseRenewer(Database database) {
        heartbeat = BackgroundLoop.every(Duration.ofSeconds(2), "leases", () -> {
            if (!held.isEmpty()) {
                Activity.OF_PROCESS.note();
                database.run(sql -> held.forEach(lease -> OperationStore.renew(sql, lease)));
            }
        });
    }

    public <T> T holding(OperationLease lease, Supplier<T> work) {
        held.add(lease);
        try {
            return work.get();
        } finally {
            held.remove(lease);
        }
    }

    @Override
    public void close() {
        heartbeat.close();
    }
}

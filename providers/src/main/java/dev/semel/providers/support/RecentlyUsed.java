package dev.semel.providers.support;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** A cache of a fixed size, which forgets the entry that was used longest ago. */
public final class RecentlyUsed<K, V> {
    private final int most;
    private final Map<K, V> entries = new LinkedHashMap<>(16, 0.75f, true);

    public RecentlyUsed(int most) {
        this.most = most;
    }

    public synchronized Optional<V> get(K key) {
        return Optional.ofNullable(entries.get(key));
    }

    public synchronized void put(K key, V value) {
        entries.put(key, value);
        if (entries.size() > most) {
            entries.remove(entries.keySet().iterator().next());
        }
    }
}

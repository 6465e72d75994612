package dev.semel.ledger.events;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/** An ID of a provider's, which is unique only within its account. */
public record ProviderKey(String account, String id) implements Comparable<ProviderKey> {
    private static final Comparator<ProviderKey> ORDER =
            Comparator.comparing(ProviderKey::id).thenComparing(ProviderKey::account);

    public static List<String> ids(Collection<ProviderKey> keys) {
        return keys.stream().map(ProviderKey::id).toList();
    }

    @Override
    public int compareTo(ProviderKey other) {
        return ORDER.compare(this, other);
    }
}

package dev.semel.ledger.events;

import dev.semel.core.Fact;
import dev.semel.database.Sql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The facts that the ledger holds. */
public final class StoredFacts {
    private StoredFacts() {}

    public static List<Fact> of(Sql sql, String paymentId) {
        return of(sql, List.of(paymentId)).getOrDefault(paymentId, List.of());
    }

    public static Map<String, List<Fact>> of(Sql sql, Collection<String> paymentIds) {
        Map<String, List<Fact>> facts = new HashMap<>();
        record Event(String paymentId, @Nullable String facts) {}
        for (Event event :
                sql.list("SELECT payment_id, facts FROM events WHERE payment_id = ANY(?)", Event.class, paymentIds)) {
            facts.computeIfAbsent(event.paymentId, id -> new ArrayList<>()).addAll(FactCodec.decode(event.facts));
        }
        return facts;
    }
}

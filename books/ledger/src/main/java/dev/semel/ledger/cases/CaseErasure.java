package dev.semel.ledger.cases;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.common.Json;
import dev.semel.core.Fact;
import dev.semel.core.Fact.ReferenceKind;
import dev.semel.database.Sql;
import dev.semel.ledger.events.FactWording;
import java.time.Instant;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Takes a customer's ID out of cases. */
public final class CaseErasure {
    private record Found(
            String id, String evidence, @Nullable String reason, boolean isTheirs) {}

    private CaseErasure() {}

    /**
     * It goes from the facts that earlier versions listed as evidence, and from operators' reasons on the customer's
     * payments. In other reasons a short ID could stand for anything. Answers with the number of cases changed.
     */
    public static int remove(Sql sql, List<String> accounts, Collection<String> paymentIds, String customer) {
        String fact = FactWording.of(List.of(new Fact.Reference(ReferenceKind.CUSTOMER, customer, 0, Instant.EPOCH)))
                .get(0);
        Pattern word = Pattern.compile("(?<![\\p{L}\\p{N}_])" + Pattern.quote(customer) + "(?![\\p{L}\\p{N}_])");
        int changed = 0;
        for (Found found : sql.list("""
                SELECT id, evidence, reason,
                       coalesce(payment_id, (SELECT e.payment_id FROM events e WHERE e.event_id = c.event_id AND e.account = c.account), '')
                           = ANY(?) AS is_theirs
                FROM cases c WHERE account = ANY(?) AND (strpos(evidence, ?) > 0 OR strpos(reason, ?) > 0) ORDER BY id FOR UPDATE
                """, Found.class, paymentIds, accounts, Json.text(fact), customer)) {
            String evidence = withoutFact(found.evidence(), fact);
            String reason = found.reason() != null && found.isTheirs()
                    ? word.matcher(found.reason()).replaceAll("[erased]")
                    : found.reason();
            if (!evidence.equals(found.evidence()) || !Objects.equals(reason, found.reason())) {
                changed += sql.update(
                        "UPDATE cases SET evidence = ?, reason = ? WHERE id = ?", evidence, reason, found.id());
            }
        }
        return changed;
    }

    private static String withoutFact(String evidence, String fact) {
        JsonNode tree = Json.read(evidence, JsonNode.class);
        boolean removed = false;
        for (Iterator<JsonNode> facts = tree.path("facts").elements(); facts.hasNext(); ) {
            if (facts.next().asText().equals(fact)) {
                facts.remove();
                removed = true;
            }
        }
        return removed ? Json.text(tree) : evidence;
    }
}

package dev.semel.ledger.cases;

import dev.semel.common.Json;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One field of a case's evidence, for showing evidence of any kind.
 *
 * @param currency set if the value is an amount in minor units
 */
public record EvidenceField(
        String name, Object value, @Nullable String currency) {
    /** The fields that have a value, in their stored order. */
    public static List<EvidenceField> of(CaseEvidence evidence) {
        Map<?, ?> values = Json.read(Json.bytes(evidence), Map.class);
        return values.entrySet().stream()
                .filter(field -> field.getValue() != null)
                .map(field -> new EvidenceField(
                        (String) field.getKey(), field.getValue(), currencyOf((String) field.getKey(), values)))
                .toList();
    }

    private static @Nullable String currencyOf(String name, Map<?, ?> values) {
        if (!(values.get(name) instanceof Number) || !name.matches(".*amount|captured|refunded|charged_back")) {
            return null;
        }
        String own = name.replaceFirst("_amount$", "") + "_currency";
        return (String) values.get(values.get(own) != null ? own : "currency");
    }
}

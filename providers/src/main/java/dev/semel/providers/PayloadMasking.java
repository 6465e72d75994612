package dev.semel.providers;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.semel.common.Json;
import java.io.UncheckedIOException;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Shows of a payload only what is listed here as safe. Providers add fields without notice, and merchants put anything
 * into metadata, so whatever is not listed is hidden, with all that it holds.
 */
public final class PayloadMasking {
    public static final String HIDDEN = "•••";

    private static final int DEEPEST = 12;
    private static final Pattern FIELD_NAME = Pattern.compile("[A-Za-z_][A-Za-z_.-]{0,60}\\d{0,4}");

    /** An email address or a card number, which a sender may have put into a listed field. */
    private static final Pattern PERSONAL = Pattern.compile("@|\\d(?:[ .-]?\\d){12}");

    /** Adyen's references can be 16 digits. */
    private static final Set<String> LONG_NUMBERS = Set.of("pspreference", "originalreference");

    /** The objects and lists that are opened. Names are compared without case and underscores. */
    private static final Set<String> PARTS = names("""
            data object previous_attributes request refunds charges latest_charge balance_transactions lines outcome
            last_payment_error notification_items notification_request_item amount operations additional_data payload
            entity payment refund dispute order contains amount_money total_money refunded_money approved_money
            disputed_payment details totals payments items transaction events links
            resource embedded balances captures chargebacks amount_captured amount_refunded amount_charged_back
            dispute_amount dispute_outcome disputed_transactions supplementary_data related_ids
            """);

    private static final Set<String> VALUES = names("""
            id object type entity event event_id event_type event_code resource_type action cause contains operations
            api_version livemode live success status state paid captured refunded disputed capture_method code
            decline_code failure_code error_code network_status cancellation_reason has_more total_count pending_webhooks
            currency currency_code value amount amount_captured amount_capturable amount_received amount_refunded
            amount_paid amount_due amount_remaining fee net tax total subtotal grand_total
            created created_at updated_at occurred_at paid_at captured_at canceled_at event_date timestamp version
            account account_id merchant_account_code merchant_id psp_reference original_reference merchant_reference
            reference order_id payment payment_id payment_intent charge latest_charge refund refund_id dispute dispute_id
            transaction_id transaction_reference balance_transaction invoice invoice_id subscription subscription_id
            idempotency_key notification_id dispute_status
            resource resource_version mode entity_id action_id payment_action_id capture_id sale_id authorization_id
            seller_transaction_id billing_agreement_id outcome_code dispute_life_cycle_stage resolved_reason response_code
            total_authorized total_captured total_refunded total_voided
            created_on processed_on create_time update_time authorized_at failed_at expired_at reversed_at
            """);

    private PayloadMasking() {}

    /** Empty if the payload is not JSON, because no part of it is then known to be safe. */
    public static Optional<String> of(byte @Nullable [] payload) {
        try {
            return Optional.ofNullable(payload)
                    .map(json -> Json.read(json, JsonNode.class))
                    .filter(JsonNode::isContainerNode)
                    .map(root -> opened("", root, 0).toPrettyString());
        } catch (UncheckedIOException notJson) {
            return Optional.empty();
        }
    }

    private static JsonNode opened(String name, JsonNode part, int depth) {
        if (part.isArray()) {
            ArrayNode items = Json.object().arrayNode();
            part.forEach(item -> items.add(
                    name.isEmpty() && item.isObject() ? opened(name, item, depth + 1) : masked(name, item, depth + 1)));
            return items;
        }
        ObjectNode fields = Json.object();
        for (Map.Entry<String, JsonNode> field : part.properties()) {
            if (FIELD_NAME.matcher(field.getKey()).matches()) {
                fields.set(field.getKey(), masked(normal(field.getKey()), field.getValue(), depth + 1));
            } else {
                fields.put(HIDDEN, HIDDEN);
            }
        }
        return fields;
    }

    private static JsonNode masked(String name, JsonNode value, int depth) {
        if (value.isNull() || (value.isContainerNode() && value.isEmpty())) {
            return value;
        }
        if (value.isContainerNode()) {
            return PARTS.contains(name) && depth < DEEPEST ? opened(name, value, depth) : TextNode.valueOf(HIDDEN);
        }
        return VALUES.contains(name)
                        && (LONG_NUMBERS.contains(name)
                                || !PERSONAL.matcher(value.asText()).find())
                ? value
                : TextNode.valueOf(HIDDEN);
    }

    private static Set<String> names(String list) {
        return Pattern.compile("\\s+")
                .splitAsStream(list)
                .map(PayloadMasking::normal)
                .collect(Collectors.toUnmodifiableSet());
    }

    private static String normal(String name) {
        return name.replace("_", "").toLowerCase(Locale.ROOT);
    }
}

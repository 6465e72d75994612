package dev.semel.providers.adyen;

import dev.semel.config.Mode;
import dev.semel.providers.UnreadableException;
import dev.semel.providers.support.Fields;
import dev.semel.providers.support.Texts;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One {@code NotificationRequestItem}, reduced to the fields that Semel uses. */
final class Item {
    static final String PSP_REFERENCE = "pspReference";
    static final String ORIGINAL_REFERENCE = "originalReference";
    static final String MERCHANT_ACCOUNT = "merchantAccountCode";
    static final String MERCHANT_REFERENCE = "merchantReference";
    static final String VALUE = "amount.value";
    static final String CURRENCY = "amount.currency";
    static final String EVENT_CODE = "eventCode";
    static final String SUCCESS = "success";
    static final String EVENT_DATE = "eventDate";
    static final String REASON = "reason";
    static final String METHOD = "paymentMethod";
    /** Kept as one text, joined by commas. */
    static final String OPERATIONS = "operations";

    static final String SIGNATURE = "additionalData.hmacSignature";
    static final String ORDER_METADATA = "additionalData.metadata.order_id";
    static final String MODIFICATION_ACTION = "additionalData.modification.action";

    static final String RECAPTURED = "Transaction Recaptured";

    /** In the order that they are signed. */
    static final List<String> SIGNED = List.of(
            PSP_REFERENCE,
            ORIGINAL_REFERENCE,
            MERCHANT_ACCOUNT,
            MERCHANT_REFERENCE,
            VALUE,
            CURRENCY,
            EVENT_CODE,
            SUCCESS);

    static final Set<String> USED = Stream.concat(
                    SIGNED.stream(), Stream.of(EVENT_DATE, REASON, SIGNATURE, ORDER_METADATA, MODIFICATION_ACTION))
            .collect(Collectors.toUnmodifiableSet());

    private final Map<String, String> fields;
    private final @Nullable Mode mode;
    private final int depth;
    private final byte[] payload;

    Item(Map<String, String> fields, @Nullable Mode mode, int depth, byte[] payload) {
        this.fields = fields;
        this.mode = mode;
        this.depth = depth;
        this.payload = payload;
    }

    /** Empty if the field is missing or null. */
    String text(String field) {
        return fields.getOrDefault(field, "");
    }

    String pspReference() {
        return Texts.id(text(PSP_REFERENCE), PSP_REFERENCE);
    }

    Optional<String> originalReference() {
        return optionalId(ORIGINAL_REFERENCE);
    }

    Optional<String> optionalId(String field) {
        return text(field).isEmpty() ? Optional.empty() : Optional.of(Texts.id(text(field), field));
    }

    String eventCode() {
        return Texts.id(text(EVENT_CODE), EVENT_CODE);
    }

    String successText() {
        if (!text(SUCCESS).equals("true") && !text(SUCCESS).equals("false")) {
            throw new UnreadableException("success is neither true nor false");
        }
        return text(SUCCESS);
    }

    boolean success() {
        return successText().equals("true");
    }

    Set<String> operations() {
        return Set.copyOf(List.of(text(OPERATIONS).split(" *, *")));
    }

    /** Whether Adyen made this capture by itself, after an earlier one had failed. */
    boolean isRecapture() {
        return namesRecapture(text(REASON));
    }

    static boolean namesRecapture(String reason) {
        return reason.equalsIgnoreCase(RECAPTURED) || reason.equalsIgnoreCase("Transaction Auto-recaptured");
    }

    @Nullable
    Mode mode() {
        return mode;
    }

    void checkDepth() {
        if (depth > Fields.DEEPEST) {
            throw new UnreadableException("the body is nested deeper than " + Fields.DEEPEST + " levels");
        }
    }

    /** A notification that holds this item alone, in the provider's own bytes. */
    byte[] payload() {
        return payload;
    }
}

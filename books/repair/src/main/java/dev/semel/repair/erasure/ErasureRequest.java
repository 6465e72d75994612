package dev.semel.repair.erasure;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonAnySetter;
import dev.semel.common.BadInputException;
import dev.semel.database.audit.Audit;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Whom to erase, and why.
 *
 * @param customer a payment's customer_id, or the customer that was given to the payments API
 * @param reason for the audit log. It must not contain the customer's ID
 * @param merchant whose customer it is. Without one, the ID is erased for every merchant
 */
public record ErasureRequest(
        String customer,
        String reason,
        @Nullable String merchant,
        @Schema(defaultValue = "false") boolean dryRun) {
    private static final int LONGEST_ID = 255;

    public ErasureRequest {
        customer = requireNonNullElse(customer, "");
        reason = requireNonNullElse(reason, "");
    }

    /** A misspelt dry_run or merchant would otherwise erase more than was meant, for good. */
    @JsonAnySetter
    @SuppressWarnings("DoNotCallSuggester") // Only Jackson calls it.
    void refuseUnknownField(String name, @Nullable Object value) {
        throw new IllegalArgumentException("An erasure has no such field");
    }

    /** Throws {@link BadInputException}, which never quotes the customer's ID. */
    public void check() {
        if (customer.isBlank()
                || customer.length() > LONGEST_ID
                || customer.chars().anyMatch(Character::isISOControl)) {
            throw new BadInputException("customer must be an ID of 1 to 255 characters, without control characters");
        }
        if (reason.isBlank() || reason.length() > Audit.LONGEST_REASON) {
            throw new BadInputException("reason must say why, in at most 2,000 characters");
        }
        if (reason.toLowerCase(Locale.ROOT).contains(customer.strip().toLowerCase(Locale.ROOT))) {
            throw new BadInputException(
                    "reason must not contain the customer's ID, because the audit log keeps it for good. Name your ticket instead.");
        }
    }

    @Override
    public String toString() {
        return "ErasureRequest[merchant=%s, dryRun=%s]".formatted(merchant, dryRun);
    }
}

package dev.semel.api.http;

import dev.semel.common.RawJson;
import io.swagger.v3.oas.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/**
 * What the shopper's browser brought back. Stripe needs none of it. An unknown field is refused.
 *
 * @param details Adyen's, such as redirectResult or threeDSResult
 * @param paymentData Adyen's paymentData, if its action had one
 * @param providerOptions the provider's own fields, passed on
 */
@Schema(additionalProperties = Schema.AdditionalPropertiesValue.FALSE)
public record StepDetails(
        @Schema(implementation = Object.class) @Nullable RawJson details,
        @Nullable String paymentData,
        @Schema(implementation = Object.class) @Nullable RawJson providerOptions) {}

package dev.semel.api.http;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import io.swagger.v3.oas.annotations.media.Schema;

/**
 * What the shopper's browser brought back. Stripe needs none of it. An unknown field is refused.
 *
 * @param details Adyen's, such as redirectResult or threeDSResult
 * @param paymentData Adyen's paymentData, if its action had one
 * @param providerOptions the provider's own fields, passed on
 */
@Schema(additionalProperties = Schema.AdditionalPropertiesValue.FALSE)
public record StepDetails(
        @Nullable Map<String, Object> details, @Nullable String paymentData, @Nullable Map<String, Object> providerOptions) {}

package dev.semel.api.http;

import dev.semel.common.RawJson;
import io.swagger.v3.oas.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A payment to make. An unknown field is refused.
 *
 * @param source one of your sources that has an API key
 * @param amount in ISO 4217 minor units
 * @param currency ISO 4217, in any letter case
 * @param paymentMethod the provider's token. A card number is refused. Required unless confirm is false
 * @param confirm false to begin a checkout that the shopper's browser finishes, with what next_action gives it
 * @param capture false to authorise only
 * @param customer Stripe's customer, or Adyen's shopperReference
 * @param subAccount a Stripe connected account or an Adyen merchant account
 * @param returnUrl where the shopper returns after a redirect
 * @param offSession whether the shopper is absent
 * @param splitPayment whether the order may have other payments
 * @param providerOptions the provider's own fields, passed on
 */
@Schema(additionalProperties = Schema.AdditionalPropertiesValue.FALSE)
public record NewPayment(
        String source,
        @Schema(maxLength = 255) String orderId,
        @Schema(minimum = "1", maximum = "1000000000000000") long amount,
        String currency,
        @Schema(maxLength = 255) @Nullable String paymentMethod,
        @Schema(defaultValue = "true") @Nullable Boolean confirm,
        @Schema(defaultValue = "true") @Nullable Boolean capture,
        @Schema(maxLength = 255) @Nullable String customer,
        @Schema(maxLength = 80) @Nullable String subAccount,
        @Schema(maxLength = 1024) @Nullable String returnUrl,
        @Nullable Boolean offSession,
        @Nullable Boolean splitPayment,
        @Schema(implementation = Object.class) @Nullable RawJson providerOptions) {}

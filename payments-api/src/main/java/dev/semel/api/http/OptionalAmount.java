package dev.semel.api.http;

import dev.semel.common.RawJson;
import io.swagger.v3.oas.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/**
 * How much to capture or refund. An unknown field is refused.
 *
 * @param amount in minor units. Without it, all that is left
 * @param providerOptions the provider's own fields, passed on
 */
@Schema(additionalProperties = Schema.AdditionalPropertiesValue.FALSE)
public record OptionalAmount(
        @Schema(requiredMode = Schema.RequiredMode.NOT_REQUIRED, minimum = "1", maximum = "1000000000000000")
        long amount,

        @Schema(implementation = Object.class) @Nullable RawJson providerOptions) {}

package dev.semel.api.http;

import dev.semel.api.idempotency.IdempotencyKey;
import dev.semel.web.ProblemDetails;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.enums.ParameterIn;
import io.swagger.v3.oas.annotations.headers.Header;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** Describes the header and the answers that every write route has. */
@Retention(RetentionPolicy.RUNTIME)
@Parameter(
        name = IdempotencyKey.HEADER,
        in = ParameterIn.HEADER,
        description =
                "One for each intention, bare or quoted. Up to 255 printable ASCII characters, scoped to the merchant.")
@ApiResponse(
        responseCode = "201",
        description = "The outcome is known, and may be a decline. Read operation.state.",
        content = @Content(schema = @Schema(implementation = Receipt.class)),
        headers =
                @Header(
                        name = "Idempotent-Replayed",
                        description = "true on a repeat",
                        schema = @Schema(implementation = String.class)))
@ApiResponse(
        responseCode = "202",
        description =
                "The operation is PROCESSING or UNKNOWN. Repeat the request to see its state, and never use a new key.",
        content = @Content(schema = @Schema(implementation = Receipt.class)),
        headers =
                @Header(
                        name = "Idempotent-Replayed",
                        description = "true on a repeat",
                        schema = @Schema(implementation = String.class)))
@ApiResponse(
        responseCode = "400",
        description = "A field is wrong, or the provider rejected the request. Nothing happened, and the key is free.",
        content = @Content(schema = @Schema(implementation = ProblemDetails.class)))
@ApiResponse(
        responseCode = "409",
        description =
                "With Retry-After, the first request with this key is still running. Otherwise the order or the payment does not allow this.")
@ApiResponse(responseCode = "422", description = "The key was used for another request.")
@ApiResponse(responseCode = "503", description = "Repeat the request with the same key after Retry-After.")
@interface IdempotentWrite {}

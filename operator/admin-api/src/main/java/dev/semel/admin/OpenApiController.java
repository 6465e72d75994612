package dev.semel.admin;

import dev.semel.admin.access.Operators;
import dev.semel.common.Json;
import dev.semel.web.Responses;
import io.micronaut.context.annotation.Requires;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.swagger.v3.oas.annotations.Hidden;
import io.swagger.v3.oas.annotations.OpenAPIDefinition;
import io.swagger.v3.oas.annotations.enums.SecuritySchemeType;
import io.swagger.v3.oas.annotations.info.Info;
import io.swagger.v3.oas.annotations.info.License;
import io.swagger.v3.oas.annotations.security.SecurityScheme;

/** Serves the description that the build generates from the controllers. */
@OpenAPIDefinition(
        info =
                @Info(
                        title = "Semel API",
                        version = "1",
                        license = @License(name = "Apache-2.0", identifier = "Apache-2.0"),
                        description =
                                "Payments and refunds that cannot run twice, under /v1, and the operators' routes, under /admin. Amounts are integers in ISO 4217 minor units. Answers may gain fields. Whenever a write under /v1 gets no answer, a 202 or a 503, repeat it unchanged with the same Idempotency-Key."))
@SecurityScheme(
        name = "merchantKey",
        type = SecuritySchemeType.HTTP,
        scheme = "bearer",
        description = "A merchant's API key. Its scopes say which routes it may call")
@SecurityScheme(
        name = "operatorToken",
        type = SecuritySchemeType.HTTP,
        scheme = "bearer",
        description =
                "An operator's token. Its role says which routes it may call. With approvals.required, a change of money answers 409 with the code approval_required")
@Controller(produces = MediaType.ALL)
@Requires(beans = Operators.class)
final class OpenApiController {
    private final byte[] document = Json.bytes(ApiDescription.load());

    @Hidden
    @Get(uris = {"/openapi.json", "/v1/openapi.json"})
    HttpResponse<byte[]> document() {
        return Responses.json(200, document);
    }
}

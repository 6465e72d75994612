package dev.semel.api.http;

import dev.semel.web.AuthenticatedBy;
import io.micronaut.context.annotation.Requires;
import io.swagger.v3.oas.annotations.security.SecurityRequirement;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** Marks a controller whose routes need a merchant's API key. */
@Retention(RetentionPolicy.RUNTIME)
@Requires(beans = Merchants.class)
@AuthenticatedBy(Merchants.class)
@SecurityRequirement(name = "merchantKey")
@interface MerchantApi {}

package dev.semel.admin;

import dev.semel.admin.access.Operators;
import dev.semel.web.AuthenticatedBy;
import io.micronaut.context.annotation.Requires;
import io.swagger.v3.oas.annotations.security.SecurityRequirement;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** Marks a controller whose routes need an operator's token. */
@Retention(RetentionPolicy.RUNTIME)
@Requires(beans = Operators.class)
@AuthenticatedBy(Operators.class)
@SecurityRequirement(name = "operatorToken")
@interface OperatorApi {}

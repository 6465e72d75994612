package dev.semel.web;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** Marks routes that {@link ApiFilter} guards. */
@Retention(RetentionPolicy.RUNTIME)
public @interface AuthenticatedBy {
    Class<? extends Authenticator> value();
}

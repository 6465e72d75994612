package dev.semel.web;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** The error for a body that is not the JSON of this record. Jackson's own message would quote the input. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.PARAMETER)
public @interface IfMalformed {
    String value();

    /** Whether the message continues a sentence about the field {@code body}. */
    boolean namesField() default false;
}

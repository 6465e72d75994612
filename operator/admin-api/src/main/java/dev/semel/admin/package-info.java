/** The operator routes under {@code /admin}. */
@NullMarked
package dev.semel.admin;

import org.jspecify.annotations.NullMarked;

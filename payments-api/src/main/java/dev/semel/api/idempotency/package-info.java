/** Idempotency keys, and the answers stored under them. */
@NullMarked
package dev.semel.api.idempotency;

import org.jspecify.annotations.NullMarked;

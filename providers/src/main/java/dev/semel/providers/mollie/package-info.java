/** Mollie's signed events, its classic webhooks, and the look-ups that they call for. */
@NullMarked
package dev.semel.providers.mollie;

import org.jspecify.annotations.NullMarked;

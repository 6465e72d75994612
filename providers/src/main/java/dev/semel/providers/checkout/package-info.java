/** Checkout.com's webhooks. */
@NullMarked
package dev.semel.providers.checkout;

import org.jspecify.annotations.NullMarked;

/** PayPal's webhooks and their certificates, and its activity and statement files. */
@NullMarked
package dev.semel.providers.paypal;

import org.jspecify.annotations.NullMarked;

/** How requests are signed and verified. */
@NullMarked
package dev.semel.providers.signature;

import org.jspecify.annotations.NullMarked;

/** Takes personal data out of a payload before it is stored. It knows no provider. */
@NullMarked
package dev.semel.providers.redaction;

import org.jspecify.annotations.NullMarked;

/** Follows up operations whose outcome is not known yet. */
@NullMarked
package dev.semel.api.resolution;

import org.jspecify.annotations.NullMarked;

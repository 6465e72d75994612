/** The configured sources, each with the adapter of its provider. */
@NullMarked
package dev.semel.providers.source;

import org.jspecify.annotations.NullMarked;

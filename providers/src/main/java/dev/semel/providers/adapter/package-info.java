/** The interface that each provider implements. */
@NullMarked
package dev.semel.providers.adapter;

import org.jspecify.annotations.NullMarked;

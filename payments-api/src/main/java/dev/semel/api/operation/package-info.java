/** Stores operations, sends them to providers, and books what comes of them. */
@NullMarked
package dev.semel.api.operation;

import org.jspecify.annotations.NullMarked;

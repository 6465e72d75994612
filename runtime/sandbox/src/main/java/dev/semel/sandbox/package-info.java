/** Simulated payment providers. They share no code with the rest of Semel, so their books are an independent witness. */
@NullMarked
package dev.semel.sandbox;

import org.jspecify.annotations.NullMarked;

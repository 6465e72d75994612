/** Money, facts, the payment derived from them, and journal entries. No I/O and no framework. */
@NullMarked
package dev.semel.core;

import org.jspecify.annotations.NullMarked;

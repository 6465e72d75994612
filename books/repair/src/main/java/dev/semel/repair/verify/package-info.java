/** Checks the books against the facts and against Kafka. */
@NullMarked
package dev.semel.repair.verify;

import org.jspecify.annotations.NullMarked;

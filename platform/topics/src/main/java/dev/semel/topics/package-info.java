/** Kafka's topics: their names, settings, record formats and permissions. */
@NullMarked
package dev.semel.topics;

import org.jspecify.annotations.NullMarked;

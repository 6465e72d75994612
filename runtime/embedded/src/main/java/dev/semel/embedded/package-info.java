/** A durable Kafka broker and PostgreSQL server, each kept in a folder and reachable on loopback only. */
@NullMarked
package dev.semel.embedded;

import org.jspecify.annotations.NullMarked;

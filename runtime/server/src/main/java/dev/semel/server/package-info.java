/** Assembles the roles and runs them. */
@NullMarked
package dev.semel.server;

import org.jspecify.annotations.NullMarked;

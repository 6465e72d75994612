/** The simulated traffic of {@code semel demo}, and the comparison of its results. */
@NullMarked
package dev.semel.server.demo;

import org.jspecify.annotations.NullMarked;

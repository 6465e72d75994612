/** Long work that any instance can run, and another can take over. */
@NullMarked
package dev.semel.database.jobs;

import org.jspecify.annotations.NullMarked;

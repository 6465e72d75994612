/** Calls the operator API, and follows the jobs that it starts. */
@NullMarked
package dev.semel.cli.client;

import org.jspecify.annotations.NullMarked;

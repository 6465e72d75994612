/** Erases what the database holds about one customer. */
@NullMarked
package dev.semel.repair.erasure;

import org.jspecify.annotations.NullMarked;

/** Operators: who they are, and what they may do. */
@NullMarked
package dev.semel.admin.access;

import org.jspecify.annotations.NullMarked;

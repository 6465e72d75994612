/** The audit log. */
@NullMarked
package dev.semel.database.audit;

import org.jspecify.annotations.NullMarked;

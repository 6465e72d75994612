/** Connections, transactions, statements and migrations. */
@NullMarked
package dev.semel.database;

import org.jspecify.annotations.NullMarked;

/** The ledger. {@link dev.semel.ledger.Books} opens it. */
@NullMarked
package dev.semel.ledger;

import org.jspecify.annotations.NullMarked;

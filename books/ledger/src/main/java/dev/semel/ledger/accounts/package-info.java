/** The provider accounts that payments belong to. */
@NullMarked
package dev.semel.ledger.accounts;

import org.jspecify.annotations.NullMarked;

/** The queue of things that need a person. */
@NullMarked
package dev.semel.ledger.cases;

import org.jspecify.annotations.NullMarked;

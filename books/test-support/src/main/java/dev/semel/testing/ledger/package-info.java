/** A real ledger and its topics, for the tests of the modules above it. */
package dev.semel.testing.ledger;

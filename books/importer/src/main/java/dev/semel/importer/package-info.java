/** Opening totals of payments made before Semel. */
@NullMarked
package dev.semel.importer;

import org.jspecify.annotations.NullMarked;

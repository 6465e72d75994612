/** The lines of a settlement report, and the reader of reports that a source describes by their columns. */
@NullMarked
package dev.semel.providers.report;

import org.jspecify.annotations.NullMarked;

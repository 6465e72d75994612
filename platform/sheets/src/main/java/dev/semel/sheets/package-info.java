/** Reads CSV files as people save them, and writes CSV that is safe to open in a spreadsheet. */
@NullMarked
package dev.semel.sheets;

import org.jspecify.annotations.NullMarked;

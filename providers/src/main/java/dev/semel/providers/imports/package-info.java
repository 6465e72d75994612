/** What any reader of a file of earlier payments gives, and the cells that all such files have. */
@NullMarked
package dev.semel.providers.imports;

import org.jspecify.annotations.NullMarked;

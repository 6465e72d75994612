/** Work on the books outside the live flow, and what its jobs share. */
@NullMarked
package dev.semel.repair;

import org.jspecify.annotations.NullMarked;

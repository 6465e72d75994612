/** Carries out an operator's decision on a case, or retries it. */
@NullMarked
package dev.semel.repair.cases;

import org.jspecify.annotations.NullMarked;

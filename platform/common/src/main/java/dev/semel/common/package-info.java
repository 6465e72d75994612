/** What every module uses: failures, health, JSON and threads. */
@NullMarked
package dev.semel.common;

import org.jspecify.annotations.NullMarked;

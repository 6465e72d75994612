/** Requests that wait for a second person. */
@NullMarked
package dev.semel.admin.approval;

import org.jspecify.annotations.NullMarked;

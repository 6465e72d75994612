/** HTTP listeners, errors and health routes. */
@NullMarked
package dev.semel.web;

import org.jspecify.annotations.NullMarked;

/** The routes under {@code /v1}: reading requests and writing answers. */
@NullMarked
package dev.semel.api.http;

import org.jspecify.annotations.NullMarked;

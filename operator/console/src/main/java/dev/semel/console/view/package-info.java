/** What the templates show: the models of pages, and the formatting of values and links. */
@NullMarked
package dev.semel.console.view;

import org.jspecify.annotations.NullMarked;

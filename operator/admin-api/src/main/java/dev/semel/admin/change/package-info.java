/** The changes of money and of closed books that rest on a person's word, each with its effect. */
@NullMarked
package dev.semel.admin.change;

import org.jspecify.annotations.NullMarked;

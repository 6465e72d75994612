/** A small shop that takes its payments through Semel. It uses only Semel's HTTP API. */
@NullMarked
package dev.semel.example.shop;

import org.jspecify.annotations.NullMarked;

package dev.semel.providers;

import dev.semel.config.Mode;

/** What every provider may need to know of the source that it is being set up for. */
public record Origin(String account, Mode mode) {}

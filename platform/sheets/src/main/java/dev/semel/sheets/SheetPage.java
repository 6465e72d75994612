package dev.semel.sheets;

import org.jspecify.annotations.Nullable;

/** Part of a CSV file. The first has the header, and {@code nextCursor} is null on the last. */
public record SheetPage(String csv, @Nullable String nextCursor) {}

package dev.semel.providers.imports;

import dev.semel.config.Mode;
import org.jspecify.annotations.Nullable;

/** What the reader of a file needs to know of its source, and of the operator's options. */
public record ImportOptions(
        String source,
        String provider,
        Mode mode,
        boolean minorUnits,
        @Nullable String orderColumn,
        @Nullable String subAccount) {}

package dev.semel.database;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Part of a list. {@code nextCursor} is null on the last page. */
public record Page<T>(List<T> data, @Nullable String nextCursor) {

    /** Takes up to one more item than the limit: that one shows that there is a next page. */
    public static <T> Page<T> of(List<T> found, int limit, Function<T, Cursor> cursor) {
        return found.size() <= limit
                ? new Page<>(found, null)
                : new Page<>(
                        found.subList(0, limit),
                        cursor.apply(found.get(limit - 1)).toString());
    }
}

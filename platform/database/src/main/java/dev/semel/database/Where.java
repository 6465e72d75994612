package dev.semel.database;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** A WHERE clause made of the filters that were given, with its arguments in order. */
public final class Where {
    private final StringJoiner conditions = new StringJoiner(" AND ", " WHERE ", " ").setEmptyValue(" ");
    private final List<Object> arguments = new ArrayList<>();

    public Where and(String condition, Object... values) {
        conditions.add("(" + condition + ")");
        arguments.addAll(Arrays.asList(values));
        return this;
    }

    /** Adds the condition if the value is given, with the value for each of its placeholders. */
    public Where given(@Nullable Object value, String condition) {
        int placeholders = (int) condition.chars().filter(c -> c == '?').count();
        return value == null
                ? this
                : and(condition, Collections.nCopies(placeholders, value).toArray());
    }

    /** Continues a list that is sorted newest first, by this column and then by {@code id}. */
    public Where olderThan(@Nullable Cursor after, String timeColumn) {
        return after == null ? this : and("(" + timeColumn + ", id) < (?, ?)", after.time(), after.id());
    }

    public Object[] arguments() {
        return arguments.toArray();
    }

    @Override
    public String toString() {
        return conditions.toString();
    }
}

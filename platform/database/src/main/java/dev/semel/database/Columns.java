package dev.semel.database;

import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** How objects become a table's rows. Any number of them is written by one statement, an array for each column. */
public final class Columns<T> {
    /** Reads one column's value from an object. */
    public interface Value<T, V> {
        @Nullable
        V of(T object);
    }

    private record Column<T>(
            String name, String type, String expression, IntFunction<@Nullable Object[]> newArray, Value<T, ?> value) {
        Object array(Collection<T> objects) {
            @Nullable Object[] values = newArray.apply(objects.size());
            int i = 0;
            for (T object : objects) {
                Object one = value.of(object);
                values[i++] = one instanceof Instant time ? (Object) time.toEpochMilli() : one;
            }
            return values;
        }
    }

    /** A COPY takes one more round trip. */
    private static final int FEWEST_COPIED = 100;

    private final String table;
    private final List<Column<T>> columns = new ArrayList<>();

    public Columns(String table) {
        this.table = table;
    }

    /** Text, or anything whose {@code toString} is its text. An enum is written by its name. */
    public Columns<T> text(String name, Value<T, ?> value) {
        return add(name, "text", name, String[]::new, object -> {
            Object text = value.of(object);
            return text instanceof Enum<?> constant ? constant.name() : Objects.toString(text, null);
        });
    }

    public Columns<T> number(String name, Value<T, Long> value) {
        return add(name, "bigint", name, Long[]::new, value);
    }

    public Columns<T> integer(String name, Value<T, Integer> value) {
        return add(name, "integer", name, Integer[]::new, value);
    }

    public Columns<T> flag(String name, Value<T, Boolean> value) {
        return add(name, "boolean", name, Boolean[]::new, value);
    }

    /** To the millisecond. The driver sends arrays of numbers in binary, and arrays of times as text to be parsed. */
    public Columns<T> time(String name, Value<T, Instant> value) {
        return add(
                name, "bigint", "'epoch'::timestamptz + " + name + " * interval '1 millisecond'", Long[]::new, value);
    }

    public Columns<T> day(String name, Value<T, LocalDate> value) {
        return add(name, "text", name + "::date", String[]::new, object -> Objects.toString(value.of(object), null));
    }

    /** Like {@link #insert}, and cheaper for many rows. Each column must have exactly the type that it is given here. */
    public void copy(Sql sql, Collection<T> objects) {
        if (objects.size() < FEWEST_COPIED) {
            insert(sql, objects);
            return;
        }
        CopyRows rows = new CopyRows();
        for (T object : objects) {
            rows.beginRow(columns.size());
            for (Column<T> column : columns) {
                rows.add(column.value().of(object));
            }
        }
        sql.copy("COPY %s (%s) FROM STDIN (FORMAT binary)".formatted(table, join(Column::name)), rows.end());
    }

    /** Fails as a lost race if a key exists. */
    public void insert(Sql sql, Collection<T> objects) {
        insert(sql, objects, "");
    }

    /** Inserts with an {@code ON CONFLICT} clause, in which the existing row is {@code stored}. */
    public int insert(Sql sql, Collection<T> objects, String onConflict) {
        if (objects.isEmpty()) {
            return 0;
        }
        String names = join(Column::name);
        String statement = "INSERT INTO %s AS stored (%s) SELECT %s FROM unnest(%s) AS given (%s) %s"
                .formatted(
                        table,
                        names,
                        join(Column::expression),
                        join(column -> "?::" + column.type() + "[]"),
                        names,
                        onConflict);
        return sql.update(
                statement, columns.stream().map(column -> column.array(objects)).toArray());
    }

    /** Overwrites the rows that have these keys. An upsert always goes by the index, which a join may not. */
    public void replace(Sql sql, Collection<T> objects, String key) {
        insert(
                sql,
                objects,
                "ON CONFLICT (%s) DO UPDATE SET %s"
                        .formatted(key, join(column -> column.name() + " = excluded." + column.name())));
    }

    private String join(Function<Column<T>, String> part) {
        return columns.stream().map(part).collect(Collectors.joining(", "));
    }

    private Columns<T> add(
            String name, String type, String expression, IntFunction<@Nullable Object[]> newArray, Value<T, ?> value) {
        columns.add(new Column<>(name, type, expression, newArray, value));
        return this;
    }
}

package dev.semel.database;

import java.sql.Savepoint;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.SqlStatement;
import org.jspecify.annotations.Nullable;

/** Statements within one transaction. Arguments may be text, numbers, instants, enums, and collections of text. */
public final class Sql {
    private final Handle handle;

    Sql(Handle handle) {
        this.handle = handle;
    }

    public int update(String statement, @Nullable Object... arguments) {
        return Failures.translating(
                () -> bind(handle.createUpdate(statement), arguments).execute());
    }

    /** A record takes the columns named like its components; any other type takes the first column. */
    public <T> List<T> list(String query, Class<T> type, @Nullable Object... arguments) {
        return Failures.translating(() ->
                RowMappers.map(bind(handle.createQuery(query), arguments), type).list());
    }

    public <T> Stream<T> stream(String query, Class<T> type, @Nullable Object... arguments) {
        return list(query, type, arguments).stream();
    }

    /** For a query that always returns a row. */
    public <T> T one(String query, Class<T> type, @Nullable Object... arguments) {
        return list(query, type, arguments).get(0);
    }

    public <T> Optional<T> first(String query, Class<T> type, @Nullable Object... arguments) {
        List<T> rows = list(query, type, arguments);
        return rows.isEmpty() ? Optional.empty() : Optional.ofNullable(rows.get(0));
    }

    /** The second column by the first, in the order of the rows. */
    public <K, V> Map<K, V> map(String query, Class<K> key, Class<V> value, @Nullable Object... arguments) {
        return Failures.translating(() -> bind(handle.createQuery(query), arguments)
                .reduceRows(new LinkedHashMap<K, V>(), (map, row) -> {
                    map.put(row.getColumn(1, key), row.getColumn(2, value));
                    return map;
                }));
    }

    public boolean exists(String query, @Nullable Object... arguments) {
        return Failures.translating(() -> bind(handle.createQuery(query), arguments)
                .scanResultSet((results, context) -> {
                    try (context) {
                        return results.get().next();
                    }
                }));
    }

    /** The first column of the first row, with null as 0. */
    public long number(String query, @Nullable Object... arguments) {
        return one(query, long.class, arguments);
    }

    /** Runs the work so that its failure undoes its own writes and no others. */
    public <T> T attempt(Supplier<T> work) {
        return Failures.translating(() -> {
            Savepoint savepoint = handle.getConnection().setSavepoint();
            try {
                T result = work.get();
                handle.getConnection().releaseSavepoint(savepoint);
                return result;
            } catch (RuntimeException e) {
                handle.getConnection().rollback(savepoint);
                throw e;
            }
        });
    }

    /** Runs the work and keeps none of its writes. */
    public <T> T rehearse(Supplier<T> work) {
        return Failures.translating(() -> {
            Savepoint savepoint = handle.getConnection().setSavepoint();
            T result = work.get();
            handle.getConnection().rollback(savepoint);
            return result;
        });
    }

    private static <S extends SqlStatement<S>> S bind(S statement, @Nullable Object[] arguments) {
        for (int i = 0; i < arguments.length; i++) {
            Object value = toJdbc(arguments[i]);
            statement.bind(i, (position, prepared, context) -> prepared.setObject(position, value));
        }
        return statement;
    }

    private static @Nullable Object toJdbc(@Nullable Object argument) {
        if (argument instanceof Instant instant) {
            return instant.atOffset(ZoneOffset.UTC);
        }
        if (argument instanceof Enum<?> constant) {
            return constant.name();
        }
        return argument instanceof Collection<?> texts ? texts.toArray(new String[0]) : argument;
    }
}

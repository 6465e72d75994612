package dev.semel.database;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Statements within one transaction. Arguments may be text, numbers, instants, enums, and collections of text. */
public final class Sql {
    private final Connection connection;

    Sql(Connection connection) {
        this.connection = connection;
    }

    public int update(String statement, @Nullable Object... arguments) {
        try (PreparedStatement prepared = prepare(statement, arguments)) {
            return prepared.executeUpdate();
        } catch (SQLException e) {
            throw Failures.of(e);
        }
    }

    public <T> List<T> list(String query, Function<Row, T> reader, @Nullable Object... arguments) {
        List<T> rows = new ArrayList<>();
        each(query, row -> rows.add(reader.apply(row)), arguments);
        return rows;
    }

    public void each(String query, Consumer<Row> reader, @Nullable Object... arguments) {
        try (PreparedStatement prepared = prepare(query, arguments);
                ResultSet results = prepared.executeQuery()) {
            Row row = new Row(results);
            while (results.next()) {
                reader.accept(row);
            }
        } catch (SQLException e) {
            throw Failures.of(e);
        }
    }

    public <T> Optional<T> first(String query, Function<Row, T> reader, @Nullable Object... arguments) {
        return list(query, reader, arguments).stream().findFirst();
    }

    public boolean exists(String query, @Nullable Object... arguments) {
        return !list(query, row -> true, arguments).isEmpty();
    }

    /** The single number that a query gives. */
    public long number(String query, @Nullable Object... arguments) {
        return list(query, Row::firstNumber, arguments).get(0);
    }

    /** Runs the work so that its failure undoes its own writes and no others. */
    public <T> T attempt(Supplier<T> work) {
        try {
            Savepoint savepoint = connection.setSavepoint();
            try {
                T result = work.get();
                connection.releaseSavepoint(savepoint);
                return result;
            } catch (RuntimeException e) {
                connection.rollback(savepoint);
                throw e;
            }
        } catch (SQLException e) {
            throw Failures.of(e);
        }
    }

    /** Runs the work and keeps none of its writes. */
    public <T> T rehearse(Supplier<T> work) {
        try {
            Savepoint savepoint = connection.setSavepoint();
            T result = work.get();
            connection.rollback(savepoint);
            return result;
        } catch (SQLException e) {
            throw Failures.of(e);
        }
    }

    void rollBack() {
        try {
            connection.rollback();
        } catch (SQLException e) {
            throw Failures.of(e);
        }
    }

    private PreparedStatement prepare(String statement, @Nullable Object[] arguments) throws SQLException {
        PreparedStatement prepared = connection.prepareStatement(statement);
        for (int i = 0; i < arguments.length; i++) {
            prepared.setObject(i + 1, toJdbc(arguments[i]));
        }
        return prepared;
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

package dev.semel.database;

import dev.semel.common.OutageException;
import dev.semel.common.Threads;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.SqlStatement;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;
import org.postgresql.copy.CopyManager;
import org.postgresql.copy.CopyOut;
import org.slf4j.LoggerFactory;

/** Statements within one transaction. Arguments may be text, numbers, instants, enums, and collections of text. */
public final class Sql {
    /** Time for the server to end a statement itself, so that it never goes on with one that nobody waits for. */
    private static final Duration MARGIN = Duration.ofSeconds(2);

    private final Handle handle;
    private final boolean isLastAttempt;
    private long mostMillis;

    Sql(Handle handle, Duration deadline, boolean isLastAttempt) {
        this.handle = handle;
        this.isLastAttempt = isLastAttempt;
        waitAtMost(deadline);
    }

    /** Whether a lost race will be given up, and not tried again in another transaction. */
    public boolean isLastAttempt() {
        return isLastAttempt;
    }

    /** Gives the rest of this transaction's statements the deadline {@link Database#LONG_WORK}. */
    public void allowLongStatements() {
        setDeadline(Database.LONG_WORK);
    }

    void setDeadline(Duration deadline) {
        update(timeouts("SET LOCAL", deadline));
        waitAtMost(deadline);
    }

    /** The wait for a lock ends first, because its error names the cause. */
    static String timeouts(String set, Duration deadline) {
        return "%1$s statement_timeout = %2$d; %1$s lock_timeout = %3$d"
                .formatted(set, deadline.toMillis(), deadline.toMillis() * 2 / 3);
    }

    private void waitAtMost(Duration deadline) {
        mostMillis = deadline.plus(MARGIN).toMillis();
        try {
            handle.getConnection().setNetworkTimeout(Runnable::run, Math.toIntExact(mostMillis));
        } catch (SQLException e) {
            throw Failures.of(e);
        }
    }

    /** The network timeout covers only reading. A large statement can also block while it is sent. */
    @SuppressWarnings("FutureReturnValueIgnored") // The statement itself fails when its connection is closed.
    private <T> T call(Failures.Call<T> statement) {
        CompletableFuture<Boolean> answered = new CompletableFuture<Boolean>()
                .completeOnTimeout(false, mostMillis + MARGIN.toMillis(), TimeUnit.MILLISECONDS);
        answered.thenAccept(inTime -> {
            if (!inTime) {
                Threads.start("abort", this::abort);
            }
        });
        try {
            return Failures.translating(statement);
        } finally {
            answered.complete(true);
        }
    }

    private void abort() {
        try {
            handle.getConnection().abort(Runnable::run);
        } catch (SQLException e) {
            LoggerFactory.getLogger(Sql.class).debug("The connection was closed already", e);
        }
    }

    boolean isServerReadOnly() {
        return exists("SELECT WHERE pg_is_in_recovery() OR current_setting('default_transaction_read_only')::boolean");
    }

    public int update(String statement, @Nullable Object... arguments) {
        return call(() -> bind(handle.createUpdate(statement), arguments).execute());
    }

    /** A record takes the columns named like its components; any other type takes the first column. */
    public <T> List<T> list(String query, Class<T> type, @Nullable Object... arguments) {
        return call(() ->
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
        return call(() -> bind(handle.createQuery(query), arguments)
                .reduceRows(new LinkedHashMap<K, V>(), (map, row) -> {
                    map.put(row.getColumn(1, key), row.getColumn(2, value));
                    return map;
                }));
    }

    public boolean exists(String query, @Nullable Object... arguments) {
        return call(() -> bind(handle.createQuery(query), arguments).scanResultSet((results, context) -> {
            try (context) {
                return results.get().next();
            }
        }));
    }

    /** The first column of the first row, with null as 0. */
    public long number(String query, @Nullable Object... arguments) {
        return one(query, long.class, arguments);
    }

    /** Streams rows from a COPY TO STDOUT here into a COPY FROM STDIN in another database. */
    public void pipe(String copyOut, Sql target, String copyIn) {
        call(() -> {
            CopyOut out = copyApi().copyOut(copyOut);
            CopyIn in = target.copyApi().copyIn(copyIn);
            try {
                for (byte[] row = out.readFromCopy(); row != null; row = out.readFromCopy()) {
                    in.writeToCopy(row, 0, row.length);
                }
                return in.endCopy();
            } catch (SQLException e) {
                // A connection in the middle of a COPY would block its own rollback.
                abort();
                target.abort();
                throw e;
            }
        });
    }

    void copy(String copyIn, InputStream rows) {
        call(() -> {
            try {
                return copyApi().copyIn(copyIn, rows);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    private CopyManager copyApi() throws SQLException {
        return handle.getConnection().unwrap(PGConnection.class).getCopyAPI();
    }

    /** Runs the work so that its failure undoes its own writes and no others. */
    public <T> T attempt(Supplier<T> work) {
        return Failures.translating(() -> {
            Savepoint savepoint = handle.getConnection().setSavepoint();
            try {
                T result = work.get();
                handle.getConnection().releaseSavepoint(savepoint);
                return result;
            } catch (RuntimeException | StackOverflowError e) {
                try {
                    handle.getConnection().rollback(savepoint);
                    handle.getConnection().releaseSavepoint(savepoint);
                } catch (SQLException broken) {
                    throw e instanceof OutageException cause ? cause : Failures.of(broken);
                }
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

package dev.semel.database;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.semel.common.Threads;
import dev.semel.config.DatabaseSettings;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;

/** A pool of connections to Semel's schema. */
public final class Database implements AutoCloseable {
    static final String SCHEMA = "semel";

    private static final int ATTEMPTS = 12;

    private final HikariDataSource pool;
    private final Jdbi jdbi;
    private final LongAdder transactions = new LongAdder();

    /** Connects lazily, so a database that is away is an outage like any other. */
    public Database(DatabaseSettings settings, String name, int connections) {
        HikariConfig config = new HikariConfig();
        config.setPoolName("semel-" + name);
        config.setJdbcUrl(settings.url());
        config.setUsername(settings.user());
        config.setPassword(
                settings.password() == null ? null : settings.password().reveal());
        config.setMaximumPoolSize(connections);
        config.setMinimumIdle(1);
        config.setConnectionTimeout(Duration.ofSeconds(3).toMillis());
        config.setValidationTimeout(Duration.ofSeconds(1).toMillis());
        config.setInitializationFailTimeout(-1);
        config.setAutoCommit(false);
        config.setIsolateInternalQueries(true);
        config.setTransactionIsolation("TRANSACTION_READ_COMMITTED");
        // The timeouts keep a frozen process from holding its locks. PostgreSQL's JIT costs these statements more than
        // it saves.
        config.setConnectionInitSql("SET search_path = " + SCHEMA
                + "; SET idle_in_transaction_session_timeout = '30s'; SET jit = off; SET statement_timeout = '290s'");
        config.addDataSourceProperty("ApplicationName", "semel-" + name);
        // PostgreSQL's error detail quotes the failing row, which must not reach a log.
        config.addDataSourceProperty("logServerErrorDetail", "false");
        config.addDataSourceProperty("tcpKeepAlive", "true");
        // Just above the statement timeout, so that the server never goes on with a statement that nobody waits for.
        config.addDataSourceProperty("socketTimeout", "300");
        pool = new HikariDataSource(config);
        jdbi = RowMappers.configure(Jdbi.create(pool));
    }

    /**
     * Runs the work in one transaction, and again if it lost a race. So the work must have no other effects.
     *
     * @throws OutageException if the database is away; the transaction may have committed all the same
     */
    public <T> T transaction(Function<Sql, T> work) {
        for (int attempt = 1; ; attempt++) {
            try {
                return once(work);
            } catch (LostRaceException e) {
                if (attempt == ATTEMPTS) {
                    throw e;
                }
                Threads.sleep(Duration.ofMillis(ThreadLocalRandom.current().nextLong(1L << Math.min(attempt, 8))));
            }
        }
    }

    public void run(Consumer<Sql> work) {
        transaction(sql -> {
            work.accept(sql);
            return true;
        });
    }

    /** Reads through several statements from one moment. */
    public <T> T snapshot(Function<Sql, T> work) {
        return transaction(sql -> {
            sql.update("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY");
            return work.apply(sql);
        });
    }

    /** Runs the work and keeps none of its writes. */
    public <T> T rehearse(Function<Sql, T> work) {
        return transaction(sql -> sql.rehearse(() -> work.apply(sql)));
    }

    /** How many transactions have begun. */
    public long transactions() {
        return transactions.sum();
    }

    private <T> T once(Function<Sql, T> work) {
        transactions.increment();
        // After a failure, the pool rolls the transaction back when the connection is returned.
        return Failures.translating(() -> {
            try (Handle handle = jdbi.open()) {
                T result = work.apply(new Sql(handle));
                handle.getConnection().commit();
                return result;
            }
        });
    }

    @Override
    public void close() {
        pool.close();
    }
}

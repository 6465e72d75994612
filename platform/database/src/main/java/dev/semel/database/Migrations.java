package dev.semel.database;

import dev.semel.common.Check;
import dev.semel.common.OperatorException;
import dev.semel.common.OutageException;
import dev.semel.config.DatabaseSettings;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Function;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.core.api.MigrationInfo;
import org.flywaydb.core.api.MigrationState;
import org.jdbi.v3.core.Jdbi;
import org.postgresql.ds.PGSimpleDataSource;

/** Brings the schema up to date. Flyway holds a lock meanwhile, so several processes may start at once. */
public final class Migrations {
    private Migrations() {}

    public static void apply(DatabaseSettings settings) {
        withFlyway(settings, Flyway::migrate);
    }

    /** Tries what {@link #apply} and the roles need, and changes nothing. */
    public static List<Check> check(DatabaseSettings settings) {
        int pending = withFlyway(settings, flyway -> flyway.info().pending().length);
        try (Database database = new Database(settings, "check", 1)) {
            return database.transaction(sql -> Requirements.check(sql, settings, pending));
        }
    }

    private static <T> T withFlyway(DatabaseSettings settings, Function<Flyway, T> work) {
        PGSimpleDataSource source = new PGSimpleDataSource();
        try {
            source.setUrl(settings.url());
        } catch (IllegalArgumentException e) {
            // The driver's message quotes the URL, which may hold a password.
            throw new OperatorException("database.url is not a valid JDBC URL");
        }
        if (settings.user() != null) {
            source.setUser(settings.user());
        }
        if (settings.password() != null) {
            source.setPassword(settings.password().reveal());
        }
        source.setLoginTimeout(10);
        requireUsable(source, settings);
        Flyway flyway = Flyway.configure()
                .dataSource(source)
                .schemas(Database.SCHEMA)
                .locations("classpath:db/semel")
                .lockRetryCount(-1)
                .load();
        try {
            for (MigrationInfo migration : flyway.info().applied()) {
                if (migration.getState() == MigrationState.FUTURE_SUCCESS) {
                    throw new OperatorException(
                            "The database has schema version %s, from a newer Semel. Upgrade this program to use it."
                                    .formatted(migration.getVersion()));
                }
            }
            return work.apply(flyway);
        } catch (FlywayException e) {
            for (Throwable cause = e; cause != null; cause = cause.getCause()) {
                if (cause instanceof SQLException failure && Failures.isConnectionFailure(failure)) {
                    throw new OutageException("PostgreSQL at " + settings, failure);
                }
            }
            throw new OperatorException("Cannot migrate the schema at %s: %s".formatted(settings, rootMessage(e)), e);
        }
    }

    private static void requireUsable(PGSimpleDataSource source, DatabaseSettings settings) {
        try (Connection connection = source.getConnection()) {
            Sql sql = new Sql(Jdbi.open(connection));
            if (sql.number("SELECT current_setting('server_version_num')::int") < 150_000) {
                throw new OperatorException("Semel needs PostgreSQL 15 or later at " + settings);
            }
            if (!sql.exists("SELECT WHERE current_setting('server_encoding') = 'UTF8'")) {
                throw new OperatorException("The database at " + settings + " must be created with ENCODING 'UTF8'");
            }
        } catch (SQLException e) {
            if (Failures.isConnectionFailure(e)) {
                throw new OutageException("PostgreSQL at " + settings, e);
            }
            throw new OperatorException("Cannot use PostgreSQL at %s: %s".formatted(settings, e.getMessage()), e);
        }
    }

    private static String rootMessage(Throwable failure) {
        return failure.getCause() == null ? String.valueOf(failure.getMessage()) : rootMessage(failure.getCause());
    }
}

package dev.semel.testing;

import dev.semel.config.DatabaseSettings;
import dev.semel.config.Secret;
import dev.semel.embedded.EmbeddedPostgres;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.flywaydb.core.Flyway;

/**
 * Fresh databases on a real PostgreSQL. The server is the one that the whole build shares, unless the properties
 * {@code semel.postgres.url}, {@code .user} and {@code .password} name another, whose user may create databases.
 */
public final class TestDatabase {
    private static final String NAMED_URL = System.getProperty("semel.postgres.url");
    private static final Deque<String> CREATED = new ConcurrentLinkedDeque<>();
    private static final DatabaseSettings SERVER = NAMED_URL == null ? sharedServer() : namedServer();
    /** A named server outlives the build, so a template left there could be of another schema. */
    private static final String TEMPLATE = NAMED_URL == null ? "migrated" : freshName();

    private TestDatabase() {}

    /** A new database with today's schema and no rows. */
    public static DatabaseSettings migrated() {
        requireTemplate();
        return create(freshName(), TEMPLATE);
    }

    /** A new database without a schema. */
    public static DatabaseSettings empty() {
        return create(freshName(), "template0");
    }

    /** Runs a statement, such as {@code ALTER DATABASE}, from outside the tests' databases. */
    public static void administer(String statement) {
        try (Connection connection = connect();
                Statement sql = connection.createStatement()) {
            sql.execute(statement);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    public static String nameOf(DatabaseSettings database) {
        return database.url().replaceFirst("\\?.*", "").replaceFirst(".*/", "");
    }

    private static void requireTemplate() {
        try (Connection connection = connect();
                Statement sql = connection.createStatement()) {
            // Modules are tested side by side. The lock ends with the connection.
            sql.execute("SELECT pg_advisory_lock(hashtext('%s'))".formatted(TEMPLATE));
            if (!sql.executeQuery("SELECT FROM pg_database WHERE datname = '%s'".formatted(TEMPLATE))
                    .next()) {
                DatabaseSettings draft = empty();
                migrate(draft);
                sql.execute("ALTER DATABASE %s RENAME TO %s".formatted(nameOf(draft), TEMPLATE));
                CREATED.add(TEMPLATE);
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Not through {@code Migrations}, because that module's own tests use this one. */
    private static void migrate(DatabaseSettings database) {
        Flyway.configure()
                .dataSource(database.url(), database.user(), database.password().reveal())
                .schemas("semel")
                .locations("classpath:db/semel")
                .failOnMissingLocations(true)
                .load()
                .migrate();
    }

    private static DatabaseSettings create(String name, String template) {
        administer("CREATE DATABASE %s TEMPLATE %s".formatted(name, template));
        CREATED.add(name);
        String url = SERVER.url().replaceFirst("(//[^/]*/)[^?]*", "$1" + name);
        return new DatabaseSettings(url, SERVER.user(), SERVER.password());
    }

    /** The server that the whole build shares, for a test that names and copies databases itself. */
    public static DatabaseSettings sharedServer() {
        List<String> address = BuildServers.findOrStart("postgres", "server/data/postmaster.pid", "QUIT", folder -> {
            EmbeddedPostgres postgres = EmbeddedPostgres.startWithoutDurability(folder.resolve("server"));
            return List.of(postgres.jdbcUrl(), postgres.user(), postgres.password());
        });
        return new DatabaseSettings(address.get(0), address.get(1), new Secret(address.get(2)));
    }

    private static DatabaseSettings namedServer() {
        Runtime.getRuntime()
                .addShutdownHook(new Thread(() ->
                        CREATED.forEach(name -> administer("DROP DATABASE IF EXISTS " + name + " WITH (FORCE)"))));
        return new DatabaseSettings(
                NAMED_URL,
                System.getProperty("semel.postgres.user", "postgres"),
                new Secret(System.getProperty("semel.postgres.password", "")));
    }

    private static Connection connect() throws SQLException {
        return DriverManager.getConnection(
                SERVER.url(), SERVER.user(), SERVER.password().reveal());
    }

    private static String freshName() {
        return "semel_test_" + UUID.randomUUID().toString().replace("-", "");
    }
}

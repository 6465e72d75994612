package dev.semel.embedded;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** Runs statements against an embedded server. */
final class Sql {
    private Sql() {}

    /** The first value of the result, or "" for a statement that has none. */
    static String run(EmbeddedPostgres postgres, String sql) throws SQLException {
        return run(postgres.jdbcUrl(), postgres.user(), postgres.password(), sql);
    }

    static String run(String url, String user, String password, String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url, user, password);
                Statement statement = connection.createStatement()) {
            if (!statement.execute(sql)) {
                return "";
            }
            ResultSet rows = statement.getResultSet();
            return rows.next() ? rows.getString(1) : "";
        }
    }
}

package dev.semel.database;

import dev.semel.common.OutageException;
import java.sql.SQLException;
import java.util.Set;
import org.jdbi.v3.core.JdbiException;
import org.jdbi.v3.core.statement.StatementException;

/** The one place that says what a database error means, by its SQLSTATE. */
final class Failures {
    private static final Set<String> LOST_RACES = Set.of(
            "40001", // serialization failure
            "40P01", // deadlock
            "23505"); // unique violation: another writer inserted the key first

    interface Call<T> {
        T run() throws SQLException;
    }

    private Failures() {}

    /** Jdbi's own exceptions quote a statement's arguments, so they never leave this class. */
    static <T> T translating(Call<T> call) {
        try {
            return call.run();
        } catch (SQLException e) {
            throw of(e);
        } catch (JdbiException e) {
            throw e.getCause() instanceof SQLException cause
                    ? of(cause)
                    : new IllegalStateException(
                            e instanceof StatementException unusable ? unusable.getShortMessage() : e.getMessage(),
                            e.getCause());
        }
    }

    static RuntimeException of(SQLException failure) {
        String state = String.valueOf(failure.getSQLState());
        if (LOST_RACES.contains(state)) {
            return new LostRaceException(failure);
        }
        // Data exception, constraint violation, or a value past a limit. Anything else may pass, so it is waited out.
        boolean causedByData = state.startsWith("22") || state.startsWith("23") || state.startsWith("54");
        return causedByData ? new RejectedDataException(state, failure) : new OutageException("PostgreSQL", failure);
    }

    static boolean isConnectionFailure(SQLException failure) {
        String state = String.valueOf(failure.getSQLState());
        return state.startsWith("08") || state.startsWith("57") || state.startsWith("53");
    }
}

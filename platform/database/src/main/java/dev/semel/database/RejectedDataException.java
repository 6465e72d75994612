package dev.semel.database;

import java.sql.SQLException;

/** The database will never take these values, however often it is asked. */
public final class RejectedDataException extends RuntimeException {

    RejectedDataException(String sqlState, SQLException cause) {
        super("PostgreSQL refused one of its values (SQLSTATE " + sqlState + ")", cause);
    }
}

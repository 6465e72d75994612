package dev.semel.database;

import java.sql.SQLException;

/** Another transaction got there first. Running this one again will see what it did. */
public final class LostRaceException extends RuntimeException {

    public LostRaceException(String what) {
        super(what);
    }

    LostRaceException(SQLException cause) {
        super(cause.getMessage(), cause);
    }
}

package dev.semel.database;

import static java.util.Objects.requireNonNull;

import java.math.BigInteger;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The current row of a result. */
public final class Row {
    private interface Getter<T extends @Nullable Object> {
        T get() throws SQLException;
    }

    private final ResultSet results;

    Row(ResultSet results) {
        this.results = results;
    }

    public String text(String column) {
        return requireNonNull(optionalText(column), column);
    }

    public @Nullable String optionalText(String column) {
        try {
            return results.getString(column);
        } catch (SQLException e) {
            throw Failures.of(e);
        }
    }

    public long number(String column) {
        return get(() -> results.getLong(column));
    }

    public @Nullable Long optionalNumber(String column) {
        long number = number(column);
        return get(results::wasNull) ? null : number;
    }

    /** A sum, which can outgrow a long. */
    public BigInteger sum(String column) {
        return get(() -> results.getBigDecimal(column)).toBigIntegerExact();
    }

    public boolean flag(String column) {
        return get(() -> results.getBoolean(column));
    }

    public byte[] bytes(String column) {
        return get(() -> results.getBytes(column));
    }

    public Instant time(String column) {
        return requireNonNull(optionalTime(column), column);
    }

    public @Nullable Instant optionalTime(String column) {
        return get(() -> Optional.ofNullable(results.getObject(column, OffsetDateTime.class)))
                .map(OffsetDateTime::toInstant)
                .orElse(null);
    }

    public <E extends Enum<E>> E constant(String column, Class<E> type) {
        return Enum.valueOf(type, text(column));
    }

    private static <T> T get(Getter<T> getter) {
        try {
            return getter.get();
        } catch (SQLException e) {
            throw Failures.of(e);
        }
    }
}

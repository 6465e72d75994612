package dev.semel.database;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table whose rows are worked on by one holder at a time. A lease lasts until the row's {@code lease_until}, by the
 * database's clock, which all instances share.
 *
 * @param holderColumn a counter that rises with each holder, so that an earlier holder's writes match no row; or, for
 *     {@link #holdAs}, the holder's name
 */
public record LeasedTable(String name, String holderColumn) {
    /** A holder renews well within this time, so only a dead or frozen holder's lease ends. */
    public static final Duration LENGTH = Duration.ofSeconds(10);

    /**
     * Takes the leases of free rows, and answers with those rows.
     *
     * @param choice a condition, with any {@code ORDER BY} and {@code LIMIT}
     */
    public <T> List<T> take(Sql sql, String choice, String returning, Class<T> type, @Nullable Object... arguments) {
        return sql.list("""
                UPDATE %1$s SET %2$s = %2$s + 1, lease_until = now() + interval '%3$s'
                WHERE id = ANY(ARRAY(SELECT id FROM %1$s WHERE lease_until <= now() AND %4$s FOR UPDATE SKIP LOCKED))
                RETURNING %5$s
                """.formatted(name, holderColumn, LENGTH, choice, returning), type, arguments);
    }

    /** Takes or renews a lease under a name that outlives restarts. False while another holder has it. */
    public boolean holdAs(Sql sql, Object id, String holder, Duration length) {
        return 1
                == sql.update(
                        "UPDATE %1$s SET %2$s = ?, lease_until = now() + ?::interval WHERE id = ? AND (%2$s = ? OR lease_until <= now())"
                                .formatted(name, holderColumn),
                        holder,
                        length.toString(),
                        id,
                        holder);
    }

    /** A row that is locked is passed over: nobody can take it either, and it must not hold up other renewals. */
    public void renew(Sql sql, Object id, long holder) {
        sql.update("""
                UPDATE %1$s SET lease_until = now() + ?::interval
                WHERE id = (SELECT id FROM %1$s WHERE id = ? AND %2$s = ? FOR UPDATE SKIP LOCKED)
                """.formatted(name, holderColumn), LENGTH.toString(), id, holder);
    }

    /** Frees the row for the next holder after a pause. False if the lease has passed to someone else. */
    public boolean release(Sql sql, Object id, long holder, Duration pause) {
        return 1
                == sql.update(
                        "UPDATE %1$s SET %2$s = %2$s + 1, lease_until = now() + ?::interval WHERE id = ? AND %2$s = ?"
                                .formatted(name, holderColumn),
                        pause.toString(),
                        id,
                        holder);
    }
}

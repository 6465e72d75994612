package dev.semel.ledger.outbox;

import dev.semel.common.Json;
import dev.semel.core.Ids;
import dev.semel.database.Sql;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The outbox table. A row is added under its payments' locks, so one payment's rows are numbered in the order of its versions. */
public final class Outbox {
    private static final int MOST_ROWS = 100;
    private static final int ENOUGH_CHANGES = 5_000;

    /** Rows to be published together. */
    public record Round(List<String> rows, List<OutboxMessage> announcements) {
        /** Tells this round from one that has the same row numbers in a restored database. */
        public String digest() {
            return Ids.digest(announcements.stream()
                    .map(each -> each.paymentId() + each.version() + each.at().toEpochMilli())
                    .toArray(String[]::new));
        }
    }

    public record Backlog(long changes, @Nullable Instant oldest) {}

    private Outbox() {}

    public static void add(Sql sql, List<PaymentChange> changes, Instant now) {
        if (!changes.isEmpty()) {
            sql.update(
                    "INSERT INTO outbox (added_at, size, changes) VALUES (?, ?, ?)",
                    now,
                    changes.size(),
                    OutboxMessage.pack(changes.stream().map(OutboxMessage::of).toList()));
        }
    }

    /** The oldest rows. There is no cursor, which would skip a row that commits late. */
    public static Round next(Sql sql) {
        return read(sql, """
                SELECT id, changes FROM (SELECT *, sum(size) OVER (ORDER BY id) - size AS before FROM (SELECT * FROM outbox ORDER BY id LIMIT ?) oldest) counted
                WHERE before < ? ORDER BY id
                """, MOST_ROWS, ENOUGH_CHANGES);
    }

    public static Round withRows(Sql sql, List<String> rows) {
        return read(sql, "SELECT id, changes FROM outbox WHERE id = ANY(?::text[]::bigint[]) ORDER BY id", rows);
    }

    private static Round read(Sql sql, String query, Object... arguments) {
        Map<String, byte[]> rows = sql.map(query, String.class, byte[].class, arguments);
        return new Round(
                List.copyOf(rows.keySet()),
                rows.values().stream()
                        .flatMap(changes -> OutboxMessage.unpack(changes).stream())
                        .toList());
    }

    /** Takes a customer's ID out of the changes that wait. They keep their versions and their order. */
    public static void removeCustomer(Sql sql, List<String> accounts, String customer) {
        sql.map(
                        "SELECT id, changes FROM outbox WHERE position(? IN changes) > 0 ORDER BY id FOR UPDATE",
                        Long.class,
                        byte[].class,
                        Json.bytes(customer))
                .forEach((id, changes) -> sql.update(
                        "UPDATE outbox SET changes = ? WHERE id = ?",
                        OutboxMessage.pack(OutboxMessage.unpack(changes).stream()
                                .map(message ->
                                        accounts.contains(message.account()) ? message.without(customer) : message)
                                .toList()),
                        id));
    }

    public static void delete(Sql sql, Round round) {
        sql.update("DELETE FROM outbox WHERE id = ANY(?::text[]::bigint[])", round.rows());
    }

    public static Backlog backlog(Sql sql) {
        return sql.one("SELECT sum(size) AS changes, min(added_at) AS oldest FROM outbox", Backlog.class);
    }
}

package dev.semel.reconciliation;

import dev.semel.core.Money;
import dev.semel.core.Subject.Link;
import dev.semel.database.Row;
import dev.semel.database.Sql;
import dev.semel.providers.report.Line;
import dev.semel.providers.report.LineKind;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/** A row of {@code settlement_lines}. The line's key is its ID there. */
record StoredLine(Line line, String file, Instant importedAt) {
    /** As they were first seen, so that of two equal lines the same one is always the repeat. */
    static final Comparator<StoredLine> FIRST_SEEN = Comparator.comparing(StoredLine::importedAt)
            .thenComparing(StoredLine::file)
            .thenComparingLong(stored -> stored.line().number());

    /** All columns that a report's row fills. */
    static final String FIELDS =
            "id, kind, type, name, link, fallback, movement_id, sub_account, order_id, occurred_at, amount, currency, "
                    + "settled_currency, gross, fee, net, payout, dispute_step, detail, file, number";

    static List<StoredLine> named(Sql sql, String account, Collection<String> names) {
        return where(sql, "name <> '' AND name", account, names);
    }

    static List<StoredLine> withIds(Sql sql, String account, Collection<String> ids) {
        return where(sql, "id", account, ids);
    }

    private static List<StoredLine> where(Sql sql, String column, String account, Collection<String> values) {
        return values.isEmpty()
                ? List.of()
                : sql.list(
                        "SELECT " + FIELDS + ", imported_at FROM settlement_lines WHERE " + column
                                + " = ANY(?) AND account = ?",
                        StoredLine::read,
                        values,
                        account);
    }

    static StoredLine read(Row row) {
        Line.Names names = new Line.Names(
                row.text("name"),
                row.constant("link", Link.class),
                row.text("fallback"),
                row.text("movement_id"),
                row.text("sub_account"),
                row.text("order_id"));
        Line.Settlement settlement = new Line.Settlement(
                Money.currency(row.text("settled_currency")),
                row.number("gross"),
                row.number("fee"),
                row.number("net"),
                row.text("payout"));
        Line line = new Line(
                row.number("number"),
                row.text("id"),
                row.constant("kind", LineKind.class),
                row.text("type"),
                names,
                row.time("occurred_at"),
                Money.of(row.number("amount"), row.text("currency")),
                settlement,
                (int) row.number("dispute_step"));
        return new StoredLine(line, row.text("file"), row.time("imported_at"));
    }

    String id() {
        return line.key();
    }

    LineKind kind() {
        return line.kind();
    }

    String name() {
        return line.names().payment();
    }

    /** Empty where the line has no ID for its movement, or repeats the payment's there. */
    String movementId() {
        String id = line.names().movement();
        return id.equals(name()) && line.names().link() != Link.MENTIONED ? "" : id;
    }

    /** Whether one file held both under one identity. */
    boolean isSameRowAs(StoredLine other) {
        return id().split("-", 2)[0].equals(other.id().split("-", 2)[0]);
    }
}

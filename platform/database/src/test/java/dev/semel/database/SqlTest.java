package dev.semel.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.semel.common.LostRaceException;
import dev.semel.testing.TestDatabase;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.math.BigInteger;
import java.time.DayOfWeek;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SqlTest {
    private static final Database DATABASE = new Database(TestDatabase.migrated(), "test", 2);

    private record Part(String shortName) {}

    private record Sample(
            Instant bookedAt, DayOfWeek day, BigInteger total, Long missing, Part part, List<Part> parts) {}

    @AfterAll
    static void close() {
        DATABASE.close();
    }

    @Test
    void recordTakesTheColumnsOfItsComponents() {
        Instant time = Instant.parse("2026-03-29T01:30:00.123456Z");

        List<Sample> rows = DATABASE.snapshot(sql -> sql.list("""
                SELECT ?::timestamptz AS booked_at, ? AS day, 9223372036854775807::numeric + 1 AS total, NULL::bigint AS missing,
                       '{"short_name": "a"}' AS part, '[{"short_name": "b"}]' AS parts
                """, Sample.class, time, DayOfWeek.SUNDAY));

        assertThat(rows)
                .containsExactly(new Sample(
                        time, DayOfWeek.SUNDAY, BigInteger.TWO.pow(63), null, new Part("a"), List.of(new Part("b"))));
    }

    @Test
    void twoColumnsBecomeAMapInTheOrderOfTheRows() {
        var lengths = DATABASE.snapshot(sql -> sql.map(
                "SELECT word, length(word) FROM unnest(?) AS word",
                String.class,
                Long.class,
                List.of("zzz", "<a>", ":b")));

        assertThat(lengths).containsExactly(entry("zzz", 3L), entry("<a>", 3L), entry(":b", 2L));
    }

    @ParameterizedTest
    @ValueSource(strings = {"SELECT 1 / 0, ?", "SELECT ?, ?", "SELEKT ?", "SELECT ? AS other_column"})
    void failureNeverQuotesAnArgument(String query) {
        assertThatThrownBy(() -> DATABASE.snapshot(sql -> sql.list(query, Part.class, "whsec_hidden")))
                .satisfies(failure -> {
                    StringWriter trace = new StringWriter();
                    failure.printStackTrace(new PrintWriter(trace));
                    assertThat(trace.toString()).doesNotContain("whsec_hidden");
                });
    }

    @Test
    void failedTransactionAndRehearsalKeepNothing() {
        DATABASE.run(sql -> sql.update("CREATE TABLE notes (id int)"));

        DATABASE.rehearse(sql -> sql.update("INSERT INTO notes VALUES (1)"));
        assertThatThrownBy(() -> DATABASE.run(sql -> {
                    sql.update("INSERT INTO notes VALUES (2)");
                    throw new ArithmeticException();
                }))
                .isInstanceOf(ArithmeticException.class);
        DATABASE.run(sql -> sql.update("INSERT INTO notes VALUES (3)"));

        List<Integer> kept = DATABASE.snapshot(sql -> sql.list("SELECT id FROM notes", Integer.class));
        assertThat(kept).containsExactly(3);
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 3_000})
    void copiedRowsAreStoredAsGivenAndAFailedCopyKeepsNone(int count) {
        record Row(int id, String words, Long amount, Boolean flag, Instant at) {}
        String table = "copied_" + count;
        Columns<Row> columns = new Columns<Row>(table)
                .integer("id", Row::id)
                .text("words", Row::words)
                .number("amount", Row::amount)
                .flag("flag", Row::flag)
                .time("at", Row::at);
        List<Row> rows = new ArrayList<>(List.of(
                new Row(0, null, null, null, null),
                new Row(
                        1,
                        "\\N\t\"é💳\n\\.\n".repeat(9_000),
                        Long.MIN_VALUE,
                        true,
                        Instant.parse("1969-12-31T23:59:59.999Z"))));
        for (int id = 2; id < count; id++) {
            rows.add(new Row(id, "", Long.MAX_VALUE, false, Instant.parse("2026-03-29T01:30:00.123Z")));
        }
        DATABASE.run(sql -> sql.update(
                "CREATE TABLE %s (id integer PRIMARY KEY, words text, amount bigint, flag boolean, at timestamptz)"
                        .formatted(table)));
        Function<Row, List<Row>> with =
                last -> Stream.concat(rows.stream(), Stream.of(last)).toList();

        DATABASE.run(sql -> {
            assertThatThrownBy(() -> sql.attempt(() -> {
                        columns.copy(sql, with.apply(rows.get(0)));
                        return true;
                    }))
                    .isInstanceOf(LostRaceException.class);
            assertThatThrownBy(() -> sql.attempt(() -> {
                        columns.copy(sql, with.apply(new Row(-1, "\0", null, null, null)));
                        return true;
                    }))
                    .isInstanceOf(RejectedDataException.class);
            columns.copy(sql, rows);
        });

        assertThat(DATABASE.<List<Row>>snapshot(
                        sql -> sql.list("SELECT * FROM %s ORDER BY id".formatted(table), Row.class)))
                .isEqualTo(rows);
    }
}

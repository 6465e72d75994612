package dev.semel.database;

import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.testing.TestDatabase;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LeasedTableTest {
    private static final Database DATABASE = new Database(TestDatabase.migrated(), "test", 2);
    private static final LeasedTable COUNTED = new LeasedTable("work", "holder");
    private static final LeasedTable NAMED = new LeasedTable("work", "holder_name");

    @BeforeEach
    void oneFreeRow() {
        DATABASE.run(sql -> {
            sql.update("DROP TABLE IF EXISTS work");
            sql.update("CREATE TABLE work (id text, holder bigint, holder_name text, lease_until timestamptz)");
            sql.update("INSERT INTO work VALUES ('a', 0, NULL, '-infinity')");
        });
    }

    @AfterAll
    static void close() {
        DATABASE.close();
    }

    @Test
    void heldRowCannotBeTakenUntilItIsReleased() {
        long holder = take().get(0);
        assertThat(take()).isEmpty();

        assertThat(release(holder, Duration.ZERO)).isTrue();
        // A renewal that was under way when the holder let go must not take the row back.
        DATABASE.run(sql -> COUNTED.renew(sql, "a", holder));

        assertThat(take()).hasSize(1);
    }

    @Test
    void holderWhoseLeaseHasPassedOnCannotReleaseIt() {
        long first = take().get(0);
        expire();
        long second = take().get(0);

        assertThat(release(first, Duration.ZERO)).isFalse();
        assertThat(take()).isEmpty();
        assertThat(release(second, Duration.ofMinutes(1))).isTrue();
        assertThat(take()).as("during the pause").isEmpty();
    }

    @Test
    void renewalKeepsTheRow() {
        long holder = take().get(0);
        expire();

        DATABASE.run(sql -> COUNTED.renew(sql, "a", holder));

        assertThat(take()).isEmpty();
    }

    @Test
    void namedHolderKeepsItsLeaseAcrossARestartAndEndsItWithLengthZero() {
        assertThat(holdAs("one", Duration.ofMinutes(1))).isTrue();
        assertThat(holdAs("two", Duration.ofMinutes(1))).isFalse();
        assertThat(holdAs("one", Duration.ZERO)).isTrue();
        assertThat(holdAs("two", Duration.ofMinutes(1))).isTrue();
    }

    private static List<Long> take() {
        return DATABASE.transaction(sql -> COUNTED.take(sql, "id = ?", "holder", Long.class, "a"));
    }

    private static boolean release(long holder, Duration pause) {
        return DATABASE.transaction(sql -> COUNTED.release(sql, "a", holder, pause));
    }

    private static boolean holdAs(String name, Duration length) {
        return DATABASE.transaction(sql -> NAMED.holdAs(sql, "a", name, length));
    }

    private static void expire() {
        DATABASE.run(sql -> sql.update("UPDATE work SET lease_until = now() - interval '1 second'"));
    }
}

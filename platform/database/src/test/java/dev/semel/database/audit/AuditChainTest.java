package dev.semel.database.audit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.database.Database;
import dev.semel.testing.Machine;
import dev.semel.testing.TestDatabase;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AuditChainTest {
    private final Database database = new Database(TestDatabase.migrated(), "test", 4);

    @BeforeEach
    void fiveEntries() {
        IntStream.rangeClosed(1, 5).forEach(this::record);
    }

    @AfterEach
    void close() {
        database.close();
    }

    @Test
    void entriesThatCommitSideBySideFormOneChainAndThoseRolledBackLeaveNoGap() {
        AuditHead earlier = database.snapshot(AuditChain::head);
        database.rehearse(sql -> {
            Audit.record(sql, "nobody", "nothing", Map.of());
            return true;
        });
        Machine.inParallel(4, IntStream.range(0, 100).boxed().toList(), this::record);

        AuditChain.AuditVerdict verdict = check(earlier);
        assertThat(verdict.breaks()).isEmpty();
        assertThat(verdict.entries()).isEqualTo(105);
    }

    @Test
    void longTransactionHoldsUpNoOtherEntry() {
        database.run(sql -> {
            Audit.record(sql, "slow", "import", Map.of());
            record(6);
        });

        List<AuditLink> links = database.snapshot(sql -> AuditChain.links(sql, AuditFilter.NONE, 5, 9));
        assertThat(links).map(AuditLink::action).containsExactly("act 6", "import");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            UPDATE audit SET operator = 'another' WHERE id = 3                        | entry 3
            UPDATE audit SET action = 'sign in' WHERE id = 5                          | entry 5
            UPDATE audit SET details = '{}' WHERE id = 1                              | entry 1
            UPDATE audit SET at = at + interval '1 microsecond' WHERE id = 2          | entry 2
            DELETE FROM audit WHERE id = 3                                            | position 3
            DELETE FROM audit WHERE id >= 4                                           | positions 4 to 5
            DELETE FROM audit WHERE id = 1; DELETE FROM audit_chain WHERE entry_id = 1 | position 1
            DELETE FROM audit_chain WHERE position = 5                                | entry 5
            INSERT INTO audit (at, operator, action, details) VALUES (now(), 'a', 'b', '{}') | entry 6
            DELETE FROM audit WHERE id = 4; DELETE FROM audit_chain WHERE position = 4; UPDATE audit_chain SET position = 4 WHERE position = 5 | entry 5
            """)
    void tamperingIsFoundAtItsPlace(String statement, String place) {
        tamper(statement);

        assertThat(check(null).ok()).isFalse();
        assertThat(check(null).breaks()).map(AuditChain.Break::subject).containsExactly(place);
    }

    @Test
    void cutTailShowsOnlyAgainstAnEarlierHeadEvenAfterTheLogHasGrownAgain() {
        AuditHead earlier = AuditHead.parse(database.snapshot(AuditChain::head) + "\n");
        tamper("DELETE FROM audit WHERE id = 5; DELETE FROM audit_chain WHERE position = 5");

        assertThat(check(null).ok()).isTrue();
        assertThat(check(earlier).breaks())
                .map(AuditChain.Break::detail)
                .singleElement()
                .asString()
                .contains("cut off");
        record(7);
        assertThat(check(earlier).breaks())
                .map(AuditChain.Break::detail)
                .singleElement()
                .asString()
                .contains("written anew");
    }

    private int record(int number) {
        database.run(sql -> Audit.record(sql, "Zoë 💶", "act " + number, Map.of("reason", "a\\b\n" + number)));
        return number;
    }

    private void tamper(String statement) {
        String triggers = "ALTER TABLE audit %1$s TRIGGER USER; ALTER TABLE audit_chain %1$s TRIGGER USER;";
        database.run(sql -> sql.update(triggers.formatted("DISABLE") + statement + ";" + triggers.formatted("ENABLE")));
    }

    private AuditChain.AuditVerdict check(AuditHead earlier) {
        return AuditChain.check(database, earlier, () -> {});
    }
}

package dev.semel.console.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.admin.PipelineStatus;
import dev.semel.common.Health;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TroubleTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            nothing            | ''                                                                 | false | false
            database ledger    | PostgreSQL is not available.                                       | true  | true
            kafka dedup ledger | Kafka is not available. The books may lack recent events.          | false | true
            ledger             | The ledger stage has stalled. The books may lack recent events.    | false | true
            forward            | The forward stage has stalled.                                     | false | false
            """)
    void namesTheCauseAndNotWhatFollowsFromIt(String down, String text, boolean booksAway, boolean booksBehind) {
        List<PipelineStatus.Stage> stages = Stream.of("kafka", "database", "ingest", "dedup", "ledger", "forward")
                .map(name -> new PipelineStatus.Stage(
                        name,
                        down.contains(name) ? Health.State.WAITING : Health.State.UP,
                        null,
                        "a host's name",
                        down.contains(name),
                        null))
                .toList();

        assertThat(Trouble.of(new PipelineStatus(false, stages, null, null, null, null, Map.of())))
                .isEqualTo(new Trouble(text, booksAway, booksBehind));
    }

    @ParameterizedTest
    @CsvSource({"9, false", "10, true"})
    void eventsThatWaitMakeTheBooksUnsureBeforeTheStageCountsAsStalled(long seconds, boolean booksBehind) {
        List<PipelineStatus.Stage> stages = Stream.of("kafka", "database", "ingest", "dedup", "ledger")
                .map(name -> new PipelineStatus.Stage(
                        name, Health.State.UP, 1L, "", false, name.equals("ledger") ? seconds : null))
                .toList();

        assertThat(Trouble.of(new PipelineStatus(true, stages, null, null, null, null, Map.of()))
                        .booksBehind())
                .isEqualTo(booksBehind);
    }
}

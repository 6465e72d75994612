package dev.semel.server;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.LoggingEvent;
import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.common.Json;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.slf4j.event.KeyValuePair;

class JsonLogLayoutTest {
    @Test
    void eventIsOneLineWithItsPairsAsFieldsThatCannotReplaceItsOwn() {
        LoggingEvent event = new LoggingEvent(
                "",
                new LoggerContext().getLogger("dev.semel.Some"),
                Level.WARN,
                "Refused {}",
                new IllegalStateException("broken"),
                new Object[] {"two\nlines"});
        event.setKeyValuePairs(List.of(
                new KeyValuePair("event_id", "evt_\"1"),
                new KeyValuePair("attempt", 2),
                new KeyValuePair("level", "INFO")));

        String line = new JsonLogLayout().doLayout(event);

        assertThat(line).hasLineCount(1).endsWith("\n");
        JsonNode fields = Json.read(line, JsonNode.class);
        assertThat(fields.path("message").asText()).isEqualTo("Refused two\nlines");
        assertThat(fields.path("event_id").asText()).isEqualTo("evt_\"1");
        assertThat(fields.path("attempt").intValue()).isEqualTo(2);
        assertThat(fields.path("level").asText()).isEqualTo("WARN");
        assertThat(fields.path("exception").asText()).contains("IllegalStateException: broken");
    }
}

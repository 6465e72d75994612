package dev.semel.cli;

import static dev.semel.cli.output.CellFormat.text;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.admin.EventTail;
import dev.semel.cli.client.Answer;
import dev.semel.cli.output.Terminal;
import dev.semel.common.BadInputException;
import dev.semel.database.Page;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "tail",
        description = "Show events as they arrive, with duplicates marked. With --json, one object a line.")
final class TailCommand extends ClientCommand implements Callable<Integer> {
    @Option(
            names = "--since",
            paramLabel = "WHEN",
            description = "Start in the past: a date, a time, or a span such as 2h.")
    private @Nullable String since;

    @Option(names = "--source", paramLabel = "NAME", description = "Only this source's events.")
    private @Nullable String source;

    @Option(names = "--count", paramLabel = "N", description = "Stop after this many events.")
    private long count = Long.MAX_VALUE;

    @Override
    public Integer call() {
        if (count < 1) {
            throw new BadInputException("--count must be 1 or more");
        }
        if (source != null) {
            client().sources(source);
        }
        Page<JsonNode> page = client().get("/events")
                .with("since", since)
                .page(JsonNode.class)
                .value();
        if (!json) {
            Terminal.note("Waiting for events. Ctrl-C stops.");
        }
        long shown = 0;
        while (!Terminal.isClosed()) {
            for (JsonNode item : page.data()) {
                Answer<EventTail.Arrival> event = Answer.of(item, EventTail.Arrival.class);
                if (source == null || source.equals(event.value().source())) {
                    report(event, TailCommand::print);
                    if (++shown >= count) {
                        return 0;
                    }
                }
            }
            page = client().get("/events")
                    .with("cursor", page.nextCursor())
                    .page(JsonNode.class)
                    .value();
        }
        return 0;
    }

    private static void print(EventTail.Arrival event) {
        String verdict =
                event.verdict().equals("first") ? "new" : event.verdict().toUpperCase(Locale.ROOT);
        Terminal.line("%s  %-10s  %s  %s  %s  %s"
                .formatted(
                        text(event.receivedAt()),
                        verdict,
                        event.source(),
                        event.type(),
                        event.id(),
                        text(event.providerId())));
    }
}

package dev.semel.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.common.BadInputException;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "tail",
        description = "Show events as they arrive, with duplicates marked. With --json, one object a line.")
final class TailCommand implements Callable<Integer> {
    @Mixin
    private Service service = new Service();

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
        OperatorClient client = service.client();
        if (source != null) {
            client.sources(source);
        }
        JsonNode page = client.get("/events", "since", since);
        if (!service.json()) {
            Terminal.note("Waiting for events. Ctrl-C stops.");
        }
        long shown = 0;
        while (!Terminal.isClosed()) {
            for (JsonNode event : page.path("data")) {
                if (source == null || source.equals(event.path("source").asText())) {
                    service.report(event, TailCommand::print);
                    if (++shown >= count) {
                        return 0;
                    }
                }
            }
            page = client.get("/events", "cursor", page.path("next_cursor").asText());
        }
        return 0;
    }

    private static void print(JsonNode event) {
        String verdict = event.path("verdict").asText();
        Terminal.line("%s  %-10s  %s  %s  %s  %s"
                .formatted(
                        Cells.time(event.path("received_at")),
                        verdict.equals("first") ? "new" : verdict.toUpperCase(Locale.ROOT),
                        Cells.text(event.path("source")),
                        Cells.text(event.path("type")),
                        Cells.text(event.path("id")),
                        Cells.text(event.path("provider_id"))));
    }
}

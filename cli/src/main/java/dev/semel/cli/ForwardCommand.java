package dev.semel.cli;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.common.BadInputException;
import dev.semel.common.Json;
import dev.semel.common.Threads;
import dev.semel.config.Values;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "forward",
        description = "Watch, pause or resume the deliveries to your own handlers.",
        subcommands = {
            ForwardCommand.Status.class,
            ForwardCommand.Pause.class,
            ForwardCommand.Resume.class,
            ForwardCommand.Skip.class
        })
final class ForwardCommand {
    private ForwardCommand() {}

    @Command(name = "status", description = "Show each handler's backlog and last error.")
    static final class Status implements Callable<Integer> {
        @Mixin
        private Service service = new Service();

        @Option(
                names = "--wait",
                paramLabel = "SPAN",
                description = "Wait up to this long, such as 10m, for every backlog to empty. Exit 1 if one does not.")
        private @Nullable String wait;

        @Override
        public Integer call() {
            Instant deadline = Instant.now().plus(patience());
            OperatorClient client = service.client();
            JsonNode status = client.get("/forwarding");
            while (!isDrained(status) && Instant.now().isBefore(deadline)) {
                Threads.sleep(Duration.ofMillis(500));
                status = client.get("/forwarding");
            }
            service.report(status, answer -> {
                if (answer.path("data").isEmpty()) {
                    Terminal.line("No source has a forward setting.");
                }
                print(answer);
            });
            return wait == null || isDrained(status) ? 0 : 1;
        }

        private Duration patience() {
            try {
                return wait == null ? Duration.ZERO : Values.duration(wait);
            } catch (IllegalArgumentException e) {
                throw new BadInputException("--wait " + e.getMessage());
            }
        }

        private static boolean isDrained(JsonNode status) {
            return status.path("data")
                    .valueStream()
                    .allMatch(handler -> handler.path("backlog").asLong() == 0
                            && handler.path("unread").asLong(-1) == 0);
        }
    }

    /** Its name is the operator API's. */
    abstract static class Change implements Runnable {
        @Spec
        private @Nullable CommandSpec spec;

        @Mixin
        private Service service = new Service();

        @Parameters(paramLabel = "SOURCE", description = "The source whose handler is meant.")
        private String source = "";

        @Override
        public void run() {
            String path = "/forwarding/%s/%s"
                    .formatted(
                            OperatorClient.segment(source), requireNonNull(spec).name());
            service.report(
                    service.client().post(path, new byte[0]),
                    handler -> print(Json.tree(Map.of("data", List.of(handler)))));
        }
    }

    @Command(
            name = "pause",
            description = "Hold a source's deliveries. Its events are still received, booked and queued.")
    static final class Pause extends Change {}

    @Command(name = "resume", description = "Send what was held, in order, and go on.")
    static final class Resume extends Change {}

    @Command(
            name = "skip",
            description =
                    "Never send what was received until now, as when the handler got it another way. semel replay --to-handler can still send it.")
    static final class Skip extends Change {}

    /** Takes the answer of {@code GET /admin/forwarding}, and prints nothing if no source forwards. */
    static void print(JsonNode forwarding) {
        if (forwarding.path("data").isEmpty()) {
            return;
        }
        Table table = new Table(
                "HANDLER OF",
                "STATE",
                ">BACKLOG",
                ">FAILING",
                ">GIVEN UP",
                "OLDEST WAITING",
                "LAST DELIVERED",
                "LAST ERROR");
        forwarding
                .path("data")
                .forEach(handler -> table.row(
                        handler.path("source"),
                        stateOf(handler),
                        handler.path("backlog"),
                        handler.path("failing"),
                        handler.path("given_up"),
                        Cells.time(handler.path("oldest_waiting")),
                        Cells.time(handler.path("last_delivered_at")),
                        (Cells.time(handler.path("last_error_at")) + " "
                                        + handler.path("last_error").asText(""))
                                .strip()));
        table.print();
    }

    private static String stateOf(JsonNode handler) {
        if (handler.path("paused").asBoolean()) {
            return "paused";
        }
        if (!handler.path("running").asBoolean()) {
            return "no forward role";
        }
        return handler.path("down").asBoolean() ? "handler down" : "forwarding";
    }
}

package dev.semel.cli;

import static dev.semel.cli.output.CellFormat.text;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.semel.cli.client.OperatorRequest;
import dev.semel.cli.output.Table;
import dev.semel.cli.output.Terminal;
import dev.semel.common.Threads;
import dev.semel.config.Values;
import dev.semel.database.Page;
import dev.semel.forwarder.HandlerStatus;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "forward",
        description = "Watch, pause or resume the deliveries to your own handlers and webhooks.",
        subcommands = {
            ForwardCommand.Status.class,
            ForwardCommand.Pause.class,
            ForwardCommand.Resume.class,
            ForwardCommand.Skip.class,
            ForwardRecoverCommand.class
        })
final class ForwardCommand {
    @Command(name = "status", description = "Show each handler's backlog and last error.")
    static final class Status extends ClientCommand implements Callable<Integer> {
        @Option(
                names = "--wait",
                paramLabel = "SPAN",
                description = "Wait up to this long, such as 10m, for every backlog to empty. Exit 1 if one does not.")
        private @Nullable String wait;

        @Override
        public Integer call() {
            Duration longestWait =
                    Values.option("--wait", wait, Values::duration).orElse(Duration.ZERO);
            long began = System.nanoTime();
            OperatorRequest request = client().get("/forwarding");
            var answer = request.page(HandlerStatus.class);
            while (!isDrained(answer.value())
                    && Duration.ofNanos(System.nanoTime() - began).compareTo(longestWait) < 0) {
                Threads.sleep(Duration.ofMillis(500));
                answer = request.page(HandlerStatus.class);
            }
            report(answer, handlers -> {
                table(handlers.data()).printOr("No source has a forward setting, and no merchant has webhooks.");
                printNotes(handlers.data());
            });
            return wait == null || isDrained(answer.value()) ? 0 : 1;
        }

        private static boolean isDrained(Page<HandlerStatus> handlers) {
            return handlers.data().stream()
                    .allMatch(handler -> handler.backlog() == 0
                            && handler.heldSince() == null
                            && Objects.equals(handler.unread(), 0L));
        }
    }

    /** The subcommand's name is also the last segment of its route. */
    abstract static class Change extends ClientCommand implements Runnable {
        @Spec
        private @Nullable CommandSpec spec;

        @Parameters(paramLabel = "SOURCE", description = "The source whose handler is meant, or MERCHANT:WEBHOOK.")
        private String source = "";

        @Override
        public void run() {
            var request = client().post(
                            "/forwarding/%s/%s", source, requireNonNull(spec).name());
            report(request.read(HandlerStatus.class), handler -> {
                table(List.of(handler)).print();
                printNotes(List.of(handler));
            });
        }
    }

    @Command(
            name = "pause",
            description = "Hold a source's deliveries. Its events are still received, booked and queued.")
    static final class Pause extends Change {}

    @Command(name = "resume", description = "Send the held deliveries in order, then continue.")
    static final class Resume extends Change {}

    @Command(
            name = "skip",
            description =
                    "Never send what was received until now, as when the handler got it another way. semel replay --to-handler can still send it.")
    static final class Skip extends Change {}

    static Table table(List<HandlerStatus> handlers) {
        Table table = new Table(
                "HANDLER OF",
                "STATE",
                ">BACKLOG",
                ">FAILING",
                ">GIVEN UP",
                "OLDEST WAITING",
                "LAST DELIVERED",
                "LAST ERROR");
        for (HandlerStatus handler : handlers) {
            table.row(
                    handler.source(),
                    stateOf(handler),
                    handler.backlog(),
                    handler.failing(),
                    handler.givenUp(),
                    handler.oldestWaiting(),
                    handler.lastDeliveredAt(),
                    text(handler.lastErrorAt()) + " " + requireNonNullElse(handler.lastError(), ""));
        }
        return table;
    }

    static void printNotes(List<HandlerStatus> handlers) {
        for (HandlerStatus handler : handlers) {
            if (handler.heldSince() != null) {
                Terminal.line(
                        "The database was restored, and %s is forwarded nothing until you choose where to resume: semel forward recover"
                                .formatted(handler.source()));
            }
            if (!handler.logged()) {
                Terminal.line(
                        "Forwarding for %s keeps no log in Kafka, so a restore would lose what it has sent. See: semel check forward"
                                .formatted(handler.source()));
            }
        }
    }

    private static String stateOf(HandlerStatus handler) {
        if (handler.heldSince() != null) {
            return handler.paused() ? "held after a restore, paused" : "held after a restore";
        }
        if (handler.paused()) {
            return "paused";
        }
        return !handler.running() ? "no forward role" : handler.down() ? "handler down" : "forwarding";
    }
}

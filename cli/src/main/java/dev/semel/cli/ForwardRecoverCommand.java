package dev.semel.cli;

import dev.semel.cli.client.OperatorRequest;
import dev.semel.cli.output.Table;
import dev.semel.cli.output.Terminal;
import dev.semel.common.Threads;
import dev.semel.config.Values;
import dev.semel.database.Page;
import dev.semel.forwarder.Recovery;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "recover",
        description = {
            "Choose where forwarding resumes after the database was restored. Without --from, show the choices.",
            "Exits 1 if the forward role has not finished its check in time."
        })
final class ForwardRecoverCommand extends ClientCommand implements Callable<Integer> {
    private static final String ROUTE = "/forwarding/recovery";

    @Parameters(arity = "0..1", paramLabel = "SOURCE", description = "Only this source's handler.")
    private @Nullable String source;

    @Option(
            names = "--from",
            paramLabel = "POINT",
            description = {
                "last-sent: only what the handler has not had. backup: all since the backup. now: nothing that came until now.",
                "Or a time of receipt: a date in UTC, a time, or a span before now. Skipped events stay skipped."
            })
    private @Nullable String from;

    @Option(names = "--dry-run", description = "Change nothing, and show what would be sent and left out.")
    private boolean dryRun;

    @Option(
            names = "--wait",
            paramLabel = "SPAN",
            description = "How long to wait for the forward role's check. The default is 2m.")
    private @Nullable String wait;

    @Override
    public Integer call() {
        Duration longestWait = Values.option("--wait", wait, Values::duration).orElse(Duration.ofMinutes(2));
        long began = System.nanoTime();
        var answer = request(true).page(Recovery.class);
        while (!isChecked(answer.value())
                && Duration.ofNanos(System.nanoTime() - began).compareTo(longestWait) < 0) {
            Threads.sleep(Duration.ofMillis(500));
            answer = request(true).page(Recovery.class);
        }
        if (from != null && !dryRun && isChecked(answer.value())) {
            answer = request(false).page(Recovery.class);
        }
        return report(answer, page -> print(page.data()), ForwardRecoverCommand::isChecked);
    }

    private OperatorRequest request(boolean preview) {
        OperatorRequest request = from == null
                ? client().get(ROUTE)
                : client().post(ROUTE).with("from", from).with("dry_run", preview);
        return request.with("source", source);
    }

    private static boolean isChecked(Page<Recovery> handlers) {
        return handlers.data().stream().noneMatch(handler -> handler.progress() == Recovery.Progress.CHECKING);
    }

    private void print(List<Recovery> handlers) {
        Table table = new Table(
                "HANDLER OF",
                "FROM",
                ">SENDS",
                ">OF THEM AGAIN",
                ">LEAVES DELIVERED",
                ">LEAVES SKIPPED",
                ">LEAVES UNDELIVERED");
        handlers.forEach(handler -> handler.choices()
                .forEach(choice -> table.row(
                        handler.source(),
                        choice.from(),
                        choice.send(),
                        choice.sendAgain(),
                        choice.leaveDelivered(),
                        choice.leaveSkipped(),
                        choice.leaveUndelivered())));
        table.printIfAny();
        if (handlers.isEmpty()) {
            Terminal.line("No source has a forward setting, and no merchant has webhooks.");
        }
        handlers.forEach(ForwardRecoverCommand::explain);
    }

    private static void explain(Recovery handler) {
        String source = handler.source();
        Terminal.line(
                switch (handler.progress()) {
                    case CHECKING ->
                        source
                                + ": the forward role has not finished looking for a restore. Is it running? See: semel status";
                    case NOT_HELD -> source + " is not held.";
                    case HELD ->
                        source + " is still held. To go on: semel forward recover " + source
                                + " --from last-sent, backup, now or a time";
                    case RESUMED -> source + " is no longer held.";
                });
        if (handler.paused()) {
            Terminal.line(source + " is paused, and stays so until: semel forward resume " + source);
        }
        if (!handler.choices().isEmpty() && !handler.logComplete()) {
            Terminal.line(
                    "Kafka does not know all that happened to " + source
                            + " since the backup. The handler may have events that are counted as undelivered, and a skip or a pause may be lost.");
        }
    }
}

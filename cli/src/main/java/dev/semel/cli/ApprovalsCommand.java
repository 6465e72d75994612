package dev.semel.cli;

import dev.semel.admin.approval.Approval;
import dev.semel.admin.approval.ApprovalState;
import dev.semel.admin.change.Effect;
import dev.semel.cli.client.Answer;
import dev.semel.cli.output.Table;
import dev.semel.cli.output.Terminal;
import dev.semel.common.BadInputException;
import dev.semel.common.Json;
import dev.semel.common.RawJson;
import dev.semel.common.Threads;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "approvals",
        description = "List, approve or reject changes that wait for a second person.",
        subcommands = {
            ApprovalsCommand.Listing.class,
            ApprovalsCommand.Show.class,
            ApprovalsCommand.Approve.class,
            ApprovalsCommand.Reject.class
        })
final class ApprovalsCommand {
    private static final int WAITS_FOR_APPROVAL = 3;

    @Command(name = "list", description = "List the requests that wait, newest first, with their effect in money.")
    static final class Listing extends ListCommand {
        @Option(names = "--all", description = "Also those that have ended.")
        private boolean all;

        @Override
        public void run() {
            Table table = new Table("REQUEST", "STATE", "BY", "ASKED", "WHAT", "EFFECT");
            list(
                    client().get("/approvals").with("state", all ? null : ApprovalState.PENDING),
                    Approval.class,
                    table,
                    request -> table.row(
                            request.id(),
                            request.state(),
                            request.askedBy(),
                            request.askedAt(),
                            request.summary(),
                            request.effect() == null ? null : request.effect().inBrief()),
                    all ? "No requests." : "No request waits.");
        }
    }

    abstract static class OnRequest extends ClientCommand {
        @Parameters(paramLabel = "ID", description = "The request's ID.")
        String id = "";
    }

    @Command(name = "show", description = "Show a request with its whole effect.")
    static final class Show extends OnRequest implements Runnable {
        @Override
        public void run() {
            report(client().get("/approvals/%s", id).read(Approval.class), ApprovalsCommand::print);
        }
    }

    @Command(
            name = "approve",
            description = "Approve another operator's request. It runs once, and only if its effect is still the same.")
    static final class Approve extends OnRequest implements Runnable {
        @Override
        public void run() {
            client().post("/approvals/%s/approve", id).read(Approval.class);
            Answer<Approval> answer = settled(this, id);
            report(answer, ApprovalsCommand::print);
            String job = answer.value().jobId();
            if (job != null) {
                client().get("/jobs/%s", job).runJob(Map.class);
                Terminal.note("Its job is done. See what it found with: semel jobs show " + job);
            }
        }
    }

    @Command(name = "reject", description = "Reject a request, or take back your own.")
    static final class Reject extends OnRequest implements Runnable {
        @Option(names = "--reason", paramLabel = "TEXT", description = "Why, for whoever asked and for the audit log.")
        private @Nullable String reason;

        @Override
        public void run() {
            report(
                    client().post("/approvals/%s/reject", id)
                            .with("reason", reason)
                            .read(Approval.class),
                    ApprovalsCommand::print);
        }
    }

    /** Shows the request that another command has become, and returns that command's exit status. */
    static int reportAsked(ClientCommand command, String id) {
        command.report(settled(command, id), ApprovalsCommand::print);
        Terminal.note("Nothing has changed yet. Another operator must run: semel approvals approve " + id);
        return WAITS_FOR_APPROVAL;
    }

    /** Waits while the service works out or checks the effect. */
    private static Answer<Approval> settled(ClientCommand command, String id) {
        for (int look = 0; ; look++) {
            Answer<Approval> answer = command.client().get("/approvals/%s", id).read(Approval.class);
            Approval request = answer.value();
            if (request.state() == ApprovalState.REFUSED) {
                throw new BadInputException(String.valueOf(request.note()));
            }
            if (!request.state().isBusy()) {
                return answer;
            }
            if (look == 0) {
                Terminal.note("Working out the effect of %s. That goes on if you stop waiting.".formatted(id));
            }
            Threads.sleep(Duration.ofMillis(500));
        }
    }

    private static void print(Approval request) {
        Table fields = Table.ofFields()
                .field("request", request.id())
                .field("state", request.state())
                .field("what", request.summary())
                .field("details", asObject(request.request()))
                .field("asked by", request.askedBy())
                .field("asked at", request.askedAt())
                .field("expires at", request.state() == ApprovalState.PENDING ? request.expiresAt() : null)
                .field("decided by", request.decidedBy())
                .field("why", request.note())
                .field("job", request.jobId())
                .field("result", asObject(request.result()));
        fields.print();
        Effect effect = request.effect();
        if (effect != null) {
            Terminal.line("");
            Table money = new Table("SOURCE", "SUB-ACCOUNT", "ACCOUNT OR TOTAL", "CURRENCY", ">MOVES BY");
            effect.money()
                    .forEach(moved -> money.row(moved.source(), moved.subAccount(), moved.of())
                            .amounts(moved.currency(), moved.amount()));
            money.printOr("No money moves.");
            effect.notes().forEach(Terminal::line);
        }
    }

    private static @Nullable Object asObject(@Nullable RawJson json) {
        return json == null ? null : Json.read(json.text(), Object.class);
    }
}

package dev.semel.cli;

import dev.semel.admin.ExportedHead;
import dev.semel.cli.client.OperatorRequest;
import dev.semel.cli.output.Table;
import dev.semel.cli.output.Terminal;
import dev.semel.common.BadInputException;
import dev.semel.common.Json;
import dev.semel.common.OperatorException;
import dev.semel.database.audit.Audit;
import dev.semel.database.audit.AuditChain;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "audit",
        description = "List the audit log, newest first, or export or check it.",
        subcommands = {AuditCommand.Export.class, AuditCommand.Head.class, AuditCommand.CheckChain.class})
final class AuditCommand extends ListCommand {
    private static final Duration WHOLE_LOG = Duration.ofHours(1);

    static final class Filter {
        @Option(
                names = "--operator",
                paramLabel = "NAME",
                description = "Only this operator, or a merchant's key as in shop/reports.")
        private @Nullable String operator;

        @Option(
                names = "--action",
                paramLabel = "TEXT",
                description = "Only this action, such as refusal, export or 'api write'.")
        private @Nullable String action;

        @Option(
                names = "--since",
                paramLabel = "TIME",
                description = "A date in UTC, a time, or a span before now such as 2h.")
        private @Nullable String since;

        @Option(names = "--until", paramLabel = "TIME", description = "Like --since. A date runs through its end.")
        private @Nullable String until;

        OperatorRequest on(OperatorRequest request) {
            return request.with("operator", operator)
                    .with("action", action)
                    .with("since", since)
                    .with("until", until);
        }
    }

    @Mixin
    private Filter filter = new Filter();

    @Override
    public void run() {
        Table table = new Table("AT", "OPERATOR", "ACTION", "DETAILS");
        list(
                filter.on(client().get("/audit")),
                Audit.Entry.class,
                table,
                entry -> table.row(
                        entry.at(),
                        entry.operator(),
                        entry.action(),
                        Json.read(entry.details().text(), Object.class)),
                "No entries.");
    }

    @Command(name = "export", description = "Print the log as JSON lines, oldest first, each with its hash.")
    static final class Export extends ClientCommand implements Runnable {
        @Mixin
        private Filter filter = new Filter();

        @Override
        public void run() {
            // Byte for byte, since the hashes cover the text. JSON has escaped what a terminal would obey.
            try (InputStream lines =
                    filter.on(client().get("/audit.jsonl")).within(WHOLE_LOG).open()) {
                lines.transferTo(System.out);
            } catch (IOException e) {
                throw new OperatorException("The export broke off, and is not whole: " + e, e);
            }
            if (Terminal.isClosed()) {
                throw new OperatorException("Standard output took only part of the export");
            }
        }
    }

    @Command(
            name = "head",
            description =
                    "Print the chain's head. Keep it outside the database, and give it to semel audit check later.")
    static final class Head extends ClientCommand implements Runnable {
        @Override
        public void run() {
            report(client().get("/audit/head").read(ExportedHead.class), head -> Terminal.line(head.head()));
        }
    }

    @Command(
            name = "check",
            description = {
                "Check every entry against its hash, and that the log still holds an earlier head.",
                "Exits 1 if anything is wrong."
            })
    static final class CheckChain extends ClientCommand implements Callable<Integer> {
        @Parameters(paramLabel = "HEAD", arity = "0..1", description = "What semel audit head printed earlier.")
        private @Nullable String head;

        @Override
        public Integer call() {
            if (head != null && head.isBlank()) {
                throw new BadInputException("The head is empty, so nothing was checked");
            }
            return report(
                    client().get("/audit/check")
                            .with("head", head)
                            .within(WHOLE_LOG)
                            .read(AuditChain.AuditVerdict.class),
                    this::print,
                    AuditChain.AuditVerdict::ok);
        }

        private void print(AuditChain.AuditVerdict verdict) {
            Table table = new Table("WHERE", "PROBLEM");
            verdict.breaks().forEach(found -> table.row(found.subject(), found.detail()));
            table.printOr("The chain is whole, with %,d entries. %s"
                    .formatted(
                            verdict.entries(),
                            head == null
                                    ? "Only an earlier head can show that its end was cut off."
                                    : "It holds that head."));
            Terminal.line("Its head is now " + verdict.head());
        }
    }
}

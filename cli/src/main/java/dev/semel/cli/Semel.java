package dev.semel.cli;

import dev.semel.cli.client.HeldException;
import dev.semel.cli.client.OperatorClient;
import dev.semel.cli.output.Terminal;
import dev.semel.common.BadInputException;
import dev.semel.common.Json;
import dev.semel.common.OperatorException;
import dev.semel.common.OutageException;
import dev.semel.common.Threads;
import dev.semel.config.ConfigException;
import dev.semel.embedded.EmbeddedException;
import dev.semel.web.Problem;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionException;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The entry point. Exit status: 0 done, 1 findings or failure, 2 bad usage or input, 3 waits for approval. */
@Command(
        name = "semel",
        description = "Makes each payment count once.",
        mixinStandardHelpOptions = true,
        scope = CommandLine.ScopeType.INHERIT,
        versionProvider = Semel.Version.class,
        usageHelpWidth = 100)
public final class Semel {
    private static final List<Class<?>> COMMANDS = List.of(
            UpCommand.class,
            DemoCommand.class,
            ServeCommand.class,
            CheckCommand.class,
            SendCommand.class,
            TailCommand.class,
            StatusCommand.class,
            PaymentsCommand.class,
            BalancesCommand.class,
            CasesCommand.class,
            ReplayCommand.class,
            BackfillCommand.class,
            VerifyCommand.class,
            PositionsCommand.class,
            WritesCommand.class,
            DatabaseCommand.class,
            ReconcileCommand.class,
            JournalCommand.class,
            BooksCommand.class,
            PayoutsCommand.class,
            BankCommand.class,
            ImportCommand.class,
            ForwardCommand.class,
            SignatureCommand.class,
            JobsCommand.class,
            ApprovalsCommand.class,
            EraseCommand.class,
            AuditCommand.class);

    private Semel() {}

    public static void main(String[] arguments) {
        // Setting up JSON takes as long as building the command, so both happen at once.
        Thread json = new Thread(Json::object);
        json.start();
        CommandLine semel = commandFor(arguments);
        Threads.join(json, Duration.ofSeconds(10));
        int status = semel.execute(arguments);
        if (semel.getParseResult() != null
                && semel.getParseResult().asCommandLineList().stream()
                        .anyMatch(command -> command.getCommand() instanceof ClientCommand)) {
            OperatorClient.closeAll();
        }
        System.exit(status);
    }

    static CommandLine commandFor(String... arguments) {
        // Building every command's options is slow, so only the command that is named is built.
        List<Class<?>> named = COMMANDS.stream()
                .filter(command -> arguments.length > 0
                        && command.getAnnotation(Command.class).name().equals(arguments[0]))
                .toList();
        CommandLine semel = new CommandLine(new Semel());
        (named.isEmpty() ? COMMANDS : named).forEach(semel::addSubcommand);
        return semel.setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setExecutionExceptionHandler((failure, command, parsed) -> explain(failure, command.getCommand()));
    }

    private static int explain(Exception thrown, Object command) {
        if (thrown instanceof HeldException held && command instanceof ClientCommand asking) {
            try {
                return ApprovalsCommand.reportAsked(asking, held.approvalId());
            } catch (RuntimeException e) {
                return explain(e);
            }
        }
        return explain(thrown);
    }

    private static int explain(Exception thrown) {
        Throwable failure =
                thrown instanceof CompletionException && thrown.getCause() != null ? thrown.getCause() : thrown;
        boolean badInput = failure instanceof ConfigException
                || failure instanceof BadInputException
                || failure instanceof Problem;
        boolean expected = failure instanceof OperatorException
                || failure instanceof OutageException
                || failure instanceof EmbeddedException;
        if (badInput || expected) {
            Terminal.note("semel: " + failure.getMessage());
            return badInput ? 2 : 1;
        }
        failure.printStackTrace(System.err);
        return 1;
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"semel " + Semel.class.getPackage().getImplementationVersion()};
        }
    }
}

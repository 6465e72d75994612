package dev.semel.cli;

import dev.semel.cli.client.OperatorRequest;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Takes back an import that is named by its job. */
abstract class JobUndoCommand extends ClientCommand implements Runnable {
    @Parameters(
            paramLabel = "JOB",
            description = "The import's ID, which ${PARENT-COMMAND-NAME} prints and semel jobs list shows.")
    private String job = "";

    @Option(names = "--reason", paramLabel = "TEXT", description = "Why, for the audit log.")
    private @Nullable String reason;

    OperatorRequest undoAmong(String imports) {
        return client().post(imports + "/%s/undo", job).with("reason", reason);
    }
}

package dev.semel.cli;

import dev.semel.cli.client.OperatorRequest;
import dev.semel.cli.output.Table;
import dev.semel.cli.output.Terminal;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command that prints one page of a list as a table. */
abstract class ListCommand extends ClientCommand implements Runnable {
    @Option(names = "--limit", paramLabel = "N", description = "At most this many, up to 1000. Default: 50.")
    private @Nullable Integer limit;

    @Option(names = "--cursor", description = "Continue from an earlier page.")
    private @Nullable String cursor;

    <T> void list(OperatorRequest request, Class<T> item, Table table, Consumer<T> addRow, String ifEmpty) {
        report(request.with("limit", limit).with("cursor", cursor).page(item), page -> {
            page.data().forEach(addRow);
            table.printOr(ifEmpty);
            if (page.nextCursor() != null) {
                Terminal.line("More: add --cursor " + page.nextCursor());
            }
        });
    }
}

package dev.semel.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.semel.cli.client.Answer;
import dev.semel.cli.client.OperatorClient;
import dev.semel.cli.client.OperatorRequest;
import dev.semel.cli.output.Terminal;
import dev.semel.common.BadInputException;
import dev.semel.common.OperatorException;
import dev.semel.server.DataFolder;
import dev.semel.sheets.SheetPage;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that calls the running service. */
abstract class ClientCommand {
    @Mixin
    private DataOption data = new DataOption();

    @Option(names = "--json", description = "Print JSON, and nothing else, on standard output.")
    boolean json;

    private @Nullable OperatorClient client;

    OperatorClient client() {
        if (client == null) {
            client = connect();
        }
        return client;
    }

    /** To the service named by SEMEL_URL and SEMEL_TOKEN, or else to the one that runs on the data folder. */
    private OperatorClient connect() {
        String url = System.getenv().getOrDefault("SEMEL_URL", "");
        String token = System.getenv().getOrDefault("SEMEL_TOKEN", "");
        if (!url.isEmpty()) {
            if (token.isEmpty()) {
                throw new BadInputException("SEMEL_URL is set, so SEMEL_TOKEN must hold an operator's token");
            }
            return new OperatorClient(url, token);
        }
        DataFolder.Running running = DataFolder.running(data.folder())
                .orElseThrow(() -> new OperatorException(
                        "Semel is not running on %s. Start it with semel up, name its folder with --data, or set SEMEL_URL and SEMEL_TOKEN."
                                .formatted(data.folder())));
        return new OperatorClient(running.url(), token.isEmpty() ? running.token() : token);
    }

    <T> void report(Answer<T> answer, Consumer<T> printer) {
        if (json) {
            Terminal.json(answer.json());
        } else {
            printer.accept(answer.value());
        }
    }

    /** Reports the answer, and returns the exit status: 0 if it is a success, and otherwise 1. */
    <T> int report(Answer<T> answer, Consumer<T> printer, Predicate<T> isSuccess) {
        report(answer, printer);
        return isSuccess.test(answer.value()) ? 0 : 1;
    }

    /** Copies a CSV that the service gives in pages to standard output. */
    static void printCsv(OperatorRequest request) {
        for (String cursor = ""; cursor != null; ) {
            SheetPage page =
                    request.with("cursor", cursor).read(SheetPage.class).value();
            // A cell may hold a line break. Every other control character is escaped.
            String csv =
                    page.csv().lines().map(line -> Terminal.safe(line) + "\r\n").collect(joining());
            System.out.writeBytes(csv.getBytes(UTF_8));
            if (Terminal.isClosed()) {
                throw new OperatorException("Standard output took only part of the CSV");
            }
            cursor = page.nextCursor();
        }
    }
}

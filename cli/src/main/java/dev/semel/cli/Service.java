package dev.semel.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.common.BadInputException;
import dev.semel.common.OperatorException;
import dev.semel.server.DataFolder;
import java.util.function.Consumer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of every command that reports through the running service. */
final class Service {
    @Mixin
    private DataOption data = new DataOption();

    @Option(names = "--json", description = "Print JSON, and nothing else, on standard output.")
    private boolean json;

    /** The service named by SEMEL_URL and SEMEL_TOKEN, or else the one that runs on the data folder. */
    OperatorClient client() {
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

    boolean json() {
        return json;
    }

    void report(JsonNode answer, Consumer<JsonNode> forPeople) {
        if (json) {
            Terminal.json(answer);
        } else {
            forPeople.accept(answer);
        }
    }
}

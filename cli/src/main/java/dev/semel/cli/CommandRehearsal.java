package dev.semel.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import dev.semel.admin.PipelineStatus;
import dev.semel.cli.client.Answer;
import dev.semel.cli.client.OperatorClient;
import dev.semel.cli.output.Table;
import dev.semel.cli.output.Terminal;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.Map;

/** Goes through what most commands do, against a server of its own. The launcher archives the classes that this loads. */
final class CommandRehearsal {
    private static final byte[] ANSWER = """
            {"stages": [{"name": "kafka", "state": "UP", "lag": 0}], "open_cases": {},
             "sources": [{"source": "a", "last_accepted_at": "2026-01-01T00:00:00Z"}]}""".getBytes(UTF_8);

    private CommandRehearsal() {}

    public static void main(String[] arguments) throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                exchange.getResponseHeaders().add("Content-Type", "application/json");
                exchange.sendResponseHeaders(200, ANSWER.length);
                exchange.getResponseBody().write(ANSWER);
            }
        });
        server.start();
        try {
            Semel.commandFor().execute("status", "--help");
            Answer<PipelineStatus> status = new OperatorClient(
                            "http://localhost:" + server.getAddress().getPort(), "token")
                    .post("/status")
                    .body(Map.of("at", Instant.now()))
                    .read(PipelineStatus.class);
            Terminal.json(status.json());
            new Table("STAGE", ">LAG")
                    .row(status.value().stages().get(0).name(), 1_000L)
                    .print();
        } finally {
            server.stop(0);
        }
        System.exit(0);
    }
}

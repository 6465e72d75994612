package dev.semel.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.admin.WebhookSender;
import dev.semel.common.BadInputException;
import dev.semel.common.Json;
import dev.semel.config.Times;
import dev.semel.providers.diagnosis.CapturedRequest;
import dev.semel.providers.diagnosis.Diagnosis;
import dev.semel.providers.source.Source;
import dev.semel.server.Configuration;
import dev.semel.topics.Topics;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "signature",
        description = "Find out why a source refuses requests.",
        subcommands = {SignatureCommand.Refusals.class, SignatureCommand.Explain.class})
final class SignatureCommand {
    private SignatureCommand() {}

    @Command(name = "refusals", description = "List recent refusals with their reasons, newest first.")
    static final class Refusals implements Runnable {
        @Mixin
        private Service service = new Service();

        @Parameters(arity = "0..1", paramLabel = "SOURCE", description = "Only this source's.")
        private @Nullable String source;

        @Override
        public void run() {
            List<JsonNode> chosen = service.client().sources(source);
            List<JsonNode> refusals = newestFirst(chosen.stream());
            service.report(Json.tree(Map.of("data", refusals)), answer -> print(refusals));
        }

        /** Each with the name of its source. */
        static List<JsonNode> newestFirst(Stream<JsonNode> sources) {
            return sources.flatMap(entry -> entry.path("recent_refusals")
                            .valueStream()
                            .map(refusal -> Json.object()
                                    .put("source", entry.path("source").asText())
                                    .<JsonNode>setAll((ObjectNode) refusal)))
                    .sorted(Comparator.comparing((JsonNode refusal) ->
                                    Instant.parse(refusal.path("at").asText()))
                            .reversed())
                    .toList();
        }

        static void print(List<JsonNode> refusals) {
            if (refusals.isEmpty()) {
                Terminal.line("No recent refusals.");
                return;
            }
            Table table = new Table("REFUSED", "SOURCE", "REASON", "");
            refusals.forEach(refusal -> table.row(
                    Cells.time(refusal.path("at")),
                    refusal.path("source"),
                    refusal.path("reason"),
                    refusal.path("detail")));
            table.print();
        }
    }

    @Command(
            name = "explain",
            description = "Name the likely cause of a captured request's refusal. Exits 1 unless it is authentic.")
    static final class Explain implements Callable<Integer> {
        private static final int LARGEST_CAPTURE = 2 * Topics.MAX_BODY_BYTES;

        @Mixin
        private Service service = new Service();

        @Parameters(index = "0", paramLabel = "SOURCE", description = "The source that the request was sent to.")
        private String source = "";

        @Parameters(
                index = "1",
                paramLabel = "FILE",
                description =
                        "The request's headers, a blank line and its body; or JSON with headers and body; or, with --header, the body alone.")
        private Path file = Path.of("");

        @Option(
                names = {"-H", "--header"},
                paramLabel = "'NAME: VALUE'",
                description = "One of the request's headers. Can be repeated.")
        private List<String> headers = new ArrayList<>();

        @Option(
                names = "--at",
                paramLabel = "TIME",
                description = "When the request arrived, as a time or a span such as 2h. Default: now.")
        private @Nullable String at;

        @Option(
                names = "--config",
                paramLabel = "FILE",
                description = "Check here, with this configuration's secrets, and not in the running service.")
        private @Nullable Path config;

        @Override
        public Integer call() {
            Instant arrival = arrival();
            byte[] capture = capture();
            JsonNode answer = config != null
                    ? explainHere(
                            Configuration.read(config, Set.of()), capture, requireNonNullElse(arrival, Instant.now()))
                    : service.client()
                            .post("/sources/" + OperatorClient.segment(source) + "/explain", capture, "at", arrival);
            service.report(answer, Explain::print);
            return answer.path("authentic").asBoolean() ? 0 : 1;
        }

        private JsonNode explainHere(Configuration configuration, byte[] capture, Instant arrival) {
            Source target = WebhookSender.named(configuration.sources(), source);
            return Json.tree(Diagnosis.of(configuration.sources(), target, CapturedRequest.parse(capture), arrival));
        }

        private @Nullable Instant arrival() {
            try {
                return at == null ? null : Times.parse(at);
            } catch (IllegalArgumentException e) {
                throw new BadInputException("--at " + e.getMessage());
            }
        }

        private byte[] capture() {
            ByteArrayOutputStream capture = new ByteArrayOutputStream();
            if (!headers.stream().allMatch(header -> header.matches("[\\w-]+ *:.*"))) {
                throw new BadInputException("--header must look like 'Name: value'");
            }
            if (!headers.isEmpty()) {
                capture.writeBytes((String.join("\r\n", headers) + "\r\n\r\n").getBytes(UTF_8));
            }
            try (InputStream content = Files.newInputStream(file)) {
                capture.writeBytes(content.readNBytes(LARGEST_CAPTURE + 1));
            } catch (IOException e) {
                throw Uploader.unreadable(file, e);
            }
            if (capture.size() > (config == null ? Topics.MAX_BODY_BYTES : LARGEST_CAPTURE)) {
                throw new BadInputException(file + ": too large. The limit is 1 MiB, or 2 MiB with --config.");
            }
            return capture.toByteArray();
        }

        private static void print(JsonNode answer) {
            if (!answer.path("authentic").asBoolean()) {
                Terminal.line((answer.path("certain").asBoolean() ? "Cause: " : "Likely cause: ")
                        + answer.path("cause").asText());
            }
            Terminal.line(answer.path("detail").asText());
        }
    }
}

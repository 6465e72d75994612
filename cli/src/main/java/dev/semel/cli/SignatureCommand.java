package dev.semel.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.semel.admin.WebhookSender;
import dev.semel.cli.client.Answer;
import dev.semel.cli.client.InputFiles;
import dev.semel.cli.output.Table;
import dev.semel.cli.output.Terminal;
import dev.semel.common.BadInputException;
import dev.semel.config.Times;
import dev.semel.config.Values;
import dev.semel.providers.diagnosis.CapturedRequest;
import dev.semel.providers.diagnosis.Diagnosis;
import dev.semel.providers.diagnosis.Explanation;
import dev.semel.providers.source.Source;
import dev.semel.providers.source.Sources;
import dev.semel.server.Configuration;
import dev.semel.topics.IngestActivity;
import dev.semel.topics.Topics;
import dev.semel.web.Listing;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "signature",
        description = "Find out why a source refuses requests.",
        subcommands = {SignatureCommand.Refusals.class, SignatureCommand.Explain.class})
final class SignatureCommand {
    /** A refused request, with the source that it was sent to. */
    record Refused(String source, @JsonUnwrapped IngestActivity.RecentRefusal refusal) {
        static final Comparator<Refused> NEWEST_FIRST =
                Comparator.comparing(Refused::refusal, IngestActivity.RecentRefusal.NEWEST_FIRST);

        static Table table(List<Refused> refusals) {
            Table table = new Table("REFUSED", "SOURCE", "REASON", "");
            refusals.forEach(
                    row -> table.row(row.refusal.at(), row.source, row.refusal.reason(), row.refusal.detail()));
            return table;
        }
    }

    @Command(name = "refusals", description = "List recent refusals with their reasons, newest first.")
    static final class Refusals extends ClientCommand implements Runnable {
        @Parameters(arity = "0..1", paramLabel = "SOURCE", description = "Only this source's.")
        private @Nullable String source;

        @Override
        public void run() {
            List<Refused> refusals = client().sources(source).stream()
                    .flatMap(entry ->
                            entry.recentRefusals().stream().map(refusal -> new Refused(entry.source(), refusal)))
                    .sorted(Refused.NEWEST_FIRST)
                    .toList();
            if (json) {
                Terminal.json(new Listing<>(refusals));
            } else {
                Refused.table(refusals).printOr("No recent refusals.");
            }
        }
    }

    @Command(
            name = "explain",
            description = "Name the likely cause of a captured request's refusal. Exits 1 unless it is authentic.")
    static final class Explain extends ClientCommand implements Callable<Integer> {
        private static final int LARGEST_CAPTURE = 2 * Topics.MAX_BODY_BYTES;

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
            Instant arrival = Values.option("--at", at, Times::parse).orElse(null);
            byte[] capture = capture();
            Answer<Explanation> answer = config != null
                    ? explainHere(
                            Configuration.read(config, Set.of()).sources(),
                            capture,
                            requireNonNullElse(arrival, Instant.now()))
                    : client().post("/sources/%s/explain", source)
                            .with("at", arrival)
                            .body(capture)
                            .read(Explanation.class);
            return report(answer, Explain::print, Explanation::authentic);
        }

        private Answer<Explanation> explainHere(Sources sources, byte[] capture, Instant arrival) {
            Source target = WebhookSender.named(sources, source);
            return Answer.of(Diagnosis.of(sources, target, CapturedRequest.parse(capture), arrival), Explanation.class);
        }

        private byte[] capture() {
            ByteArrayOutputStream capture = new ByteArrayOutputStream();
            if (!headers.stream().allMatch(header -> header.matches("[\\w-]+ *:.*"))) {
                throw new BadInputException("--header must look like 'Name: value'");
            }
            if (!headers.isEmpty()) {
                capture.writeBytes((String.join("\r\n", headers) + "\r\n\r\n").getBytes(UTF_8));
            }
            capture.writeBytes(InputFiles.read(file, LARGEST_CAPTURE));
            if (capture.size() > (config == null ? Topics.MAX_BODY_BYTES : LARGEST_CAPTURE)) {
                throw new BadInputException(file + ": too large. The limit is 1 MiB, or 2 MiB with --config.");
            }
            return capture.toByteArray();
        }

        private static void print(Explanation explanation) {
            if (!explanation.authentic()) {
                Terminal.line((explanation.certain() ? "Cause: " : "Likely cause: ") + explanation.cause());
            }
            Terminal.line(explanation.detail());
        }
    }
}

package dev.semel.cli;

import static dev.semel.cli.output.CellFormat.text;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.admin.WebhookSender;
import dev.semel.cli.client.Answer;
import dev.semel.cli.client.InputFiles;
import dev.semel.cli.output.Terminal;
import dev.semel.common.BadInputException;
import dev.semel.common.Json;
import dev.semel.providers.Example;
import dev.semel.providers.source.Source;
import dev.semel.server.Configuration;
import dev.semel.topics.Topics;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "send", description = "Sign an event as its provider would, and deliver it to a source.")
final class SendCommand extends ClientCommand implements Callable<Integer> {
    @Parameters(index = "0", paramLabel = "SOURCE", description = "The source's name in the configuration.")
    private String source = "";

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "FILE",
            description = "An event, as JSON. Without it, an example is sent.")
    private @Nullable Path file;

    @Option(names = "--example", paramLabel = "KIND", description = "payment (the default), refund or dispute.")
    private @Nullable Example example;

    @Option(names = "--label", description = "Examples with one label concern one payment. Default: example.")
    private String label = "example";

    @Option(
            names = "--times",
            paramLabel = "N",
            description = "Deliver it this many times, as a retrying provider does.")
    private int times = 1;

    @Option(names = "--raw", description = "Send the file's bytes as they are, even if they are not JSON.")
    private boolean raw;

    @Option(
            names = "--config",
            paramLabel = "FILE",
            description = "Sign here, with this configuration's secrets. A live source needs this.")
    private @Nullable Path config;

    @Override
    public Integer call() {
        if (file != null && example != null) {
            throw new BadInputException("Give a file or --example, not both");
        }
        if (times < 1 || times > WebhookSender.MOST_TIMES) {
            throw new BadInputException("--times must be from 1 to " + WebhookSender.MOST_TIMES);
        }
        Example kind = file == null ? requireNonNullElse(example, Example.PAYMENT) : null;
        byte[] body = file == null ? new byte[0] : read(file);
        Answer<WebhookSender.Sent> answer = config != null
                ? Answer.of(signHere(Configuration.read(config, Set.of()), kind, body), WebhookSender.Sent.class)
                : client().post("/sources/%s/send", source)
                        .with("example", kind)
                        .with("label", label)
                        .with("times", times)
                        .body(body)
                        .read(WebhookSender.Sent.class);
        return report(
                answer, SendCommand::print, sent -> sent.statuses().stream().allMatch(status -> status == 200));
    }

    private WebhookSender.Sent signHere(Configuration configuration, @Nullable Example kind, byte[] body) {
        WebhookSender sender = new WebhookSender(
                configuration.sources(), configuration.settings().webhooks().localUrl(), Clock.systemUTC());
        Source target = sender.source(source);
        return sender.send(target, kind == null ? body : sender.example(target, kind, label), times);
    }

    private byte[] read(Path event) {
        byte[] bytes = InputFiles.read(event, Topics.MAX_BODY_BYTES);
        if (bytes.length > Topics.MAX_BODY_BYTES) {
            throw new BadInputException(event + ": larger than 1 MiB, the limit for a webhook");
        }
        try {
            // Serialized again, so that an editor's byte order mark or line endings do not reach the signature.
            return raw ? bytes : Json.bytes(Json.read(bytes, ObjectNode.class));
        } catch (UncheckedIOException e) {
            throw new BadInputException("%s: not one JSON object in UTF-8%s. To send it all the same, add --raw."
                    .formatted(event, Json.placeOf(e)));
        }
    }

    private static void print(WebhookSender.Sent sent) {
        for (WebhookSender.SentEvent event : sent.events()) {
            String subject = event.providerId() == null ? "" : " for " + event.providerId();
            Terminal.line(
                    event.unreadable() != null
                            ? "Sent an event that will become a case: " + event.unreadable()
                            : "Sent " + event.type() + " " + event.id() + subject);
        }
        Terminal.line(sent.source() + " answered " + text(sent.statuses()).replace(';', ','));
    }
}

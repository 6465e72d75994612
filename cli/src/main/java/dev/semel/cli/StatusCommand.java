package dev.semel.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.common.Json;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "status", description = "Show the health and lag of each stage. Exits 1 unless all are up.")
final class StatusCommand implements Callable<Integer> {
    private static final int REFUSALS_SHOWN = 5;

    @Mixin
    private Service service = new Service();

    @Override
    public Integer call() {
        OperatorClient client = service.client();
        ObjectNode status = (ObjectNode) client.get("/status");
        // Ingest tells of its settings through Kafka, so there is no use asking while that is away.
        if (isUp(status, "kafka")) {
            status.set("configuration", client.get("/sources").path("configuration"));
        }
        if (isUp(status, "database") && isUp(status, "kafka")) {
            status.set("forwarding", client.get("/forwarding").path("data"));
        }
        service.report(status, StatusCommand::print);
        return status.path("healthy").asBoolean() ? 0 : 1;
    }

    private static boolean isUp(JsonNode status, String name) {
        return status.path("stages")
                .valueStream()
                .anyMatch(stage -> stage.path("name").asText().equals(name)
                        && stage.path("state").asText().equals("UP"));
    }

    private static void print(JsonNode status) {
        Table stages = new Table("STAGE", "STATE", ">LAG", "");
        status.path("stages")
                .forEach(stage ->
                        stages.row(stage.path("name"), stage.path("state"), stage.path("lag"), stage.path("detail")));
        stages.print();
        Terminal.line("");
        Table sources = new Table("SOURCE", ">ACCEPTED", ">UNAVAILABLE", "LAST EVENT", "REFUSED");
        status.path("sources")
                .forEach(source -> sources.row(
                        source.path("source"),
                        source.path("accepted"),
                        source.path("unavailable"),
                        Cells.time(source.path("last_accepted_at")),
                        source.path("refused")));
        sources.print();
        if (!status.path("forwarding").isEmpty()) {
            Terminal.line("");
            ForwardCommand.print(Json.object().set("data", status.path("forwarding")));
        }
        printSecrets(status.path("sources"));
        printRefusals(status.path("sources"));
        printUnknownTypes(status.path("unknown_event_types"));
        printConfiguration(status.path("configuration"));
        Terminal.line("");
        Terminal.line("Open cases: "
                + (status.path("open_cases").isEmpty() ? "none" : Cells.text(status.path("open_cases"))));
    }

    private static void printUnknownTypes(JsonNode counts) {
        if (counts.isEmpty()) {
            return;
        }
        Table table = new Table("SOURCE", "UNKNOWN EVENT TYPE", ">EVENTS", "LAST RECEIVED", "LAST EVENT");
        counts.forEach(count -> table.row(
                count.path("source"),
                count.path("type"),
                count.path("events"),
                Cells.time(count.path("last_at")),
                count.path("last_event_id")));
        Terminal.line("");
        table.print();
        Terminal.line("Semel does not know these types. Look in the provider's manual for whether they move money.");
    }

    private static void printSecrets(JsonNode sources) {
        if (sources.valueStream().allMatch(source -> source.path("secrets").isEmpty())) {
            return;
        }
        Table secrets = new Table("SOURCE", "SECRET", "LAST VERIFIED", "EXPIRES");
        sources.forEach(source -> source.path("secrets")
                .forEach(secret -> secrets.row(
                        source.path("source"),
                        (secret.path("place").asText() + " "
                                        + secret.path("name").asText(""))
                                .strip(),
                        secret.hasNonNull("last_used_at")
                                ? Cells.time(secret.path("last_used_at"))
                                : "not since " + Cells.time(secret.path("watched_since")),
                        Cells.time(secret.path("expires_at"))
                                + (hasPassed(secret.path("expires_at")) ? " (expired)" : ""))));
        Terminal.line("");
        secrets.print();
    }

    private static boolean hasPassed(JsonNode time) {
        return time.isTextual() && Instant.parse(time.asText()).isBefore(Instant.now());
    }

    private static void printRefusals(JsonNode sources) {
        List<JsonNode> refusals = SignatureCommand.Refusals.newestFirst(sources.valueStream());
        if (!refusals.isEmpty()) {
            Terminal.line("");
            SignatureCommand.Refusals.print(
                    refusals.stream().limit(REFUSALS_SHOWN).toList());
        }
        if (refusals.size() > REFUSALS_SHOWN) {
            Terminal.line("More with: semel signature refusals");
        }
    }

    private static void printConfiguration(JsonNode configuration) {
        if (configuration.hasNonNull("rejected")) {
            Terminal.lines("\nAn edit to the configuration was not taken up, and the old settings hold:\n"
                    + configuration.path("rejected").asText());
        } else if (configuration.hasNonNull("reloaded_at")) {
            Terminal.lines("\nConfiguration reloaded at " + Cells.time(configuration.path("reloaded_at")));
        }
        if (!configuration.path("needs_restart").isEmpty()) {
            Terminal.line("Edited settings that need a restart: "
                    + Cells.text(configuration.path("needs_restart")).replace(';', ','));
        }
    }
}

package dev.semel.cli;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.common.BadInputException;
import dev.semel.repair.replay.ReplayRequest;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "replay",
        description = {
            "Read stored events again: into the ledger, which mends the books by correcting entries, or for a downstream service.",
            "Exits 1 if retention has removed part of the range."
        })
final class ReplayCommand implements Callable<Integer> {
    @Mixin
    private Service service = new Service();

    @Option(names = "--since", paramLabel = "WHEN", description = "From this time of receipt: " + RangeOptions.WHEN)
    private @Nullable String since;

    @Mixin
    private RangeOptions range = new RangeOptions();

    @Option(names = "--source", paramLabel = "NAME", description = "Only the events of this source's account.")
    private @Nullable String source;

    @Option(names = "--type", description = "Only this event type. A star at its end matches any ending.")
    private @Nullable String type;

    @Option(names = "--payment", paramLabel = "ID", description = "Only this payment's, by any identifier.")
    private @Nullable String payment;

    @Option(names = "--partition", paramLabel = "N", description = "Only this partition.")
    private @Nullable Integer partition;

    @Option(
            names = {"--offset", "--from-offset"},
            paramLabel = "N",
            description = "From this offset of the partition.")
    private @Nullable Long fromOffset;

    @Option(names = "--to-offset", paramLabel = "N", description = "Up to and including this offset.")
    private @Nullable Long toOffset;

    @Option(
            names = "--from",
            paramLabel = "TOPIC",
            description = "clean (the default); raw, for what never reached it; or changes, for payment changes.")
    private ReplayRequest.@Nullable Origin from;

    @Option(
            names = "--to-topic",
            paramLabel = "NAME",
            description =
                    "Copy to this topic instead, each once, marked with ce_replay. It is created if it is missing.")
    private @Nullable String toTopic;

    @Option(names = "--to-handler", description = "Send to the source's forward URL instead.")
    private boolean toHandler;

    @Option(names = "--dry-run", description = "Change nothing, and show what would change.")
    private boolean dryRun;

    @Override
    public Integer call() {
        if (Stream.of(since, range.until, source, type, payment, toTopic).anyMatch(""::equals)) {
            throw new BadInputException("An option is empty. Leave it out to select everything.");
        }
        OperatorClient client = service.client();
        JsonNode result = JobWatch.result(
                client,
                client.post(
                        "/replay",
                        new byte[0],
                        "since",
                        since,
                        "until",
                        range.until,
                        "zone",
                        range.zone,
                        "source",
                        source,
                        "type",
                        type,
                        "payment",
                        payment,
                        "partition",
                        partition,
                        "from_offset",
                        fromOffset,
                        "to_offset",
                        toOffset,
                        "from",
                        from,
                        "to_topic",
                        toTopic,
                        "to_handler",
                        toHandler,
                        "dry_run",
                        dryRun));
        service.report(result, this::print);
        return result.path("gaps").isEmpty() ? 0 : 1;
    }

    private void print(JsonNode result) {
        if (toTopic != null || toHandler) {
            Terminal.line("%s %s to %s."
                    .formatted(
                            result.path("read"),
                            dryRun ? "would be sent" : toHandler ? "queued to be sent" : "sent",
                            requireNonNullElse(toTopic, "the handler")));
        } else {
            printEffects(result);
        }
        for (JsonNode gap : result.path("gaps")) {
            Terminal.line("NOT REPLAYED: retention has removed %s before offset %s%s."
                    .formatted(
                            gap.path("partition").asText(),
                            gap.path("first_offset"),
                            gap.hasNonNull("before") ? ", received before " + Cells.time(gap.path("before")) : ""));
        }
        if (!result.path("gaps").isEmpty() && (from == null || from == ReplayRequest.Origin.CLEAN)) {
            Terminal.line("The raw topic keeps events longer: try --from raw.");
        }
    }

    private void printEffects(JsonNode result) {
        Terminal.line("Read %s: %s new to the ledger, %s unreadable. %s %s."
                .formatted(
                        Cells.count(result.path("read"), "event", "events"),
                        result.path("added"),
                        result.path("unreadable"),
                        Cells.count(result.path("changed"), "payment", "payments"),
                        dryRun ? "would change" : "changed"));
        if (result.path("payments").isEmpty()) {
            return;
        }
        Table payments =
                new Table("PAYMENT", "PROVIDER ID", "STATE", "CURRENCY", ">CAPTURED", ">REFUNDED", ">CHARGED BACK");
        result.path("payments").forEach(row -> {
            Function<String, String> amount =
                    field -> step(row, side -> Cells.amount(side.path(field), row.path("currency")));
            payments.row(
                    row.path("id"),
                    row.path("provider_id"),
                    step(row, side -> side.path("state").asText()),
                    row.path("currency"),
                    amount.apply("captured"),
                    amount.apply("refunded"),
                    amount.apply("charged_back"));
        });
        Terminal.line("");
        payments.print();
        long unlisted =
                result.path("changed").asLong() - result.path("payments").size();
        Terminal.line(unlisted > 0 ? "and " + unlisted + " more." : "");
        Table balances =
                new Table("BALANCE OF", "SUB-ACCOUNT", "CURRENCY", ">CAPTURED BY", ">REFUNDED BY", ">CHARGED BACK BY");
        result.path("balances")
                .forEach(row -> balances.row(
                        row.path("source"),
                        row.path("sub_account"),
                        row.path("currency"),
                        Cells.amount(row, "captured"),
                        Cells.amount(row, "refunded"),
                        Cells.amount(row, "charged_back")));
        if (result.path("balances").isEmpty()) {
            Terminal.line("No balance moves.");
        } else {
            balances.print();
        }
    }

    private static String step(JsonNode row, Function<JsonNode, String> text) {
        String after = text.apply(row.path("after"));
        String before = row.hasNonNull("before") ? text.apply(row.path("before")) : "none";
        return before.equals(after) ? after : before + " -> " + after;
    }
}

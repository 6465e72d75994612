package dev.semel.cli;

import static dev.semel.cli.output.CellFormat.amount;
import static dev.semel.cli.output.CellFormat.count;
import static dev.semel.cli.output.CellFormat.text;
import static java.util.Objects.requireNonNullElse;

import dev.semel.cli.output.Table;
import dev.semel.cli.output.Terminal;
import dev.semel.common.BadInputException;
import dev.semel.repair.replay.ReplayEffects;
import dev.semel.repair.replay.ReplayGap;
import dev.semel.repair.replay.ReplayJob;
import dev.semel.repair.replay.ReplayRequest;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "replay",
        description = {
            "Read stored events again: into the ledger, which posts correcting entries where the books differ, or for a downstream service.",
            "Exits 1 if retention has removed part of the range."
        })
final class ReplayCommand extends ClientCommand implements Callable<Integer> {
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
                    "Copy to this topic instead, marked with ce_replay, the records that it lacks. It is created if it is missing.")
    private @Nullable String toTopic;

    @Option(names = "--again", description = "With --to-topic, also copy the records that the topic holds already.")
    private boolean again;

    @Option(
            names = "--to-handler",
            description =
                    "Send to the source's forward URL instead or, with --from changes, to the merchant's webhooks.")
    private boolean toHandler;

    @Option(
            names = "--handler",
            paramLabel = "NAME",
            description = "With --to-handler, only to this one: a source, or MERCHANT:WEBHOOK.")
    private @Nullable String handler;

    @Option(names = "--dry-run", description = "Change nothing, and show what would change.")
    private boolean dryRun;

    @Override
    public Integer call() {
        if (Stream.of(since, range.until, source, type, payment, toTopic, handler)
                .anyMatch(""::equals)) {
            throw new BadInputException("An option is empty. Leave it out to select everything.");
        }
        var answer = client().post("/replay")
                .with("since", since)
                .with("until", range.until)
                .with("zone", range.zone)
                .with("source", source)
                .with("type", type)
                .with("payment", payment)
                .with("partition", partition)
                .with("from_offset", fromOffset)
                .with("to_offset", toOffset)
                .with("from", from)
                .with("to_topic", toTopic)
                .with("to_handler", toHandler)
                .with("handler", handler)
                .with("dry_run", dryRun)
                .with("again", again ? true : null)
                .runJob(ReplayJob.Result.class);
        return report(answer, this::print, result -> result.gaps().isEmpty());
    }

    private void print(ReplayJob.Result result) {
        if (toTopic != null || toHandler) {
            String verb = dryRun ? "would be sent" : toHandler ? "queued to be sent" : "sent";
            Terminal.line(
                    result.effects().read() + " " + verb + " to " + requireNonNullElse(toTopic, "the handler") + ".");
            if (result.alreadyThere() > 0) {
                Terminal.line("The topic had %s already. To send those too, add --again."
                        .formatted(count(result.alreadyThere(), "record", "records")));
            }
        } else {
            printEffects(result.effects(), result.changed());
        }
        for (ReplayGap gap : result.gaps()) {
            String received = gap.before() == null ? "" : ", received before " + text(gap.before());
            Terminal.line("NOT REPLAYED: retention has removed %s before offset %s%s."
                    .formatted(gap.partition(), gap.firstOffset(), received));
        }
        if (!result.gaps().isEmpty() && (from == null || from == ReplayRequest.Origin.CLEAN)) {
            Terminal.line("The raw topic keeps events longer: try --from raw.");
        }
    }

    private void printEffects(ReplayEffects effects, long changed) {
        Terminal.line("Read %s: %s new to the ledger, %s unreadable. %s %s."
                .formatted(
                        count(effects.read(), "event", "events"),
                        effects.added(),
                        effects.unreadable(),
                        count(changed, "payment", "payments"),
                        dryRun ? "would change" : "changed"));
        if (effects.redated() > 0) {
            Terminal.line("Money %s to another date in %s."
                    .formatted(dryRun ? "would move" : "moved", count(effects.redated(), "payment", "payments")));
        }
        if (effects.payments().isEmpty()) {
            return;
        }
        Table payments =
                new Table("PAYMENT", "PROVIDER ID", "STATE", "CURRENCY", ">CAPTURED", ">REFUNDED", ">CHARGED BACK");
        for (ReplayEffects.Difference row : effects.payments()) {
            payments.row(
                    row.id(),
                    row.providerId(),
                    row.show("->", side -> text(side.state())),
                    row.currency(),
                    row.show("->", side -> amount(side.captured(), row.currency())),
                    row.show("->", side -> amount(side.refunded(), row.currency())),
                    row.show("->", side -> amount(side.chargedBack(), row.currency())));
        }
        payments.printSpaced();
        long unlisted = changed - effects.payments().size();
        Terminal.line(unlisted > 0 ? "and " + unlisted + " more." : "");
        Table balances =
                new Table("BALANCE OF", "SUB-ACCOUNT", "CURRENCY", ">CAPTURED BY", ">REFUNDED BY", ">CHARGED BACK BY");
        for (ReplayEffects.Shift row : effects.balances()) {
            balances.row(row.source(), row.subAccount())
                    .amounts(row.currency(), row.captured(), row.refunded(), row.chargedBack());
        }
        balances.printOr("No balance moves.");
    }
}

package dev.semel.cli;

import dev.semel.cli.output.Table;
import dev.semel.cli.output.Terminal;
import dev.semel.repair.mend.MendResult;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "mend",
        description = {
            "Move misdated entries to their right dates, by new entries. No total changes.",
            "Exits 1 if a payment was left as it is, because its facts give other totals."
        })
final class MendCommand extends ClientCommand implements Callable<Integer> {
    @Option(names = "--dry-run", description = "Change nothing, and show what would change.")
    private boolean dryRun;

    @Option(names = "--amounts", description = "Also correct the payments whose facts give other totals.")
    private boolean amounts;

    @Override
    public Integer call() {
        var result = client().post("/journal/mend")
                .with("dry_run", dryRun)
                .with("amounts", amounts)
                .runJob(MendResult.class);
        return report(result, MendCommand::print, done -> done.left() == 0);
    }

    private static void print(MendResult result) {
        Terminal.line("Payments checked: %d. %s: %d. New journal entries: %d."
                .formatted(
                        result.checked(),
                        result.dryRun() ? "Would be mended" : "Mended",
                        result.mended(),
                        result.entries()));
        print(result.payments(), result.mended());

        Table months =
                new Table("SOURCE", "MONTH (UTC)", "CURRENCY", ">CAPTURED BY", ">REFUNDED BY", ">CHARGED BACK BY");
        result.months()
                .forEach(month -> months.row(month.source(), month.month())
                        .amounts(month.currency(), month.captured(), month.refunded(), month.chargedBack()));
        months.printIfAny();
        if (result.left() > 0) {
            Terminal.line("");
            Terminal.line("NOT MENDED, because a total would change: %d. To correct these too, add --amounts."
                    .formatted(result.left()));
            print(result.leftPayments(), result.left());
        }
    }

    private static void print(List<MendResult.Difference> listed, long count) {

        Table table = new Table(
                "PAYMENT",
                "PROVIDER ID",
                "STATE",
                ">ENTRIES",
                "CURRENCY",
                ">CAPTURED BY",
                ">REFUNDED BY",
                ">CHARGED BACK BY");
        listed.forEach(payment -> table.row(
                        payment.id(),
                        payment.providerId(),
                        payment.stateBefore() == payment.state()
                                ? payment.state()
                                : payment.stateBefore() + " -> " + payment.state(),
                        payment.entries())
                .amounts(payment.currency(), payment.captured(), payment.refunded(), payment.chargedBack()));
        table.printIfAny();
        if (count > listed.size()) {
            Terminal.line("and %d more.".formatted(count - listed.size()));
        }
    }
}

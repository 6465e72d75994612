package dev.semel.cli;

import static dev.semel.cli.output.CellFormat.count;

import dev.semel.cli.output.Table;
import dev.semel.cli.output.Terminal;
import dev.semel.repair.verify.VerifyJob;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(
        name = "verify",
        description = {
            "Check the books: payments against their facts, the journal against the payments, the ledger against the raw topic, the audit log against its chain.",
            "Exits 1 if anything is wrong."
        })
final class VerifyCommand extends ClientCommand implements Callable<Integer> {
    @Override
    public Integer call() {
        return report(
                client().post("/verify").runJob(VerifyJob.Result.class), VerifyCommand::print, VerifyJob.Result::ok);
    }

    static void print(VerifyJob.Result result) {
        if (!result.ok()) {
            Table table = new Table("PROBLEM", "SUBJECT", "");
            result.problems().forEach(flaw -> table.row(flaw.kind(), flaw.subject(), flaw.detail()));
            table.print();
        }
        Terminal.line("Checked %s and %s: %s."
                .formatted(
                        count(result.payments(), "payment", "payments"),
                        count(result.deliveries(), "delivery", "deliveries"),
                        result.ok() ? "the books are whole" : count(result.problemCount(), "problem", "problems")));
    }
}

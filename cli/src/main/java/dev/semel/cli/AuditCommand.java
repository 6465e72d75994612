package dev.semel.cli;

import dev.semel.cli.output.Table;
import dev.semel.common.Json;
import dev.semel.database.audit.Audit;
import picocli.CommandLine.Command;

@Command(name = "audit", description = "List what operators did, newest first.")
final class AuditCommand extends ListCommand {
    @Override
    public void run() {
        Table table = new Table("AT", "OPERATOR", "ACTION", "DETAILS");
        list(
                client().get("/audit"),
                Audit.Entry.class,
                table,
                entry -> table.row(
                        entry.at(),
                        entry.operator(),
                        entry.action(),
                        Json.read(entry.details().text(), Object.class)),
                "No operator has changed anything.");
    }
}

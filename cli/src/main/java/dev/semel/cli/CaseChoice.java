package dev.semel.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.common.Json;
import dev.semel.ledger.cases.CaseKind;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options that choose cases to act on, and the job that acts. */
final class CaseChoice {
    @Mixin
    private Service service = new Service();

    @Parameters(paramLabel = "CASE", description = "The cases' IDs.")
    private List<String> ids = new ArrayList<>();

    @Option(names = "--kind", description = "Instead: every open case of this kind.")
    private @Nullable CaseKind kind;

    @Option(names = "--source", paramLabel = "NAME", description = "Instead: every open case of this source.")
    private @Nullable String source;

    @Option(names = "--all", description = "Instead: every open case.")
    private boolean all;

    @Option(names = "--dry-run", description = "Change nothing, and show what would happen.")
    private boolean dryRun;

    /** Answers with the exit status. */
    int run(String action, ObjectNode request) {
        request.put("kind", kind == null ? null : kind.toString())
                .put("source", source)
                .put("all", all)
                .put("dry_run", dryRun)
                .set("ids", Json.tree(ids));
        OperatorClient client = service.client();
        JsonNode result = JobWatch.result(client, client.post("/cases/" + action, Json.bytes(request)));
        service.report(result, this::print);
        return result.path("refused").asLong() == 0 ? 0 : 1;
    }

    private void print(JsonNode result) {
        Table table = new Table("CASE", "KIND", "STATE", "");
        result.path("data")
                .forEach(row -> table.row(row.path("id"), row.path("kind"), row.path("state"), row.path("note")));
        Paging.print(result, table, "No open case matches.");
        Terminal.line("%s%s done, %s not."
                .formatted(dryRun ? "Dry run, so nothing changed: " : "", result.path("done"), result.path("refused")));
    }
}

package dev.semel.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.common.Json;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;

/** The result of a reconciliation's job, in each of its three forms. */
final class ReconciliationPrinter {
    private static final int SHOWN = 50;
    private static final int PAGE = 1_000;

    private final OperatorClient client;
    private final JsonNode result;
    private final String path;

    ReconciliationPrinter(OperatorClient client, JsonNode result) {
        this.client = client;
        this.result = result;
        this.path = "/reconciliations/" + result.path("id").asText();
    }

    void sheet() {
        SheetOutput.print(client, path + "/sheet");
    }

    /** The discrepancies are written as they come, a page to a line, because there can be millions. */
    void json() {
        String summary = Json.text(result);
        String before = summary.substring(0, summary.length() - 1) + ",\"discrepancies\":[";
        String cursor = "";
        while (cursor != null) {
            JsonNode page = client.get(path + "/discrepancies", "cursor", cursor, "limit", PAGE);
            cursor = page.path("next_cursor").textValue();
            String items = page.path("data").valueStream().map(Json::text).collect(Collectors.joining(","));
            Terminal.line((before.equals(",") && items.isEmpty() ? "" : before) + items + (cursor == null ? "]}" : ""));
            before = ",";
        }
    }

    void forPeople() {
        result.path("files")
                .forEach(file -> Terminal.line("%s: %s, %s"
                        .formatted(
                                file.path("name").asText(), file.path("format").asText(), lines(file.path("lines")))));
        result.path("notes").forEach(note -> Terminal.line(note.asText()));
        totals();
        Terminal.line("");
        Terminal.line(
                result.path("adds_up").asBoolean()
                        ? "The report adds up in itself."
                        : "The report does not add up in itself:");
        result.path("faults").forEach(fault -> Terminal.line("  " + fault.asText()));
        Terminal.line("%s, %d of them new. Matched with the ledger: %d."
                .formatted(
                        lines(result.path("lines")),
                        result.path("added").asLong(),
                        result.path("matched").asLong()));
        countIfAny("restated", "Known lines that these files give differently");
        countIfAny("before_start", "Lines from before the source's start");
        countIfAny("resolved", "Differences that an operator has resolved");
        discrepancies();
    }

    private void totals() {
        Table totals = new Table("CURRENCY", ">GROSS", ">FEES", ">ADJUSTMENTS", ">NET", ">PAYOUTS");
        result.path("totals")
                .forEach(total -> totals.row(
                        total.path("currency"),
                        Cells.amount(total, "gross"),
                        Cells.amount(total, "fees"),
                        Cells.amount(total, "adjustments"),
                        Cells.amount(total, "net"),
                        Cells.amount(total, "payouts")));
        Terminal.line("");
        totals.print();
        if (!result.path("payouts").isEmpty()) {
            Table payouts = new Table("PAYOUT", "SUB-ACCOUNT", "CURRENCY", ">AMOUNT", "");
            result.path("payouts")
                    .valueStream()
                    .limit(SHOWN)
                    .forEach(payout -> payouts.row(
                            payout.path("id"),
                            payout.path("sub_account"),
                            payout.path("currency"),
                            Cells.amount(payout, "amount"),
                            payout.path("stated").asBoolean() ? "" : "(the sum of its lines here)"));
            Terminal.line("");
            payouts.print();
            if (result.path("payouts").size() > SHOWN) {
                Terminal.line("... and %d more. --json gives them all."
                        .formatted(result.path("payouts").size() - SHOWN));
            }
        }
    }

    private void discrepancies() {
        long count = result.path("discrepancy_count").asLong();
        if (count == 0) {
            Terminal.line("No discrepancies.");
            return;
        }
        Terminal.lines("%d %s:\n\n".formatted(count, count == 1 ? "discrepancy" : "discrepancies"));
        boolean severalFiles = result.path("files").size() > 1;
        Map<String, String> nextSteps = new LinkedHashMap<>();
        Table table = new Table("KIND", "LINE", "PROVIDER ID", "CASE", "SUMMARY");
        for (JsonNode found :
                client.get(path + "/discrepancies", "limit", SHOWN).path("data")) {
            String file = severalFiles && found.hasNonNull("file")
                    ? found.path("file").asText() + ":"
                    : "";
            table.row(
                    found.path("kind"),
                    file + Cells.text(found.path("line")),
                    found.path("provider_id"),
                    found.path("case_id"),
                    found.path("summary"));
            nextSteps.put(found.path("kind").asText(), found.path("next_step").asText());
        }
        table.print();
        if (count > SHOWN) {
            Terminal.line("... and %d more. --csv and --json give them all.".formatted(count - SHOWN));
        }
        Terminal.line("");
        nextSteps.forEach((kind, step) -> Terminal.line(kind + ": " + step));
        Terminal.line("See a case with its payment's history: semel cases show CASE");
    }

    private void countIfAny(String field, String what) {
        if (result.path(field).asLong() > 0) {
            Terminal.line("%s: %d.".formatted(what, result.path(field).asLong()));
        }
    }

    private static String lines(JsonNode count) {
        return Cells.count(count, "line", "lines");
    }
}

package dev.semel.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.common.OperatorException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Copies a CSV that the operator API gives in pages to standard output. */
final class SheetOutput {
    private SheetOutput() {}

    static void print(OperatorClient client, String path, @Nullable Object... parameters) {
        List<@Nullable Object> query = new ArrayList<>(Arrays.asList(parameters));
        Collections.addAll(query, "cursor", "");
        String cursor = "";
        while (cursor != null) {
            query.set(query.size() - 1, cursor);
            JsonNode page = client.get(path, query.toArray());
            // A cell may hold a line break, and nothing else that steers a terminal.
            System.out.writeBytes(page.path("csv")
                    .asText()
                    .lines()
                    .map(line -> Terminal.safe(line) + "\r\n")
                    .collect(Collectors.joining())
                    .getBytes(UTF_8));
            if (Terminal.isClosed()) {
                throw new OperatorException("Standard output took only part of the CSV");
            }
            cursor = page.path("next_cursor").textValue();
        }
    }
}

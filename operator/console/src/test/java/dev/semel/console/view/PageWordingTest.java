package dev.semel.console.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.testing.Machine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PageWordingTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            If that is wrong, first run: semel bank unmatch po_1            | If that is wrong, first use the payout's page
            Recover what you can with semel backfill, then run: semel writes release --reason TEXT | Recover what you can with the Sources page's backfill, then use the Recovery page
            Run semel backfill stripe --since 2026-03-01T10:00:00Z, or wait. | Use the Sources page's backfill, or wait.
            It is not set. semel books opening list shows them              | It is not set. The Books page shows them
            See semel status; it says why                                   | See the Overview; it says why
            It differs. semel journal mend would book: 5                    | It differs. The Jobs page's mending would book: 5
            Give it, as in --currency EUR, or --column currency=NAME        | Give it, as in “Currency” EUR, or “Currency column”
            The order a--source of semelparous --salmon                     | The order a--source of semelparous --salmon
            """)
    void commandsBecomePagesAndFlagsBecomeFields(String message, String onPage) {
        assertThat(PageWording.of(message)).isEqualTo(onPage);
    }

    @Test
    void everyCommandAndFlagInAMessageHasItsPageOrField() throws IOException {
        List<String> messages = new ArrayList<>();
        Matcher module = Pattern.compile(
                        "<module>(books/.*|providers|platform/(sheets|database)|forwarder|dedup-stream|operator/admin-api)</module>")
                .matcher(Files.readString(Machine.ROOT.resolve("pom.xml")));
        while (module.find()) {
            try (Stream<Path> files = Files.walk(Machine.ROOT.resolve(module.group(1) + "/src/main/java"))) {
                files.filter(Files::isRegularFile)
                        // Cases and a month's differences have advice of their own.
                        .filter(file -> !file.endsWith("CaseKind.java") && !file.endsWith("TieKind.java"))
                        .flatMap(file -> Machine.io(() -> Files.readAllLines(file)).stream())
                        .filter(line -> line.contains("\"") && !line.strip().matches("(/?\\*|//).*"))
                        .forEach(line -> messages.add(
                                line.replaceAll("%(\\d\\$)?s", "an_id").replace('"', ',')));
            }
        }

        assertThat(messages).anyMatch(line -> line.contains("semel positions reset"));
        assertThat(messages.stream()
                        .map(PageWording::of)
                        // These need the server's own configuration, which no page has.
                        .filter(line -> !line.contains("semel check") && !line.contains("--config")))
                .noneMatch(line -> line.matches(".*(\\bsemel [a-z]| --[a-z]).*"));
    }
}

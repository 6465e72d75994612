package dev.semel.system;

import static dev.semel.system.rig.Deployment.soon;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.sandbox.Gateway;
import dev.semel.system.rig.Deployment;
import dev.semel.system.rig.Program;
import dev.semel.testing.Machine;
import dev.semel.testing.OwnHandler;
import dev.semel.testing.StripeEvents;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/** Follows docs/migration.md, with its own commands and settings, while playing the provider. */
class MigrationGuideTest {
    private static final String GUIDE = Machine.io(() -> Files.readString(Machine.ROOT.resolve("docs/migration.md")));
    private static final String EXPORT =
            "id,Created date (UTC),Amount,Amount Refunded,Currency,Status,PaymentIntent ID\n";
    private static final String NEW_PAYMENT = "ch_new,2026-03-10 12:00:00,20.00,0.00,eur,Paid,pi_new\n";

    @AutoClose
    private final OwnHandler handler = OwnHandler.forStripe();

    @AutoClose
    private final Deployment semel = Deployment.onSharedServers();

    private final List<String> commandsRun = new ArrayList<>();

    @Test
    void teamRunsSideBySideComparesSwitchesAndRollsBack() {
        configure("1. Run side by side");
        semel.start();
        receive(StripeEvents.paid("evt_side_by_side", "pi_new", 2000));
        assertThat(run("1. Run side by side", 0)).contains("pi_new");

        semel.file("payments.csv", EXPORT + "ch_old,2025-11-03 14:20:00,50.00,15.00,eur,Paid,pi_old\n" + NEW_PAYMENT);
        assertThat(run("2. Import the payments from before", 0)).containsPattern("BOOKED.*\\sEUR +50.00 +15.00");

        semel.file("recent.csv", EXPORT + NEW_PAYMENT);
        assertThat(run("3. Compare", 0)).containsPattern("only compared +1").containsPattern("EUR +70.00 +15.00");

        configure("4. Switch");
        semel.program().stop();
        semel.start();
        receive(StripeEvents.paid("evt_switched", "pi_switched", 100));
        run("4. Switch", 0);
        assertThat(handler.accepted()).containsExactly("evt_switched");

        run("5. Roll back", 0);
        receive(StripeEvents.paid("evt_rolled_back", "pi_rolled_back", 100));
        run("5. Roll back", 1);
        receive(StripeEvents.paid("evt_switched_again", "pi_switched_again", 100));
        soon().untilAsserted(
                        () -> assertThat(handler.accepted()).containsExactly("evt_switched", "evt_switched_again"));

        assertThat(commandsRun)
                .isEqualTo(
                        GUIDE.lines().filter(line -> line.startsWith("semel ")).toList());
        Path example = semel.file("example.csv", block("Semel's own columns", "csv", 0));
        assertThat(semel.run("import", example, "--source", "shop-stripe").status())
                .isZero();
        assertThat(semel.payment("pi_example2").path("state").asText()).isEqualTo("AUTHORIZED");
    }

    private void receive(ObjectNode event) {
        assertThat(semel.deliver("shop-stripe", Gateway.STRIPE, event.toString())
                        .status())
                .isEqualTo(200);
        semel.drain();
    }

    private static String block(String heading, String language, int index) {
        String section = GUIDE.substring(GUIDE.indexOf("# " + heading + "\n"));
        return Pattern.compile("(?s)```" + language + "\n(.*?)```")
                .matcher(section)
                .results()
                .skip(index)
                .findFirst()
                .orElseThrow()
                .group(1);
    }

    private String run(String heading, int index) {
        StringBuilder output = new StringBuilder();
        block(heading, "sh", index).lines().forEach(command -> {
            Program.Result result =
                    semel.run(Stream.of(command.split(" ", -1)).skip(1).toArray());
            assertThat(result.status())
                    .as("%s%n%s%s", command, result.out(), result.error())
                    .isZero();
            commandsRun.add(command);
            output.append(result.out());
        });
        return output.toString();
    }

    private void configure(String heading) {
        String yaml = block(heading, "yaml", 0)
                .replace("${STRIPE_WEBHOOK_SECRET}", Deployment.SECRET)
                .replace("${HANDLER_SECRET}", OwnHandler.SECRET)
                .replace("https://shop.example/stripe", handler.url());
        merge("", (MappingNode) new Yaml().compose(new StringReader(yaml)));
    }

    private void merge(String pointer, MappingNode settings) {
        settings.getValue().forEach(entry -> {
            String key = text(entry.getKeyNode());
            if (entry.getValueNode() instanceof MappingNode section) {
                merge(pointer + "/" + key, section);
            } else if (entry.getValueNode() instanceof SequenceNode list) {
                list.getValue()
                        .forEach(item -> semel.section(pointer).withArray(key).add(text(item)));
            } else {
                semel.section(pointer).put(key, text(entry.getValueNode()));
            }
        });
    }

    private static String text(Node node) {
        return ((ScalarNode) node).getValue();
    }
}

package dev.semel.system;

import static dev.semel.system.rig.Deployment.soon;
import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.sandbox.Gateway;
import dev.semel.system.rig.Deployment;
import dev.semel.system.rig.Program;
import dev.semel.testing.StripeEvents;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StartupTest {
    @Test
    void upIsQuietKeepsItsDataAndRefusesWhatWouldSpoilIt() {
        try (Deployment semel = Deployment.embedded().start()) {
            semel.book(StripeEvents.paid("evt_1", "pi_1", 5_000));
            assertOneLine(semel.launch().finish(), 1, "Another semel is using");
            assertThat(new Program(semel.folder(), Map.of(), "balances", "--data", "data")
                            .finish()
                            .out())
                    .contains("50.00");

            Program.Result stopped = semel.program().stop();
            assertThat(stopped.status()).isZero();
            assertThat(stopped.error()).isEmpty();
            assertThat(stopped.out())
                    .contains("/webhooks/stripe", "send stripe")
                    .doesNotContain(Deployment.SECRET, Deployment.TOKEN);

            semel.section("/topics").put("partitions", 8);
            assertOneLine(semel.launch().finish(), 1, "has 4 partitions but topics.partitions is 8");
            semel.section("/topics").remove("partitions");
            semel.section("/sources/stripe").put("merchant", "rival");
            assertOneLine(semel.launch().finish(), 1, "holds account stripe as merchant shop's");

            semel.section("/sources").remove("stripe");
            semel.source("renamed", "shop", "stripe").put("account", "stripe");
            semel.start();
            semel.deliver(
                    "renamed",
                    Gateway.STRIPE,
                    StripeEvents.paid("evt_1", "pi_1", 5_000).toString());
            soon().until(() -> semel.history("pi_1").at("/events/0/duplicates").asInt() == 1);
            assertThat(semel.payment("pi_1").path("source").asText()).isEqualTo("renamed");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"listen.api", "embedded.kafka-port", "embedded.database-port"})
    void portInUseGetsOneLine(String setting) throws IOException {
        try (Deployment semel = Deployment.embedded();
                ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String section = setting.substring(0, setting.indexOf('.'));
            semel.section("/" + section)
                    .put(
                            setting.substring(section.length() + 1),
                            (section.equals("listen") ? "127.0.0.1:" : "") + taken.getLocalPort());

            assertOneLine(semel.launch().finish(), 1, setting);
        }
    }

    @Test
    void badConfigurationListsEveryError() {
        try (Deployment semel = Deployment.embedded()) {
            semel.section("/sources/stripe").put("mode", "production").put("secret", "whsec_misplaced");

            Program.Result result = semel.launch().finish();

            assertThat(result.status()).isEqualTo(2);
            assertThat(result.error())
                    .contains("sources.stripe.mode must be one of test, live", "sources.stripe.secret is not a setting")
                    .doesNotContain("whsec_misplaced");
        }
    }

    @Test
    void aDatabaseUrlThatCannotBeParsedIsNeverLogged() {
        try (Deployment semel = Deployment.onSharedServers()) {
            semel.section("/database").put("url", "jdbc:postgresql://127.0.0.1:1?password=in-the-url");
            Program up = semel.launch();

            assertThat(up.finish().toString() + semel.log())
                    .contains("database.url")
                    .doesNotContain("in-the-url");
        }
    }

    private static void assertOneLine(Program.Result result, int status, String text) {
        assertThat(result.error()).contains(text).hasLineCount(1);
        assertThat(result.status()).isEqualTo(status);
    }
}

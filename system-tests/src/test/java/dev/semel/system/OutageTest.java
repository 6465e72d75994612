package dev.semel.system;

import static dev.semel.system.rig.Deployment.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.semel.embedded.EmbeddedKafka;
import dev.semel.system.rig.Deployment;
import dev.semel.system.rig.Servers;
import dev.semel.testing.Gate;
import dev.semel.testing.Http;
import dev.semel.testing.Machine;
import dev.semel.testing.Traffic;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutageTest {
    @Test
    void outagesOfKafkaAndTheDatabaseAreWaitedOutWithoutARestart(@TempDir Path folder) throws IOException {
        int kafkaPort = Machine.freePort();
        EmbeddedKafka kafka = EmbeddedKafka.start(folder, kafkaPort);
        Servers servers = Servers.shared();
        try (Gate gate = new Gate(servers.host(), servers.databasePort());
                Deployment semel = Deployment.onSharedServers()) {
            semel.section("/kafka").put("bootstrap.servers", kafka.bootstrapServers());
            semel.section("/database")
                    .put("url", semel.database().url().replaceFirst("//[^/]+", "//127.0.0.1:" + gate.port()));
            semel.start();

            gate.shut();
            Traffic withoutDatabase = new Traffic(1, 60).sendTo(semel);
            soon().until(() -> !semel.isReady());
            assertThat(semel.get("/v1/balances", Deployment.API_KEY).status()).isEqualTo(503);
            assertThat(semel.stage("database").path("state").asText()).isEqualTo("WAITING");
            gate.open();

            kafka.close();
            Traffic withoutKafka = new Traffic(2, 30);
            List<Http.Answer> answers = Machine.inParallel(
                    40,
                    withoutKafka.deliveries().subList(0, 40),
                    delivery -> semel.deliver(delivery.gateway(), delivery.webhook()));
            assertThat(answers)
                    .extracting(Http.Answer::status, answer -> answer.header("Retry-After"))
                    .containsOnly(tuple(503, "5"));
            soon().until(() ->
                    Http.get(semel.webhookPort(), "/health/readiness", Map.of()).status() == 503);
            kafka = EmbeddedKafka.start(folder, kafkaPort);
            withoutKafka.sendTo(semel);
            semel.drain();

            Traffic.assertBooks(
                    semel,
                    Stream.concat(withoutDatabase.paid().stream(), withoutKafka.paid().stream())
                            .toList());
            assertThat(semel.all("/admin/cases")).isEmpty();
        } finally {
            kafka.close();
        }
    }
}

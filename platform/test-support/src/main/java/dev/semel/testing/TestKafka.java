package dev.semel.testing;

import dev.semel.embedded.EmbeddedKafka;
import java.nio.file.Path;

/** A real broker inside the test JVM. It takes seconds to start, so prefer Kafka's mock clients where they will do. */
public final class TestKafka {
    private static final EmbeddedKafka BROKER = start();

    private TestKafka() {}

    public static String bootstrapServers() {
        return BROKER.bootstrapServers();
    }

    private static EmbeddedKafka start() {
        Path folder = Machine.temporaryFolder();
        EmbeddedKafka kafka = EmbeddedKafka.start(folder, 0);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            kafka.close();
            Machine.delete(folder);
        }));
        return kafka;
    }
}

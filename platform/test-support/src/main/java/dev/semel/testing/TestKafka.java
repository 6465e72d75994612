package dev.semel.testing;

import dev.semel.config.Secret;
import dev.semel.embedded.EmbeddedKafka;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The real broker that a whole build shares. Tests keep apart by their topic prefix, which {@link TestConfig} picks. */
public final class TestKafka {
    private static String address;

    private TestKafka() {}

    public static synchronized String bootstrapServers() {
        if (address == null) {
            address = BuildServers.findOrStart("kafka", "pid", "KILL", TestKafka::start)
                    .get(0);
        }
        return address;
    }

    /** The client properties that reach it. */
    public static Map<String, Secret> properties() {
        return Map.of("bootstrap.servers", new Secret(bootstrapServers()));
    }

    private static List<String> start(Path folder) throws IOException {
        Path log = folder.resolve("log");
        Path ready = folder.resolve("ready");
        ProcessBuilder java = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx1g",
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "-XX:ReservedCodeCacheSize=128m",
                        TestKafka.class.getName(),
                        folder.toString())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        java.environment().put("CLASSPATH", System.getProperty("java.class.path"));
        Process broker = java.start();
        Files.writeString(folder.resolve("pid"), Long.toString(broker.pid()));
        Waiting.soon().until(() -> Files.exists(ready) || !broker.isAlive());
        if (!broker.isAlive()) {
            throw new IllegalStateException("The tests' broker did not start: " + Files.readString(log));
        }
        return Files.readAllLines(ready);
    }

    /** The broker's process. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        Path folder = Path.of(arguments[0]);
        EmbeddedKafka kafka = EmbeddedKafka.start(folder.resolve("server"), 0);
        Files.move(Files.writeString(folder.resolve("starting"), kafka.bootstrapServers()), folder.resolve("ready"));
        Thread.currentThread().join();
    }
}

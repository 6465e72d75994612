package dev.semel.system.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.common.RoleName;
import dev.semel.system.rig.ClassArchive;
import dev.semel.system.rig.Deployment;
import dev.semel.testing.Http;
import dev.semel.testing.Machine;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;

/** One {@code semel serve} process. */
public record Instance(RoleName role, int port, int webhookPort, Path data, Child process) implements AutoCloseable {
    public static final Path LAUNCHER = Machine.ROOT.resolve("cli/src/main/bin/semel");
    public static final Path JAR = Machine.ROOT.resolve("cli/target/semel.jar");

    /** Starts it without waiting, on the deployment's settings as they are now. The api role takes the deployment's port. */
    public static Instance start(RoleName role, Deployment semel, Map<String, String> environment) {
        int port = role == RoleName.API ? semel.apiPort() : Machine.freePort();
        int webhookPort = Machine.freePort();
        String name = role + "-" + port;
        Path config = semel.file(name + ".yaml", semel.section("").toPrettyString());
        Path data = semel.folder().resolve(name);
        List<String> command = Stream.of(
                        "sh",
                        LAUNCHER,
                        "serve",
                        role,
                        "--config",
                        config,
                        "--data",
                        data,
                        "--port",
                        port,
                        "--webhook-port",
                        webhookPort)
                .map(String::valueOf)
                .toList();
        return new Instance(
                role,
                port,
                webhookPort,
                data,
                new Child(command, environment(environment), semel.folder().resolve(name + ".log")).start());
    }

    /** What the launcher needs in a test, and the given variables. */
    public static Map<String, String> environment(Map<String, String> given) {
        Map<String, String> all = new HashMap<>(given);
        all.putIfAbsent("SEMEL_JAR", JAR.toString());
        all.put("JAVA_HOME", System.getProperty("java.home"));
        all.put(
                "JAVA_OPTS",
                Child.FRUGAL_JVM + ClassArchive.options() + " " + given.getOrDefault("JAVA_OPTS", "-Xmx256m"));
        return all;
    }

    /** Waits for as long as a busy machine may take to start many JVMs. */
    public static ConditionFactory eventually() {
        return Deployment.soon().atMost(Duration.ofMinutes(5)).pollInterval(Duration.ofMillis(250));
    }

    /** Fails if the process has ended. */
    public boolean isReady() {
        assertThat(process.isAlive()).as(process::output).isTrue();
        return Http.get(port, "/health/readiness", Map.of()).status() == 200;
    }

    public Instance awaitReady() {
        eventually().alias(role + " is ready").until(this::isReady);
        return this;
    }

    @Override
    public void close() {
        process.close();
    }
}

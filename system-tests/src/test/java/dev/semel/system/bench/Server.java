package dev.semel.system.bench;

import static dev.semel.system.rig.Deployment.soon;
import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.testing.Machine;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Another program that listens on a port of this machine. */
record Server(Process process, int port) implements AutoCloseable {
    static Server start(int port, Path folder, Object... command) {
        Process process = Machine.io(
                () -> new ProcessBuilder(Stream.of(command).map(String::valueOf).toList())
                        .directory(folder.toFile())
                        .redirectErrorStream(true)
                        .redirectOutput(ProcessBuilder.Redirect.appendTo(
                                folder.resolve("server.log").toFile()))
                        .start());
        soon().until(() -> {
            assertThat(process.isAlive())
                    .as(Files.readString(folder.resolve("server.log")))
                    .isTrue();
            try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
                return socket.isConnected();
            } catch (IOException notYet) {
                return false;
            }
        });
        return new Server(process, port);
    }

    /** One of the tests' own classes, run by Semel's launcher for its options. Java takes the first class that is named. */
    static Server java(int port, Path folder, Class<?> main, String... arguments) {
        return start(
                port,
                folder,
                "env",
                "SEMEL_JAR=" + Machine.ROOT + "/cli/target/semel.jar",
                "JAVA_OPTS=-cp %s %s %d %s"
                        .formatted(
                                System.getProperty("java.class.path"),
                                main.getName(),
                                port,
                                String.join(" ", arguments)),
                "sh",
                Machine.ROOT + "/cli/src/main/bin/semel",
                "serve");
    }

    @Override
    public void close() {
        Machine.io(() -> process.destroyForcibly().waitFor());
    }
}

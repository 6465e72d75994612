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

    /** One of the tests' own classes, with the options that Semel's launcher gives. */
    static Server java(int port, Path folder, Class<?> main, Object... arguments) {
        return start(
                port,
                folder,
                Stream.concat(
                                Stream.of(
                                        Path.of(System.getProperty("java.home"), "bin/java"),
                                        "-Xmx768m",
                                        "-XX:+UseParallelGC",
                                        "-XX:MaxInlineLevel=9",
                                        "-XX:FreqInlineSize=150",
                                        "-XX:InlineSmallCode=1000",
                                        "-XX:Tier4InvocationThreshold=25000",
                                        "-XX:Tier4MinInvocationThreshold=5000",
                                        "-XX:Tier4CompileThreshold=75000",
                                        "-XX:+UseTransparentHugePages",
                                        "-cp",
                                        System.getProperty("java.class.path"),
                                        main.getName(),
                                        port),
                                Stream.of(arguments))
                        .toArray());
    }

    @Override
    public void close() {
        Machine.io(() -> process.destroyForcibly().waitFor());
    }
}

package dev.semel.embedded;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;

/** The one address the embedded servers listen on. */
final class Loopback {
    static final String HOST = "127.0.0.1";

    private Loopback() {}

    /** Returns the port if it is free, or some free port in place of 0. */
    static int requireFree(int port, String setting) {
        try (ServerSocketChannel probe = listen(port, setting)) {
            return portOf(probe);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Takes the port, or some free port in place of 0. */
    static ServerSocketChannel listen(int port, String setting) {
        if (port < 0 || port > 65_535) {
            throw new EmbeddedException("%s is %d; set it to a port up to 65535".formatted(setting, port));
        }
        try {
            return bind(port);
        } catch (IOException e) {
            throw new EmbeddedException(
                    "Port %d is in use or not allowed; free it or set %s to another port".formatted(port, setting));
        }
    }

    static ServerSocketChannel listenAnywhere() {
        try {
            return bind(0);
        } catch (IOException e) {
            throw new EmbeddedException("Cannot listen on " + HOST, e);
        }
    }

    static int portOf(ServerSocketChannel socket) {
        return socket.socket().getLocalPort();
    }

    private static ServerSocketChannel bind(int port) throws IOException {
        ServerSocketChannel socket = ServerSocketChannel.open();
        try {
            socket.bind(new InetSocketAddress(InetAddress.getAllByName(HOST)[0], port))
                    .configureBlocking(false);
            return socket;
        } catch (IOException e) {
            socket.close();
            throw e;
        }
    }
}

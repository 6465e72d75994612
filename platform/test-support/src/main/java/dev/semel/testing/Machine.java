package dev.semel.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.stream.Stream;

/** Folders and ports for tests. */
public final class Machine {
    public static final Path ROOT = Path.of(System.getProperty("semel.root"));
    public static final Path SHARED = ROOT.resolveSibling("shared");

    /** Below the range from which the system gives ports to outgoing connections, so none is taken before its use. */
    private static final int FIRST_PORT = 12_000;

    private static final int BLOCK = 50;
    /** A JVM claims a block of ports by listening on the first, so tests that run side by side never pick the same. */
    private static final List<ServerSocket> CLAIMS = new ArrayList<>();

    private static int nextPort = FIRST_PORT;

    private Machine() {}

    public static synchronized int freePort() {
        while (true) {
            int port = nextPort++;
            boolean claim = port % BLOCK == 0;
            try {
                ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress());
                if (!claim) {
                    socket.close();
                    return port;
                }
                CLAIMS.add(socket);
            } catch (BindException taken) {
                nextPort = claim ? port + BLOCK : nextPort;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    public static Path temporaryFolder() {
        return io(() -> Files.createTempDirectory(
                "semel-test-", PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwxr-xr-x"))));
    }

    public static void delete(Path folder) {
        try (Stream<Path> contents = Files.walk(folder)) {
            contents.sorted(Comparator.reverseOrder())
                    .forEach(path -> path.toFile().delete());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static <T> T io(Callable<T> work) {
        try {
            return work.call();
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    /** Runs the work on each item with that many threads, and keeps the order of the results. */
    public static <T, R> List<R> inParallel(int threads, List<T> items, Function<T, R> work) {
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        try {
            return items.stream()
                    .map(item -> CompletableFuture.supplyAsync(() -> work.apply(item), pool))
                    .toList()
                    .stream()
                    .map(CompletableFuture::join)
                    .toList();
        } finally {
            pool.shutdownNow();
        }
    }
}

package dev.semel.system.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.testing.Machine;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sends ready-made requests from one thread, so that it takes little of the cores that it shares. */
final class Load {
    private static final Pattern LENGTH = Pattern.compile("(?i)content-length: *(\\d+)");

    /** {@code latencies} are in nanoseconds, sorted. */
    @SuppressWarnings("ArrayRecordComponent")
    record Result(long[] latencies, double seconds) {
        double rate() {
            return latencies.length / seconds;
        }

        double millis(double quantile) {
            return latencies[(int) (quantile * (latencies.length - 1))] / 1e6;
        }
    }

    private static final class Exchange {
        private final SocketChannel channel;
        private final ByteBuffer answer = ByteBuffer.allocate(2_048);
        private int request;
        private long dueAt;

        Exchange(SocketChannel channel) {
            this.channel = channel;
        }
    }

    private Load() {}

    /** As fast as the answers come. */
    static Result flatOut(int port, int connections, List<byte[]> requests) {
        return atRate(port, connections, requests, 0);
    }

    /** A latency counts from when its request was due, so a stall shows in every request that it delayed. */
    static Result atRate(int port, int connections, List<byte[]> requests, double perSecond) {
        return Machine.io(() -> {
            List<Exchange> all = new ArrayList<>();
            try (Selector selector = Selector.open()) {
                for (int i = 0; i < connections; i++) {
                    Exchange exchange = new Exchange(
                            SocketChannel.open(new InetSocketAddress(InetAddress.getLoopbackAddress(), port)));
                    all.add(exchange);
                    exchange.channel
                            .setOption(StandardSocketOptions.TCP_NODELAY, true)
                            .configureBlocking(false)
                            .register(selector, SelectionKey.OP_READ, exchange);
                }
                return run(selector, new ArrayDeque<>(all), requests, perSecond);
            } finally {
                for (Exchange exchange : all) {
                    exchange.channel.close();
                }
            }
        });
    }

    private static Result run(Selector selector, Deque<Exchange> idle, List<byte[]> requests, double perSecond)
            throws IOException {
        long[] latencies = new long[requests.size()];
        long start = System.nanoTime();
        for (int sent = 0, answered = 0; answered < requests.size(); ) {
            for (; sent < requests.size() && !idle.isEmpty(); sent++) {
                long dueAt = perSecond == 0 ? System.nanoTime() : start + (long) (sent * 1e9 / perSecond);
                if (dueAt > System.nanoTime()) {
                    break;
                }
                Exchange exchange = idle.removeFirst();
                exchange.request = sent;
                exchange.dueAt = dueAt;
                write(exchange, requests);
            }
            selector.select(1);
            for (SelectionKey key : selector.selectedKeys()) {
                Exchange exchange = (Exchange) key.attachment();
                int status = read(exchange);
                if (status == 200) {
                    latencies[answered++] = System.nanoTime() - exchange.dueAt;
                    idle.addLast(exchange);
                } else if (status != 0) {
                    assertThat(status)
                            .as("only a 503 is sent again, as a provider would")
                            .isEqualTo(503);
                    write(exchange, requests);
                }
            }
            selector.selectedKeys().clear();
        }
        Arrays.sort(latencies);
        return new Result(latencies, (System.nanoTime() - start) / 1e9);
    }

    private static void write(Exchange exchange, List<byte[]> requests) throws IOException {
        for (ByteBuffer bytes = ByteBuffer.wrap(requests.get(exchange.request)); bytes.hasRemaining(); ) {
            exchange.channel.write(bytes);
        }
    }

    /** The status, or 0 until the whole answer is there. */
    private static int read(Exchange exchange) throws IOException {
        if (exchange.channel.read(exchange.answer) < 0) {
            throw new IOException("The server closed a connection");
        }
        String text = new String(exchange.answer.array(), 0, exchange.answer.position(), StandardCharsets.ISO_8859_1);
        int headEnd = text.indexOf("\r\n\r\n");
        Matcher length = LENGTH.matcher(text);
        if (headEnd < 0 || text.length() < headEnd + 4 + (length.find() ? Integer.parseInt(length.group(1)) : 0)) {
            return 0;
        }
        exchange.answer.clear();
        return Integer.parseInt(text, 9, 12, 10);
    }
}

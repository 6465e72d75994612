package dev.semel.web;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.semel.common.Health;
import dev.semel.common.Threads;
import dev.semel.config.Address;
import dev.semel.testing.Machine;
import dev.semel.testing.Waiting;
import io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Clients that read their answers late, slowly or never. The readiness route stands in for any large answer. */
@Tag("slow")
class SlowClientTest {
    private static final int ANSWER_BYTES = 1 << 20;
    private static final String LARGE = "GET /health/readiness HTTP/1.1\r\nHost: semel\r\n\r\n";
    private static final String SMALL = "GET /health/liveness HTTP/1.1\r\nHost: semel\r\n\r\n";
    private static final String LAST = "GET /health/liveness HTTP/1.1\r\nHost: semel\r\nConnection: close\r\n\r\n";

    private final AtomicInteger largeAnswers = new AtomicInteger();
    private final List<AutoCloseable> open = new ArrayList<>();

    @AfterEach
    void close() throws Exception {
        for (int i = open.size() - 1; i >= 0; i--) {
            open.get(i).close();
        }
    }

    @Test
    void pipelinedRequestsAreAllAnsweredInOrder() throws Exception {
        String unknown = "POST /none HTTP/1.1\r\nHost: semel\r\nContent-Length: 2\r\n\r\n{}";
        Socket client = send(listen(false), (SMALL + unknown).repeat(300) + LARGE + LARGE + LAST);

        String answers = new String(client.getInputStream().readAllBytes(), US_ASCII);

        assertThat(String.join(
                        "",
                        Pattern.compile("HTTP/1.1 (\\d{3} )")
                                .matcher(answers)
                                .results()
                                .map(status -> status.group(1))
                                .toList()))
                .isEqualTo("200 404 ".repeat(300) + "200 200 200 ");
    }

    @Test
    void clientThatNeverReadsIsCutOffWithin30SecondsAndASlowReaderIsNot() throws Exception {
        List<Socket> deaf = new ArrayList<>();
        List<InputStream> slow = new ArrayList<>();
        for (Address address : List.of(listen(false), listen(true))) {
            deaf.add(send(address, LARGE));
            deaf.add(send(address, LARGE.repeat(1_000)));
            slow.add(send(address, LARGE + LAST).getInputStream());
        }

        // 16 KiB a second, so the slow readers are still far from the end when every timeout has passed.
        int seconds = 32;
        for (int second = 1; second <= seconds; second++) {
            for (InputStream reader : slow) {
                assertThat(reader.readNBytes(16 << 10)).hasSize(16 << 10);
            }
            Threads.sleep(Duration.ofSeconds(1));
            if (second == 30) {
                for (Socket client : deaf) {
                    assertThatThrownBy(() -> client.getOutputStream().write(SMALL.getBytes(US_ASCII)))
                            .isInstanceOf(IOException.class);
                }
            }
        }

        assertThat(largeAnswers).as("one for each connection").hasValue(6);
        for (InputStream reader : slow) {
            assertThat(new String(reader.readAllBytes(), US_ASCII))
                    .hasSizeGreaterThan(ANSWER_BYTES - (seconds << 14))
                    .endsWith("{\"status\":\"UP\"}");
        }
    }

    @Test
    void backlogOfAllConnectionsIsBounded() throws Exception {
        Address address = listen(false);
        List<Socket> deaf = new ArrayList<>();
        for (int i = 0; i < 100; i++) {
            deaf.add(send(address, LARGE));
        }
        // Less than the 20 seconds after which every deaf client is cut off anyway.
        Waiting.soon()
                .atMost(Duration.ofSeconds(18))
                .untilAsserted(() -> assertThat(deaf.stream()
                                        .filter(SlowClientTest::takesWrites)
                                        .count()
                                * ANSWER_BYTES)
                        .isLessThanOrEqualTo(Connections.MAX_BACKLOG_BYTES));

        assertThat(send(address, LAST).getInputStream().readAllBytes())
                .asString()
                .startsWith("HTTP/1.1 200");
    }

    private static boolean takesWrites(Socket client) {
        try {
            client.getOutputStream().write('\n');
            return true;
        } catch (IOException reset) {
            return false;
        }
    }

    @SuppressWarnings("deprecation") // Its successor is a library of its own.
    private Address listen(boolean tls) throws Exception {
        Optional<Address.Tls> files = Optional.empty();
        if (tls) {
            var certificate = new io.netty.handler.ssl.util.SelfSignedCertificate();
            open.add(certificate::delete);
            files = Optional.of(new Address.Tls(
                    certificate.certificate().toPath(), certificate.privateKey().toPath()));
        }
        Address address = new Address("127.0.0.1", Machine.freePort(), Optional.empty(), files);
        open.add(Listener.start(address, 1 << 20, new Readiness(() -> {
            largeAnswers.incrementAndGet();
            return Map.of("x".repeat(ANSWER_BYTES), Health.UP);
        })));
        return address;
    }

    private Socket send(Address address, String requests) throws Exception {
        Socket plain = new Socket();
        open.add(plain);
        plain.setSoTimeout(20_000);
        plain.connect(new InetSocketAddress(address.host(), address.port()));
        Socket client = plain;
        if (address.tls().isPresent()) {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, InsecureTrustManagerFactory.INSTANCE.getTrustManagers(), null);
            client = context.getSocketFactory().createSocket(plain, address.host(), address.port(), true);
        }
        client.getOutputStream().write(requests.getBytes(US_ASCII));
        return client;
    }
}

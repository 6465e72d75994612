package dev.semel.testing.ledger;

import static dev.semel.testing.Waiting.soon;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import dev.semel.common.Json;
import dev.semel.config.DatabaseSettings;
import dev.semel.config.Section;
import dev.semel.config.Settings;
import dev.semel.core.Ids;
import dev.semel.database.Database;
import dev.semel.database.Sql;
import dev.semel.database.jobs.Job;
import dev.semel.database.jobs.JobHandler;
import dev.semel.database.jobs.JobKind;
import dev.semel.database.jobs.JobRunner;
import dev.semel.database.jobs.Jobs;
import dev.semel.database.jobs.Upload;
import dev.semel.ledger.Books;
import dev.semel.ledger.accounts.Accounts;
import dev.semel.ledger.booking.RepeatPolicy;
import dev.semel.ledger.cases.CaseKind;
import dev.semel.ledger.cases.CaseState;
import dev.semel.ledger.events.Cause;
import dev.semel.ledger.events.Evidence;
import dev.semel.ledger.payloads.EventReader;
import dev.semel.ledger.query.JournalTime;
import dev.semel.ledger.query.PaymentHistory;
import dev.semel.ledger.query.PaymentQueries;
import dev.semel.ledger.query.PaymentView;
import dev.semel.providers.Admission;
import dev.semel.providers.Request;
import dev.semel.providers.source.Source;
import dev.semel.providers.source.Sources;
import dev.semel.testing.Machine;
import dev.semel.testing.TestConfig;
import dev.semel.testing.TestDatabase;
import dev.semel.topics.Envelope;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Clock;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.record.TimestampType;

/** A ledger in a database of its own, which takes webhooks without Kafka. It answers in the JSON of Semel's routes. */
public final class TestLedger implements AutoCloseable {
    private final DatabaseSettings database = TestDatabase.migrated();
    private final Settings settings;
    private final Books books;
    private volatile Sources sources;

    public TestLedger(TestConfig config) {
        this(config, books -> books, (root, sources) -> {});
    }

    /**
     * Opens the ledger with a module's additions.
     *
     * @param moreKeys reads the settings that the ledger does not know
     */
    public TestLedger(TestConfig config, UnaryOperator<Books> listeners, BiConsumer<Section, Sources> moreKeys) {
        settings = config.read(root -> {
            Settings read = Settings.read(root);
            sources = Sources.read(root, read.credentials().merchants().keySet());
            moreKeys.accept(root, sources);
            return read;
        });
        books = listeners.apply(open(database, sources));
    }

    /** As {@link Books#open}, without the second that it takes to find the schema up to date. */
    private static Books open(DatabaseSettings database, Sources sources) {
        Books books = new Books(new Database(database, "test", 6), new Accounts(), Clock.systemUTC());
        books.database()
                .run(sql -> books.accounts()
                        .pin(
                                sql,
                                sources.onePerAccount().stream()
                                        .map(source -> new Accounts.Account(
                                                source.account(),
                                                source.provider(),
                                                source.merchant(),
                                                source.name(),
                                                source.start()))
                                        .toList()));
        return books;
    }

    public DatabaseSettings database() {
        return database;
    }

    public Settings settings() {
        return settings;
    }

    public Sources sources() {
        return sources;
    }

    public Books books() {
        return books;
    }

    public <T> T sql(Function<Sql, T> work) {
        return books.database().transaction(work);
    }

    /** Books Stripe events at the shop. */
    public void book(Object... bodies) {
        bookAt("stripe", bodies);
    }

    /** Books the bodies in one batch. */
    public void bookAt(String source, Object... bodies) {
        book(Stream.of(bodies).flatMap(body -> records(source, body).stream()).toList());
    }

    /** Books records as the ledger's consumer does those of the clean topic. */
    public void book(List<ConsumerRecord<byte[], byte[]>> records) {
        EventReader reader = new EventReader(sources);
        List<Evidence> batch = records.stream()
                .map(record -> reader.read(record, Envelope.of(record), Cause.WEBHOOK))
                .toList();
        sql(sql -> books.ledger().bookWhatCanBe(sql, RepeatPolicy.FIRST_WINS, batch));
    }

    /** The records that ingest makes of a body which its provider has signed. */
    public List<ConsumerRecord<byte[], byte[]>> records(String source, Object body) {
        return records(
                source, sources.require(source).adapter().sign(body.toString().getBytes(UTF_8), Instant.now()));
    }

    private List<ConsumerRecord<byte[], byte[]>> records(String name, Request request) {
        Source source = sources.require(name);
        Instant now = Instant.now();
        return ((Admission.Authentic) source.admit(request, now))
                .events().stream()
                        .map(event -> new ConsumerRecord<>(
                                "nowhere",
                                0,
                                0,
                                now.toEpochMilli(),
                                TimestampType.CREATE_TIME,
                                0,
                                0,
                                source.envelope(event).eventKey(),
                                source.rawRecord("nowhere", event, now).value(),
                                source.envelope(event).toHeaders(),
                                Optional.empty()))
                        .toList();
    }

    /** Takes signed webhooks at {@code /webhooks/<source>}, and answers each once it is booked. */
    public AutoCloseable listen(int port) {
        HttpServer server =
                Machine.io(() -> HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 64));
        server.createContext("/webhooks/", exchange -> {
            try (exchange) {
                Map<String, String> headers = new HashMap<>();
                exchange.getRequestHeaders().forEach((name, values) -> headers.put(name, String.join(",", values)));
                String source = exchange.getRequestURI().getPath().replaceFirst(".*/", "");
                book(records(
                        source, new Request(headers, exchange.getRequestBody().readAllBytes())));
                exchange.sendResponseHeaders(200, -1);
            }
        });
        server.start();
        return () -> server.stop(0);
    }

    public List<JsonNode> payments() {
        return trees(find(Map.of()));
    }

    /** The payments with that provider ID, of which there is one at most. */
    public List<JsonNode> payments(String providerId) {
        return trees(find(Map.of(PaymentQueries.Filter.PROVIDER_ID, providerId)));
    }

    /** The payments that have an ID of any kind. */
    public List<JsonNode> paymentsWith(String anyId) {
        return trees(find(Map.of(PaymentQueries.Filter.ANY_ID, anyId)));
    }

    public JsonNode payment(String providerId) {
        return tree(one(providerId));
    }

    public JsonNode history(String providerId) {
        PaymentView payment = one(providerId);
        return tree(sql(sql -> PaymentHistory.of(sql, payment)));
    }

    public List<JsonNode> balances() {
        return trees(sql(sql -> books.balances().of(sql, books.accounts().of(null), null, JournalTime.OCCURRED)));
    }

    /** Null stands for any state or kind. */
    public List<JsonNode> cases(CaseState state, CaseKind kind) {
        return trees(sql(sql -> books.cases().list(sql, state, kind, null, null, 10_000))
                .data());
    }

    public Upload upload(String name, String text) {
        byte[] bytes = text.getBytes(UTF_8);
        String id = Ids.digest(UUID.randomUUID().toString());
        for (int from = 0; from < bytes.length; from += Upload.PIECE_BYTES) {
            int piece = from / Upload.PIECE_BYTES;
            byte[] content = Arrays.copyOfRange(bytes, from, Math.min(bytes.length, from + Upload.PIECE_BYTES));
            books.database().run(sql -> Upload.add(sql, id, piece, content));
        }
        return new Upload(id, name, bytes.length);
    }

    /** Submits a job, and returns it when it has ended, well or not. */
    public <Q, R> Job<Q, R> run(JobKind<Q, R> kind, JobHandler handler, Q request) {
        String id = sql(sql -> Jobs.submit(sql, kind, "oncall", request)).id();
        JobRunner runner = new JobRunner(books.database(), Map.of(kind.name(), handler));
        try (runner) {
            return soon().until(
                            () -> sql(sql -> Jobs.find(sql, id).orElseThrow().as(kind)),
                            job -> job.state() != Job.State.RUNNING);
        }
    }

    /** The result of a job that must end well. */
    public <Q> JsonNode result(JobKind<Q, ?> kind, JobHandler handler, Q request) {
        Job<Q, ?> job = run(kind, handler, request);
        assertThat(job.state()).as(job.error()).isEqualTo(Job.State.DONE);
        return tree(job.result());
    }

    private PaymentView one(String providerId) {
        List<PaymentView> found = find(Map.of(PaymentQueries.Filter.PROVIDER_ID, providerId));
        assertThat(found).as(providerId).hasSize(1);
        return found.get(0);
    }

    private List<PaymentView> find(Map<PaymentQueries.Filter, String> filters) {
        return sql(sql -> books.payments().list(sql, books.accounts().of(null), filters, null, null, 10_000))
                .data();
    }

    private static List<JsonNode> trees(List<?> values) {
        return values.stream().map(TestLedger::tree).toList();
    }

    private static JsonNode tree(Object value) {
        return Json.read(Json.bytes(value), JsonNode.class);
    }

    @Override
    public void close() {
        books.close();
    }
}

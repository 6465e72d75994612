package dev.semel.topics;

import static java.util.Objects.requireNonNull;

import dev.semel.common.Health;
import dev.semel.common.OutageException;
import dev.semel.config.Secret;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** How to reach Kafka. The user's properties go to every client, except where a guarantee rests on our own. */
public final class Cluster {

    private final Map<String, Secret> properties;
    private final Topics topics;
    private final AtomicInteger generation = new AtomicInteger();

    public Cluster(Map<String, Secret> properties, Topics topics) {
        this.properties = Map.copyOf(properties);
        this.topics = topics;
    }

    public Topics topics() {
        return topics;
    }

    /**
     * Rises each time that {@link TopicWatch} finds the topics replaced. An older client must not be used again: its
     * producer ID, group membership and offsets belong to a cluster that may be gone.
     */
    public int generation() {
        return generation.get();
    }

    /** Throws {@link OutageException} if a client of that generation is out of date. */
    public void requireGeneration(int ofClient) {
        if (ofClient != generation()) {
            throw new OutageException("Kafka", "its topics were replaced");
        }
    }

    void nextGeneration() {
        generation.incrementAndGet();
    }

    public String bootstrapServers() {
        return requireNonNull(properties.get("bootstrap.servers")).reveal();
    }

    /** A client's properties: our defaults, then the user's, then those that are fixed. */
    public Map<String, Object> properties(Map<String, ?> defaults, Map<String, ?> fixed) {
        Map<String, Object> all = new HashMap<>(defaults);
        all.put("enable.metrics.push", false);
        // The system sizes the sockets' buffers. Kafka's fixed ones overflow on loopback, and TCP then waits 200 ms.
        all.put("send.buffer.bytes", -1);
        all.put("receive.buffer.bytes", -1);
        properties.forEach((name, value) -> all.put(name, value.reveal()));
        all.putAll(fixed);
        return all;
    }

    /** For a client of one kind, a property with that kind's prefix overrides the plain one, as in Kafka Streams. */
    private Map<String, Object> properties(String prefix, Map<String, ?> defaults, Map<String, ?> fixed) {
        Map<String, Object> all = properties(defaults, Map.of());
        properties.forEach((name, value) -> {
            if (name.startsWith(prefix)) {
                all.put(name.substring(prefix.length()), value.reveal());
            }
        });
        all.putAll(fixed);
        return all;
    }

    /** Whether the user has set the property, for all clients or for one kind. */
    private boolean isSet(String property) {
        return properties.keySet().stream().anyMatch(name -> name.equals(property) || name.endsWith("." + property));
    }

    /** Halted if the settings or credentials are at fault, and waiting if the failure may pass. */
    public Health explain(KafkaException failure) {
        Throwable root = failure;
        boolean mayPass = false;
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof org.apache.kafka.common.errors.AuthenticationException) {
                return Health.halted(
                        "Kafka at %s and this client did not accept each other: %s. Check the kafka settings that begin with sasl and ssl."
                                .formatted(bootstrapServers(), cause.getMessage()));
            }
            // Kafka has no exception of its own for a name that is not in DNS yet.
            mayPass |= cause instanceof org.apache.kafka.common.errors.RetriableException
                    || String.valueOf(cause.getMessage()).contains("No resolvable bootstrap");
            root = cause;
        }
        if (mayPass) {
            return Health.waiting(
                    "Kafka at %s is not answering. If it is up, check kafka.bootstrap.servers and kafka.security.protocol."
                            .formatted(bootstrapServers()));
        }
        // The JAAS parser quotes the word at which it stopped, which may be part of a password.
        boolean jaas = Stream.of(root.getStackTrace())
                .anyMatch(frame -> frame.getClassName().endsWith(".JaasConfig"));
        return Health.halted("Cannot use Kafka at %s: %s"
                .formatted(
                        bootstrapServers(),
                        jaas
                                ? "kafka.sasl.jaas.config must look like: LoginModule required username=\"...\" password=\"...\";"
                                : root));
    }

    /** It renews itself in each generation. */
    public Admin admin() {
        return RenewingClient.of(
                Admin.class,
                this,
                // Describing a classic group always takes a second try. The wait doubles with each further one.
                () -> Admin.create(properties("admin.", Map.of("retry.backoff.ms", 10), Map.of())),
                stale -> stale.close(Duration.ZERO));
    }

    /**
     * A producer whose acknowledgement means that every in-sync replica has the record. It renews itself in each
     * generation, unless it is transactional: a new one would lack the open transaction.
     */
    @SuppressWarnings("unchecked")
    public Producer<byte[], byte[]> producer(Map<String, ?> defaults) {
        return defaults.containsKey("transactional.id")
                ? newProducer(defaults)
                : RenewingClient.of(
                        Producer.class, this, () -> newProducer(defaults), stale -> stale.close(Duration.ZERO));
    }

    private Producer<byte[], byte[]> newProducer(Map<String, ?> defaults) {
        Map<String, ?> fixed =
                Map.of("acks", "all", "enable.idempotence", true, "max.request.size", Topics.MAX_RECORD_BYTES);
        Map<String, ?> tuning = defaults;
        if (isSet("request.timeout.ms") || isSet("linger.ms")) {
            // Kafka refuses a stated delivery timeout below the sum of these two, but raises its own default to fit.
            tuning = new HashMap<>(defaults);
            tuning.remove("delivery.timeout.ms");
        }
        return new KafkaProducer<>(
                properties("producer.", tuning, fixed), new ByteArraySerializer(), new ByteArraySerializer());
    }

    /** A consumer that sees committed records only, and never moves its position by itself. */
    public KafkaConsumer<byte[], byte[]> consumer(Map<String, ?> defaults) {
        Map<String, ?> fixed = Map.of(
                "isolation.level",
                "read_committed",
                "enable.auto.commit",
                false,
                "auto.offset.reset",
                "none",
                "allow.auto.create.topics",
                false);
        return new KafkaConsumer<>(
                properties("consumer.", defaults, fixed), new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }
}

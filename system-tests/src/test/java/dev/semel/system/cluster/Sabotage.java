package dev.semel.system.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.dedup.DedupStream;
import dev.semel.topics.Cluster;
import java.nio.file.Path;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;

/** Builds of Semel that lack one safeguard. No setting can do this, so a changed class goes before the real one. */
public final class Sabotage {
    private Sabotage() {}

    public static Path withoutExactlyOnce(Path folder) {
        return build(
                folder.resolve("at-least-once.jar"),
                Map.of(DedupStream.class, replacing(DedupStream.class, "exactly_once_v2", "at_least_once")));
    }

    public static Path answeringBeforeKafka(Path folder) {
        return build(
                folder.resolve("hasty.jar"),
                Map.of(
                        Cluster.class,
                                replacing(
                                        Cluster.class,
                                        Jars.internalName(KafkaProducer.class),
                                        Jars.internalName(HastyProducer.class)),
                        HastyProducer.class, Jars.bytesOf(HastyProducer.class)));
    }

    private static Path build(Path jar, Map<Class<?>, byte[]> classes) {
        return Jars.write(jar, classes, Instance.JAR.toUri().toString());
    }

    /** Swaps one text in the class's constant pool. */
    private static byte[] replacing(Class<?> type, String text, String with) {
        String original = new String(Jars.bytesOf(type), ISO_8859_1);
        assertThat(original.contains(constant(text)))
                .as("%s holds %s", type, text)
                .isTrue();
        return original.replace(constant(text), constant(with)).getBytes(ISO_8859_1);
    }

    private static String constant(String ascii) {
        return "\1\0" + (char) ascii.length() + ascii;
    }
}

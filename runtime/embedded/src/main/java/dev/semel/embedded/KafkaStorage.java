package dev.semel.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.metadata.storage.Formatter;

/** Formats the broker's log directory on first use. */
final class KafkaStorage {
    private KafkaStorage() {}

    static void prepare(Path data) throws Exception {
        if (data.toString().contains(",")) {
            throw new EmbeddedException(
                    "Kafka reads the comma in " + data + " as a separator; choose a data folder without one");
        }
        if (Files.exists(data)) {
            return;
        }
        // Formatted aside, so that a crash cannot leave a half-made directory in place.
        Path draft = data.resolveSibling("data.new");
        Utils.delete(draft.toFile());
        Files.createDirectory(draft);
        Disk.permit(draft, "rwx------");
        Formatter formatter = new Formatter();
        formatter.setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8));
        formatter.setNodeId(KafkaSettings.NODE_ID);
        formatter.setClusterId(Uuid.randomUuid().toString());
        formatter.addDirectory(draft.toString());
        formatter.setMetadataLogDirectory(draft.toString());
        formatter.setControllerListenerName(KafkaSettings.CONTROLLER_LISTENER);
        formatter.run();
        Disk.publish(draft, data);
    }
}

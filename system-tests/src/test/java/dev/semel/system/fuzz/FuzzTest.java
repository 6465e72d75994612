package dev.semel.system.fuzz;

import static dev.semel.system.rig.Deployment.soon;
import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.system.cluster.Child;
import dev.semel.testing.Machine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A quick seeded run of Jazzer. For a long one: -Dfuzz.runs=5000000 -Dfuzz.seed=2. */
class FuzzTest {
    private static final long RUNS = Long.getLong("fuzz.runs", 40_000);

    @Test
    void noInputBreaksAParserOrPassesAsAuthentic(@TempDir Path corpus) throws IOException {
        List<byte[]> seeds = Parsers.seeds();
        for (int i = 0; i < seeds.size(); i++) {
            Files.write(corpus.resolve("seed-" + i), seeds.get(i));
        }
        // An input that fails is left in this folder.
        Path log = Files.createDirectories(Machine.ROOT.resolve("system-tests/target/fuzz"))
                .resolve("jazzer.log");
        Files.deleteIfExists(log);
        List<String> command = List.of(
                Child.javaTool("java"),
                "-Xmx512m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:+EnableDynamicAgentLoading",
                "-Djdk.attach.allowAttachSelf=true",
                "-cp",
                System.getProperty("java.class.path"),
                "com.code_intelligence.jazzer.Jazzer",
                "--target_class=" + Parsers.class.getName(),
                "--instrumentation_includes=dev.semel.**",
                "--custom_hook_includes=dev.semel.**",
                "-seed=" + Long.getLong("fuzz.seed", 1),
                "-runs=" + RUNS,
                "-max_len=8192",
                "-timeout=60",
                corpus.toString());

        try (Child jazzer = new Child(command, Map.of(), log).start()) {
            soon().atMost(Duration.ofMinutes(5).plusMillis(RUNS)).until(() -> !jazzer.isAlive());
            assertThat(jazzer.awaitExit()).as("Jazzer's status; see " + log).isZero();
            assertThat(jazzer.output()).contains("Done " + RUNS + " runs");
        }
    }
}

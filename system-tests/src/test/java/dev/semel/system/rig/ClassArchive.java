package dev.semel.system.rig;

import dev.semel.testing.Machine;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;

/** The tests start Semel about a hundred times, and loading classes is half of each start. One run of the demo archives them for the rest. */
public final class ClassArchive {
    private static final Path FILE = Machine.ROOT.resolve("cli/target/tests.jsa");
    private static final String QUIET = " -Xlog:cds=off -Xlog:cds+dynamic=off";
    private static String options;

    private ClassArchive() {}

    /** Java's options to use it. Java goes on without an archive that does not fit the class path. */
    public static synchronized String options() {
        if (options == null) {
            // The launcher splits its options at spaces.
            boolean usable =
                    Boolean.getBoolean("semel.archive") && !FILE.toString().contains(" ");
            options = usable ? Machine.io(ClassArchive::create) : "";
        }
        return options;
    }

    private static String create() throws IOException {
        try (FileChannel otherForks = FileChannel.open(
                FILE.resolveSibling("tests.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            otherForks.lock();
            if (FILE.toFile().lastModified()
                    < FILE.resolveSibling("semel.jar").toFile().lastModified()) {
                Files.deleteIfExists(FILE);
                Path folder = Machine.temporaryFolder();
                options = "";
                new Program(folder, Map.of("JAVA_OPTS", "-XX:ArchiveClassesAtExit=" + FILE + QUIET), "demo").finish();
                Machine.delete(folder);
            }
        }
        return " -XX:SharedArchiveFile=" + FILE + QUIET;
    }
}

package dev.semel.system.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.testing.Machine;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** The released version of Semel, built from git history once and then kept in the user's cache folder. */
public final class Release {
    private static final String COMMIT = "8ef3b6e35747fb7b5c1c6a7f1e9fb61c6ef8c24c";
    private static final String MAVEN =
            "mvn --batch-mode --quiet -Dquick -Dmaven.test.skip -Dassembly.skipAssembly -pl cli -am package";

    private Release() {}

    /** A folder with the release's launcher and jars, laid out as in a checkout. */
    public static Path checkout() throws IOException, InterruptedException {
        String readyBuilt = System.getProperty("semel.release", "");
        if (readyBuilt.isEmpty()) {
            return cached();
        }
        Path checkout = Machine.ROOT.resolve(readyBuilt);
        assertThat(checkout.resolve(Installation.JAR))
                .as("-Dsemel.release must name a checkout of %s that was built with: %s", COMMIT, MAVEN)
                .isRegularFile();
        return checkout;
    }

    private static Path cached() throws IOException, InterruptedException {
        Path cache = Files.createDirectories(cacheHome().resolve("semel"));
        Path built = cache.resolve("release-" + COMMIT);
        try (FileChannel otherRuns =
                FileChannel.open(cache.resolve("release.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            otherRuns.lock();
            if (!Files.exists(built)) {
                Path scratch = Files.createTempDirectory(cache, "build-");
                try {
                    // Renamed only when complete, so that an interrupted build is never taken for the release.
                    Files.move(build(scratch), built);
                } finally {
                    Machine.delete(scratch);
                }
            }
        }
        return built;
    }

    private static Path cacheHome() {
        String chosen = System.getenv().getOrDefault("XDG_CACHE_HOME", "");
        return chosen.isEmpty() ? Path.of(System.getProperty("user.home"), ".cache") : Path.of(chosen);
    }

    private static Path build(Path scratch) throws IOException, InterruptedException {
        Path log = scratch.resolve("build.log");
        if (!succeeds(Machine.ROOT, log, "git", "archive", "--output=" + scratch.resolve("source.tar"), COMMIT)) {
            throw new AssertionError("""
                    The upgrade test builds commit %s, and git cannot read it here. In a shallow clone, run \
                    git fetch --unshallow. Or name a built checkout of that commit with -Dsemel.release. \
                    Git said: %s""".formatted(COMMIT, Files.readString(log)));
        }
        Path source = Files.createDirectory(scratch.resolve("source"));
        if (!succeeds(source, log, "tar", "xf", "../source.tar") || !succeeds(source, log, MAVEN.split(" "))) {
            throw new AssertionError("The release does not build: " + Files.readString(log));
        }
        Path built = scratch.resolve("built");
        for (String part : List.of(Installation.LAUNCHER, Installation.JAR, "cli/target/lib")) {
            Files.createDirectories(built.resolve(part).getParent());
            Files.move(source.resolve(part), built.resolve(part));
        }
        return built;
    }

    private static boolean succeeds(Path folder, Path log, String... command) throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        // Inherited from the Maven that runs this test, they would point the other build at this checkout.
        builder.environment().keySet().removeIf(name -> name.matches("MAVEN_(PROJECT)?BASEDIR|MAVEN_CMD_LINE_ARGS"));
        Process process = builder.start();
        if (!process.waitFor(15, TimeUnit.MINUTES)) {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
            throw new AssertionError(String.join(" ", command) + " did not end: " + Files.readString(log));
        }
        return process.exitValue() == 0;
    }
}

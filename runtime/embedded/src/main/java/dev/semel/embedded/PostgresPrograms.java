package dev.semel.embedded;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A directory holding initdb, pg_ctl and postgres of one major version. */
record PostgresPrograms(Path bin, int major) {
    private static final Pattern VERSION = Pattern.compile("\\(PostgreSQL\\) (\\d+)");

    /** The programs in the directory, if all are there and the account can run them. */
    static Optional<PostgresPrograms> in(Path directory, ServerAccount account) throws IOException {
        if (!Files.isExecutable(directory.resolve("postgres"))) {
            return Optional.empty();
        }
        // Package managers put links on PATH; the companions lie beside the real file.
        Path server = directory.resolve("postgres").toRealPath();
        Path bin = server.resolve("..").normalize();
        if (!Files.isExecutable(bin.resolve("initdb"))
                || !Files.isExecutable(bin.resolve("pg_ctl"))
                || !account.canExecute(server)) {
            return Optional.empty();
        }
        Matcher version =
                VERSION.matcher(Command.run(server.toString(), "--version").output());
        return version.find()
                ? Optional.of(new PostgresPrograms(bin, Integer.parseInt(version.group(1))))
                : Optional.empty();
    }

    Path initdb() {
        return bin.resolve("initdb");
    }

    Path pgCtl() {
        return bin.resolve("pg_ctl");
    }

    Path postgres() {
        return bin.resolve("postgres");
    }
}

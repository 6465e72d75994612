package dev.semel.embedded;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Optional;

/** Makes a new cluster with Semel's user and database, and gives that user a password. */
record PostgresSetup(PostgresFolder folder, PostgresPrograms programs, ServerAccount account) {
    static final String USER = "semel";
    static final String DATABASE = "semel";

    private static final String DRAFT_PREFIX = "creating-";
    private static final SecureRandom RANDOM = new SecureRandom();

    // Only the one user may connect. The superuser has no password and no way in over the network.
    private static final String ACCESS_RULE = "host all %s %s/32 scram-sha-256\n".formatted(USER, Loopback.HOST);

    /** Completes whatever the folder lacks and returns the password. The server must be stopped. */
    String complete() throws IOException {
        if (!Files.exists(folder.data())) {
            Files.deleteIfExists(folder.passwordFile());
            createCluster();
        }
        // A folder restored from a backup often comes back with another owner or mode.
        account.own(folder.data());
        Disk.permit(folder.data(), "rwx------");
        Optional<String> stored = folder.password();
        return stored.isPresent() ? stored.get() : assignPassword();
    }

    private void createCluster() throws IOException {
        try (DirectoryStream<Path> abandoned = Files.newDirectoryStream(folder.root(), DRAFT_PREFIX + "*")) {
            for (Path draft : abandoned) {
                // Best effort: the initdb of a killed JVM may still be writing there.
                Command.run("rm", "-rf", draft.toString());
            }
        }
        // Built aside, so that a crash cannot leave a half-made cluster in place.
        Path draft = Files.createTempDirectory(folder.root(), DRAFT_PREFIX);
        account.own(draft);
        Command.run(
                        account.command(
                                draft,
                                programs.initdb(),
                                "--username=postgres",
                                "--auth=reject",
                                "--encoding=UTF8",
                                "--locale=C",
                                "--data-checksums"),
                        "")
                .orFail("PostgreSQL could not create its data in " + folder.root());
        write(draft.resolve("pg_hba.conf"), ACCESS_RULE, StandardOpenOption.TRUNCATE_EXISTING);
        write(draft.resolve("postgresql.conf"), PostgresSettings.tuning(draft), StandardOpenOption.APPEND);
        execute(draft, """
                CREATE ROLE %1$s LOGIN CREATEDB IN ROLE pg_monitor, pg_checkpoint
                CREATE DATABASE %2$s OWNER %1$s
                """.formatted(USER, DATABASE));
        Disk.publish(draft, folder.data());
    }

    private String assignPassword() throws IOException {
        byte[] random = new byte[24];
        RANDOM.nextBytes(random);
        String password = HexFormat.of().formatHex(random);
        execute(folder.data(), "ALTER ROLE %s PASSWORD '%s'\n".formatted(USER, password));
        // Stored last: a crash before this line only means that the next start assigns another.
        Disk.writePrivately(folder.passwordFile(), password + "\n");
        return password;
    }

    /** Runs one statement per line as the superuser, without opening a port. */
    private void execute(Path data, String statements) throws IOException {
        Command.run(
                        account.command(
                                data,
                                programs.postgres(),
                                "--single",
                                "-c",
                                "exit_on_error=on",
                                "-c",
                                "log_min_error_statement=panic",
                                "-c",
                                "password_encryption=scram-sha-256",
                                "postgres"),
                        statements)
                .orFail("PostgreSQL could not set up its user in " + folder.root());
    }

    private static void write(Path file, String text, StandardOpenOption mode) throws IOException {
        Files.writeString(file, text, mode, LinkOption.NOFOLLOW_LINKS);
        Disk.sync(file);
    }
}

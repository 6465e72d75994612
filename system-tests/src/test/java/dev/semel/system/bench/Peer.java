package dev.semel.system.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.config.DatabaseSettings;
import dev.semel.database.Database;
import dev.semel.system.rig.Deployment;
import dev.semel.testing.Machine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.List;

/** {@code @supabase/stripe-sync-engine}, on a database of its own in the same PostgreSQL. It answers after its commit. */
final class Peer implements AutoCloseable {
    private static final Path FOLDER = Machine.ROOT.resolve("system-tests/target/peer");

    private final DatabaseSettings database;
    private final Workload workload = new Workload();
    private Server server;
    private int pool;
    private int connections;

    Peer(DatabaseSettings database) throws IOException, InterruptedException {
        this.database = database;
        Files.createDirectories(FOLDER);
        Files.write(
                FOLDER.resolve("server.cjs"),
                Peer.class.getResourceAsStream("/peer/server.cjs").readAllBytes());
        assertThat(new ProcessBuilder(
                                "npm",
                                "install",
                                "--prefix",
                                FOLDER.toString(),
                                "--silent",
                                "--no-audit",
                                "--no-fund",
                                "--ignore-scripts",
                                "@supabase/stripe-sync-engine@0.48.5")
                        .redirectErrorStream(true)
                        .redirectOutput(FOLDER.resolve("npm.log").toFile())
                        .start()
                        .waitFor())
                .isZero();
        // One of its migrations hands a function to the superuser, which this database's user may not do.
        Path migration =
                FOLDER.resolve("node_modules/@supabase/stripe-sync-engine/dist/migrations/0012_add_updated_at.sql");
        Files.writeString(migration, Files.readString(migration).replace("owner to postgres", "owner to current_user"));
        tune();
    }

    /** Tries pool sizes and connection counts, and keeps the best. */
    private void tune() {
        double best = 0;
        for (int size : List.of(4, 8, 24, 64)) {
            restart(size);
            Load.flatOut(server.port(), size, workload.deliveries(Workload.Mix.LIFECYCLE, 4_000));
            for (int clients : List.of(size, 4 * size)) {
                double rate = Load.flatOut(server.port(), clients, workload.deliveries(Workload.Mix.LIFECYCLE, 10_000))
                        .rate();
                if (rate > best) {
                    best = rate;
                    pool = size;
                    connections = clients;
                }
            }
        }
        restart(pool);
        rate(Workload.Mix.LIFECYCLE, 10_000);
    }

    private void restart(int size) {
        close();
        int port = Machine.freePort();
        String url = database.url()
                .replaceFirst(
                        "jdbc:postgresql://",
                        "postgres://" + database.user() + ":"
                                + database.password().reveal() + "@");
        server = Server.start(port, FOLDER, "node", "server.cjs", port, url, size, Deployment.SECRET);
    }

    double rate(Workload.Mix mix, int deliveries) {
        double rate = Load.flatOut(server.port(), connections, workload.deliveries(mix, deliveries))
                .rate();
        try (Database sql = new Database(database, "benchmark", 1)) {
            assertThat(sql.<Long>transaction(it -> it.number("SELECT count(*) FROM stripe.payment_intents")))
                    .isEqualTo(workload.payments());
        }
        settle();
        return rate;
    }

    Load.Result atRate(double perSecond, int deliveries) {
        Load.Result result = Load.atRate(
                server.port(), connections, workload.deliveries(Workload.Mix.LIFECYCLE, deliveries), perSecond);
        settle();
        return result;
    }

    /** Otherwise the server would do this by itself a little later, during Semel's turn. It counts against neither. */
    private void settle() {
        Machine.io(() -> {
            try (Connection connection = DriverManager.getConnection(
                            database.url(), database.user(), database.password().reveal());
                    Statement sql = connection.createStatement()) {
                sql.execute("SET default_statistics_target = 10");
                return sql.execute("VACUUM ANALYZE stripe.payment_intents, stripe.charges");
            }
        });
    }

    @Override
    public String toString() {
        return "a pool of %d and %d connections".formatted(pool, connections);
    }

    @Override
    public void close() {
        if (server != null) {
            server.close();
        }
    }
}

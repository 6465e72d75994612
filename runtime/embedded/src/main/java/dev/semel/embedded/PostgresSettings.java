package dev.semel.embedded;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The server's configuration. */
final class PostgresSettings {
    private static final List<String> DURABILITY = List.of("fsync", "synchronous_commit", "full_page_writes");

    // Even an error's first line can quote a value, so errors go to the client alone: "log" ranks above them.
    private static final List<String> DISCREET = List.of(
            "log_min_messages=log",
            "log_min_error_statement=panic",
            "log_error_verbosity=terse",
            "log_statement=none",
            "log_min_duration_statement=-1",
            "log_parameter_max_length=0",
            "log_parameter_max_length_on_error=0");

    private PostgresSettings() {}

    /** Written to postgresql.conf once, where an operator may change it. */
    static String tuning(Path folder) {
        return """

            # Semel's starting values for a write-heavy load.
            shared_buffers = %dMB
            max_wal_size = %dGB
            checkpoint_timeout = 15min
            max_connections = 200
            random_page_cost = 1.1
            jit = off
            timezone = 'UTC'
            log_timezone = 'UTC'
            """.formatted(bufferMegabytes(), logGigabytes(folder.toFile().getUsableSpace()));
    }

    /** Command-line options, which no configuration file can override. */
    static String enforced(int port, String clusterName, boolean durable) {
        List<String> settings = new ArrayList<>(List.of(
                "cluster_name=" + clusterName,
                "listen_addresses=" + Loopback.HOST,
                "port=" + port,
                "unix_socket_directories="));
        DURABILITY.forEach(setting -> settings.add(setting + (durable ? "=on" : "=off")));
        if (!durable) {
            // All of a build's tests share this server.
            settings.add("max_connections=500");
        }
        settings.addAll(DISCREET);
        return "-c " + String.join(" -c ", settings);
    }

    /** IDs are scattered, so booking slows once the indexes outgrow the buffers. Only the part in use takes memory. */
    private static long bufferMegabytes() {
        long machine =
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize() >> 20;
        return Math.max(128, Math.min(4_096, machine / 6));
    }

    /** After each checkpoint every page that changes is logged whole, so the log must be several times the indexes' size. */
    static long logGigabytes(long freeBytes) {
        return Math.max(4, Math.min(12, (freeBytes >> 30) / 6));
    }
}

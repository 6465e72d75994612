package dev.semel.server;

import dev.semel.common.Activity;
import dev.semel.common.BackgroundLoop;
import dev.semel.config.Credentials;
import dev.semel.config.Secret;
import dev.semel.database.Database;
import dev.semel.database.audit.Audit;
import dev.semel.database.jobs.Jobs;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The operators, keys and sign-on settings of the last reload, and the reloads that the audit log still lacks. */
final class LiveCredentials implements Supplier<Credentials> {
    private static final Pattern RELOADED = Pattern.compile("(operators|sign-on|merchants\\..*\\.api-keys)(\\..*)?");

    /** {@code changed} and {@code needsRestart} hold settings' names, and never their values. Why an edit was rejected could quote one. */
    record Reload(Set<String> changed, List<String> needsRestart, boolean rejected) {}

    private final Queue<Reload> unaudited = new ConcurrentLinkedQueue<>();
    private volatile Credentials credentials;
    private volatile @Nullable Secret localToken;
    private volatile boolean isAudited;

    LiveCredentials(Credentials credentials) {
        this.credentials = credentials;
    }

    static boolean isReloaded(String key) {
        return RELOADED.matcher(key).matches();
    }

    @Override
    public Credentials get() {
        Secret local = localToken;
        return local == null ? credentials : credentials.withLocalOperator(local);
    }

    void set(Credentials edited) {
        credentials = edited;
    }

    void addLocalOperator(Secret token) {
        localToken = token;
    }

    void note(Reload reload) {
        if (isAudited) {
            unaudited.add(reload);
            Activity.OF_PROCESS.note();
        }
    }

    /** A reload does not wait for the database, since a stolen token must stop working during an outage too. */
    BackgroundLoop auditReloads(Database database) {
        isAudited = true;
        return BackgroundLoop.every(Duration.ofMillis(250), "reload-audit", () -> {
            while (unaudited.peek() != null) {
                Reload oldest = unaudited.element();
                database.run(sql -> Audit.record(sql, Jobs.ITSELF, "reload", oldest));
                unaudited.remove();
            }
        });
    }
}

package dev.semel.server;

import dev.semel.common.BadInputException;
import dev.semel.common.OperatorException;
import dev.semel.common.OutageException;
import dev.semel.config.ConfigException;
import dev.semel.config.ConfigFile;
import dev.semel.providers.source.Sources;
import java.time.Clock;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Applies edits of the configuration file, and of the secret files that it names. */
final class ConfigurationReloader {
    private static final Logger LOG = LoggerFactory.getLogger(ConfigurationReloader.class);

    private static final String NO_STAMP = "no stamp";

    private final Configuration.Provenance started;
    private final Sources sources;
    private final Clock clock;
    private final LiveCredentials credentials;
    private Configuration.Provenance applied;
    private Configuration.Provenance credentialsFrom;
    private String seen;
    private String handled;

    ConfigurationReloader(Configuration running, Clock clock) {
        this.started = running.provenance();
        this.sources = running.sources();
        this.credentials = running.credentials();
        this.applied = started;
        this.credentialsFrom = started;
        this.clock = clock;
        this.seen = started.stamp();
        this.handled = started.stamp();
    }

    /** An edit is applied once two polls have seen it, because a half-written file can be valid and lack a source. */
    void poll() {
        String before = seen;
        seen = ConfigFile.stamp(started.file(), System.getenv());
        if (!seen.equals(before) || seen.equals(handled)) {
            return;
        }
        try {
            Configuration edited = Configuration.read(started.file(), started.roles(), started.overlay());
            if (seen.equals(ConfigFile.stamp(started.file(), System.getenv()))) {
                apply(edited);
                handled = seen;
            }
        } catch (OutageException e) {
            reject(e.dependency() + " is not answering, and the edit waits for it");
            handled = NO_STAMP;
        } catch (ConfigException | OperatorException | BadInputException e) {
            reject(String.valueOf(e.getMessage()));
            handled = seen;
        } catch (RuntimeException e) {
            reject("reloading failed with " + e.getClass().getSimpleName() + "; the log has the trace");
            handled = seen;
            throw e;
        }
    }

    private void apply(Configuration edited) {
        Configuration.Provenance read = edited.provenance();
        List<String> needsRestart = started.changedIn(read).stream()
                .filter(key -> started.fixed().contains(key) || read.fixed().contains(key))
                .toList();
        boolean isAudited = applyCredentials(edited);
        Set<String> changed = sources.reload(edited.sources(), needsRestart, clock.instant());
        started.overlay().applied();
        Set<String> others = applied.changedIn(read);
        others.removeIf(LiveCredentials::isReloaded);
        if (!others.isEmpty() || !isAudited) {
            credentials.note(new LiveCredentials.Reload(others, needsRestart, false));
        }
        applied = read;
        LOG.info(
                "Reloaded {}. Sources changed: {}",
                started.file(),
                changed.isEmpty() ? "none" : String.join(", ", changed));
        if (!needsRestart.isEmpty()) {
            LOG.warn("These settings were edited and need a restart: {}", String.join(", ", needsRestart));
        }
    }

    /** They go first, since the sources may have to wait for the database, and a removed token must not. True if any changed. */
    private boolean applyCredentials(Configuration edited) {
        Set<String> changed = credentialsFrom.changedIn(edited.provenance());
        changed.removeIf(key -> !LiveCredentials.isReloaded(key));
        credentials.set(edited.settings().credentials());
        credentialsFrom = edited.provenance();
        if (!changed.isEmpty()) {
            credentials.note(new LiveCredentials.Reload(changed, List.of(), false));
            LOG.info("Now in force: {}", String.join(", ", changed));
        }
        return !changed.isEmpty();
    }

    private void reject(String why) {
        if (!why.equals(sources.state().rejected())) {
            LOG.error("Keeping the old settings: {}", why);
            credentials.note(new LiveCredentials.Reload(Set.of(), List.of(), true));
        }
        sources.keep(why);
    }
}

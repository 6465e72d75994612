package dev.semel.server;

import dev.semel.common.BadInputException;
import dev.semel.common.OperatorException;
import dev.semel.common.OutageException;
import dev.semel.config.ConfigException;
import dev.semel.config.ConfigFile;
import dev.semel.providers.source.Sources;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes up edits to the configuration file and to the secret files that it names. */
final class Reloader {
    private static final Logger LOG = LoggerFactory.getLogger(Reloader.class);

    private static final String NOTHING = "no stamp";

    private final Configuration.Provenance started;
    private final Sources sources;
    private final Clock clock;
    private String seen;
    private String handled;

    Reloader(Configuration running, Clock clock) {
        this.started = running.provenance();
        this.sources = running.sources();
        this.clock = clock;
        this.seen = started.stamp();
        this.handled = started.stamp();
    }

    /** An edit must stand for two looks, because half a file can be valid and lack a source. */
    void look() {
        String before = seen;
        seen = ConfigFile.stamp(started.file(), System.getenv());
        if (!seen.equals(before) || seen.equals(handled)) {
            return;
        }
        try {
            Configuration edited = Configuration.read(started.file(), started.roles());
            if (seen.equals(ConfigFile.stamp(started.file(), System.getenv()))) {
                takeUp(edited);
                handled = seen;
            }
        } catch (OutageException e) {
            keep(e.dependency() + " is not answering, and the edit waits for it");
            handled = NOTHING;
        } catch (ConfigException | OperatorException | BadInputException e) {
            keep(String.valueOf(e.getMessage()));
            handled = seen;
        } catch (RuntimeException e) {
            keep("reloading failed with " + e.getClass().getSimpleName() + "; the log has the trace");
            handled = seen;
            throw e;
        }
    }

    private void takeUp(Configuration edited) {
        Map<String, String> fixed = edited.provenance().fixed();
        List<String> needsRestart = Stream.concat(started.fixed().keySet().stream(), fixed.keySet().stream())
                .filter(key -> !Objects.equals(started.fixed().get(key), fixed.get(key)))
                .distinct()
                .sorted()
                .toList();
        Set<String> changed = sources.reload(edited.sources(), needsRestart, clock.instant());
        LOG.info(
                "Reloaded {}. Sources changed: {}",
                started.file(),
                changed.isEmpty() ? "none" : String.join(", ", changed));
        if (!needsRestart.isEmpty()) {
            LOG.warn("These settings were edited and need a restart: {}", String.join(", ", needsRestart));
        }
    }

    private void keep(String why) {
        if (!why.equals(sources.state().rejected())) {
            LOG.error("Keeping the old settings: {}", why);
        }
        sources.keep(why);
    }
}

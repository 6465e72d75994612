package dev.semel.server;

import dev.semel.common.BackgroundLoop;
import dev.semel.common.RoleName;
import dev.semel.config.ConfigFile;
import dev.semel.config.Settings;
import dev.semel.forwarder.Handlers;
import dev.semel.ledger.accounts.Accounts;
import dev.semel.providers.source.Source;
import dev.semel.providers.source.Sources;
import dev.semel.reconciliation.export.ExportSettings;
import dev.semel.reconciliation.report.SourceReports;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/** The whole configuration file. */
public record Configuration(
        Settings settings,
        Sources sources,
        SourceReports reports,
        ExportSettings exports,
        Handlers handlers,
        LiveCredentials credentials,
        Provenance provenance) {
    /**
     * Where the configuration was read from, and what a reload compares it with.
     *
     * @param stamp a fingerprint of the file and its secret files, taken before they were read
     * @param digests of each value, by its key
     * @param fixed the keys that only a restart can change
     */
    record Provenance(
            Path file,
            Set<RoleName> roles,
            String stamp,
            Map<String, String> digests,
            Set<String> fixed,
            Overlay overlay) {
        /** The keys whose values differ. */
        SortedSet<String> changedIn(Provenance other) {
            SortedSet<String> keys = new TreeSet<>(digests.keySet());
            keys.addAll(other.digests.keySet());
            keys.removeIf(key -> Objects.equals(digests.get(key), other.digests.get(key)));
            return keys;
        }
    }

    /** Changes the file's text before it is read, at the start and at each reload. */
    interface Overlay {
        Overlay NONE = text -> text;

        String apply(String text);

        /** The text that it made last is now in use. */
        default void applied() {}
    }

    public static Configuration read(Path file) {
        return read(file, EnumSet.allOf(RoleName.class));
    }

    /** Needs only the secrets that these roles use. */
    public static Configuration read(Path file, Set<RoleName> roles) {
        return read(file, roles, Overlay.NONE);
    }

    static Configuration read(Path file, Set<RoleName> roles, Overlay overlay) {
        String stamp = ConfigFile.stamp(file, System.getenv());
        return ConfigFile.read(
                file, overlay::apply, System.getenv(), keys -> RoleSecrets.isNeeded(keys, roles), root -> {
                    Settings settings = Settings.read(root);
                    Sources sources = Sources.read(
                            root, settings.credentials().merchants().keySet());
                    Set<String> reloadable = root.section("sources").digests().keySet();
                    SourceReports reports = SourceReports.read(root, sources);
                    ExportSettings exports = ExportSettings.read(root, sources);
                    Handlers handlers = Handlers.read(root, sources);
                    Set<String> fixed = new TreeSet<>(root.digests().keySet());
                    fixed.removeIf(key -> reloadable.contains(key) || LiveCredentials.isReloaded(key));
                    return new Configuration(
                            settings,
                            sources,
                            reports,
                            exports,
                            handlers,
                            new LiveCredentials(settings.credentials()),
                            new Provenance(file, roles, stamp, root.digests(), fixed, overlay));
                });
    }

    /** Keeps the sources and the credentials up to date with the file, until the result is closed. */
    AutoCloseable watch() {
        BackgroundLoop schedule = BackgroundLoop.every(
                        Duration.ofMillis(500),
                        "configuration",
                        new ConfigurationReloader(this, Clock.systemUTC())::poll)
                .withoutRest();
        return () -> schedule.close(Duration.ofSeconds(5));
    }

    List<Accounts.Account> accounts() {
        return accountsOf(sources.onePerAccount());
    }

    static List<Accounts.Account> accountsOf(Collection<Source> onePerAccount) {
        return onePerAccount.stream()
                .map(source -> new Accounts.Account(
                        source.account(), source.provider(), source.merchant(), source.name(), source.start()))
                .toList();
    }
}

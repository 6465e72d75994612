package dev.semel.providers.source;

import dev.semel.common.BadInputException;
import dev.semel.config.Mode;
import dev.semel.config.ReloadState;
import dev.semel.config.Section;
import dev.semel.config.Times;
import dev.semel.config.Values;
import dev.semel.providers.Origin;
import dev.semel.providers.adapter.Adapter;
import dev.semel.providers.adapter.Provider;
import dev.semel.providers.redaction.Redaction;
import dev.semel.topics.Envelope;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The configured sources. Every role of a process holds this one object, whose content a reload swaps. */
public final class Sources {
    /** {@code settings} holds, by source, the digests that tell whether an edit touched it. */
    private record Content(
            Map<String, Source> byName, Map<String, Source> firstOfAccount, Map<String, Map<String, String>> settings) {
        static Content of(Map<String, Source> byName, Map<String, Map<String, String>> settings) {
            Map<String, Source> firstOfAccount = new LinkedHashMap<>();
            byName.values().forEach(source -> firstOfAccount.putIfAbsent(source.account(), source));
            return new Content(
                    Collections.unmodifiableMap(byName), Collections.unmodifiableMap(firstOfAccount), settings);
        }
    }

    private final List<Consumer<Collection<Source>>> guards = new CopyOnWriteArrayList<>();
    private volatile Content content;
    private volatile ReloadState state = ReloadState.UNCHANGED;

    private Sources(Content content) {
        this.content = content;
    }

    public static Sources read(Section root, Set<String> merchants) {
        Section all = root.section("sources");
        if (all.names().isEmpty()) {
            root.report("sources", "needs at least one source");
        }
        Map<String, Source> byName = new LinkedHashMap<>();
        Map<String, Source> firstOfAccount = new HashMap<>();
        Map<String, Map<String, String>> settings = new HashMap<>();
        for (String name : all.names()) {
            readSource(all, name, merchants).ifPresent(source -> {
                byName.put(name, source);
                settings.put(name, all.section(name).digests());
                Source first = firstOfAccount.computeIfAbsent(source.account(), account -> source);
                if (!first.provider().equals(source.provider())
                        || !first.merchant().equals(source.merchant())
                        || first.mode() != source.mode()) {
                    all.report(
                            name,
                            "shares its account with " + first.name() + ", but not its provider and merchant and mode");
                }
            });
        }
        return new Sources(Content.of(byName, settings));
    }

    private static Optional<Source> readSource(Section all, String name, Set<String> merchants) {
        try {
            Values.name(name);
        } catch (IllegalArgumentException e) {
            all.report(name, "is part of a URL, so its name " + e.getMessage());
        }
        Section section = all.section(name);
        String account = section.optional("account", Values::name).orElse(name);
        Optional<String> merchant = section.required("merchant", value -> among(merchants, value));
        Optional<Mode> mode = section.required("mode", Values.oneOf(Mode.class));
        Optional<Provider> provider = section.required("provider", Providers::named);
        Instant start = section.optional("start", value -> Times.absolute(value, ZoneOffset.UTC))
                .orElse(null);
        if (provider.isEmpty()) {
            // Without a provider there is no telling which other keys are right.
            section.names();
            return Optional.empty();
        }
        Adapter adapter = provider.get().adapter().apply(section, new Origin(account, mode.orElse(Mode.TEST)));
        Redaction redaction = redaction(section, adapter);
        return merchant.flatMap(owner ->
                mode.map(it -> new Source(name, account, owner, provider.get().name(), it, start, adapter, redaction)));
    }

    private static @Nullable Redaction redaction(Section source, Adapter adapter) {
        List<String> kept = source.has("redact-keep") ? source.list("redact-keep", Sources::pointer) : List.of();
        return source.optional("redact", Values::flag).orElse(false)
                ? adapter.redaction().withAllAt(kept)
                : null;
    }

    private static String pointer(String value) {
        if (!value.startsWith("/")) {
            throw new IllegalArgumentException("must be a JSON pointer, such as /data/object/metadata/cart_id");
        }
        return value;
    }

    private static String among(Set<String> merchants, String value) {
        if (!merchants.contains(value)) {
            throw new IllegalArgumentException(
                    "must be one of the merchants: " + (merchants.isEmpty() ? "none" : String.join(", ", merchants)));
        }
        return value;
    }

    public Collection<Source> all() {
        return content.byName().values();
    }

    /** Each account's first source, under whose name its payments are shown. */
    public Collection<Source> onePerAccount() {
        return content.firstOfAccount().values();
    }

    public Optional<Source> named(String name) {
        return Optional.ofNullable(content.byName().get(name));
    }

    /** For a name that a user gave. */
    public Source require(String name) {
        return named(name)
                .orElseThrow(() -> new BadInputException("No such source. The sources are: "
                        + String.join(", ", content.byName().keySet())));
    }

    /** The source that received an event or, if that one was renamed since, the first of the same account. */
    public Optional<Source> of(Envelope envelope) {
        Content now = content;
        return Optional.ofNullable(now.byName().get(envelope.source()))
                .filter(source -> source.account().equals(envelope.account()))
                .or(() -> Optional.ofNullable(now.firstOfAccount().get(envelope.account())))
                .filter(source -> source.provider().equals(envelope.provider()));
    }

    /** The source through which an account's provider is called: the first that has an API key. */
    public Optional<Source> callerFor(String account) {
        return all().stream()
                .filter(source -> source.account().equals(account)
                        && source.adapter().api().isPresent())
                .findFirst();
    }

    /** The guard sees each account's first source before a reload takes effect. If it throws, the old settings stay. */
    public void beforeChange(Consumer<Collection<Source>> onePerAccount) {
        guards.add(onePerAccount);
    }

    /**
     * Takes over the sources of a newer reading, all at once. One whose settings are the same stays the same object, with
     * its API's connections and pace.
     *
     * @param needsRestart the edited keys that are not taken up
     * @return the names of the sources that were added, changed or removed
     */
    public synchronized Set<String> reload(Sources newer, List<String> needsRestart, Instant now) {
        Content old = content;
        Content read = newer.content;
        Set<String> changed = new TreeSet<>(old.byName().keySet());
        changed.addAll(read.byName().keySet());
        changed.removeIf(
                name -> Objects.equals(old.settings().get(name), read.settings().get(name)));
        Map<String, Source> byName = new LinkedHashMap<>(read.byName());
        byName.replaceAll(
                (name, source) -> changed.contains(name) ? source : old.byName().getOrDefault(name, source));
        Content next = Content.of(byName, read.settings());
        guards.forEach(guard -> guard.accept(next.firstOfAccount().values()));
        content = next;
        state = new ReloadState(now, null, needsRestart);
        return changed;
    }

    /** Records why an edit was not taken up. */
    public synchronized void keep(String why) {
        state = new ReloadState(state.reloadedAt(), why, state.needsRestart());
    }

    public ReloadState state() {
        return state;
    }
}

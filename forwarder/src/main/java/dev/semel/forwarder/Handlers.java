package dev.semel.forwarder;

import dev.semel.common.BadInputException;
import dev.semel.config.Section;
import dev.semel.providers.source.Sources;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/** Each source's handler, by the source's name. */
public record Handlers(Map<String, Handler> bySource) {
    public static Handlers read(Section root, Sources sources) {
        Section all = root.section("sources");
        Map<String, Handler> found = new TreeMap<>();
        for (String name : all.names()) {
            if (all.section(name).has("forward")) {
                Section forward = all.section(name).section("forward");
                // The source's own error is reported already. Reading its forward keys keeps them from being called
                // unknown too.
                sources.named(name)
                        .ifPresentOrElse(source -> found.put(name, Handler.read(forward, source)), forward::names);
            }
        }
        return new Handlers(Collections.unmodifiableMap(found));
    }

    public boolean isEmpty() {
        return bySource.isEmpty();
    }

    Collection<Handler> all() {
        return bySource.values();
    }

    Handler named(String source) {
        Handler handler = bySource.get(source);
        if (handler == null) {
            throw new BadInputException("No source of that name has a forward setting. Those that do: "
                    + (isEmpty() ? "none" : String.join(", ", bySource.keySet())));
        }
        return handler;
    }
}

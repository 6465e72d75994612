package dev.semel.forwarder;

import dev.semel.common.BadInputException;
import dev.semel.config.Section;
import dev.semel.config.Values;
import dev.semel.providers.source.Sources;
import dev.semel.topics.Topics;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The sources' handlers and the merchants' webhooks, by {@link Handler#source}. */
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
        Section merchants = root.section("merchants");
        for (String merchant : merchants.names()) {
            Section webhooks = merchants.section(merchant).section("webhooks");
            for (String name : webhooks.names()) {
                try {
                    Values.name(name);
                } catch (IllegalArgumentException e) {
                    webhooks.report(name, "is a webhook, so its name " + e.getMessage());
                }
                Handler webhook = Handler.read(webhooks.section(name), new MerchantChanges(merchant, name));
                found.put(webhook.source(), webhook);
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

    List<String> topics(Topics topics) {
        return all().stream().map(handler -> handler.topic(topics)).distinct().toList();
    }

    /** Those that are sent the records of a topic. The raw topic has the clean one's events. */
    List<Handler> reading(String topic, Topics topics) {
        String read = topic.equals(topics.raw()) ? topics.clean() : topic;
        return all().stream()
                .filter(handler -> handler.topic(topics).equals(read))
                .toList();
    }

    Handler named(String source) {
        Handler handler = bySource.get(source);
        if (handler == null) {
            throw new BadInputException(
                    "No source of that name has a forward setting, and no webhook has that name. The handlers are: "
                            + (isEmpty() ? "none" : String.join(", ", bySource.keySet())));
        }
        return handler;
    }
}

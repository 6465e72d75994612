package dev.semel.providers.generic;

import dev.semel.config.Mode;
import dev.semel.config.Section;
import dev.semel.core.Fingerprint;
import dev.semel.core.Reading;
import dev.semel.providers.adapter.EventTypes;
import dev.semel.providers.support.Fields;
import dev.semel.providers.support.Identity;
import dev.semel.providers.support.Statement;
import dev.semel.providers.support.Texts;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A sender's events, as its settings describe them.
 *
 * @param eventId pointers whose values together are an event's ID; none where a signed header carries it
 * @param type pointers whose values together are its type
 * @param live a pointer to true or false
 */
record Mapping(
        List<String> eventId,
        List<String> type,
        @Nullable String live,
        Map<Field, String> pointers,
        Map<String, Rule> rules,
        Amounts amounts,
        EventTypes types) {
    static final String IGNORED = "ignored";
    static final String JOINT = ":";
    private static final String UNTYPED = "event";

    static Mapping read(Section source, boolean idInHeader) {
        Section fields = source.section("fields");
        Section events = source.section("events");
        Map<Field, String> pointers = Field.read(fields, Map.of());
        List<String> ignored = events.names().stream()
                .filter(type -> !events.holdsKeys(type)
                        && events.optional(type, IGNORED::equalsIgnoreCase).orElse(false))
                .toList();
        List<String> mapped =
                events.names().stream().filter(type -> !ignored.contains(type)).toList();
        Amounts amounts = Amounts.read(source, !mapped.isEmpty());
        Map<String, Rule> rules = new LinkedHashMap<>();
        mapped.forEach(type -> Rule.read(events, type, pointers, amounts).ifPresent(rule -> rules.put(type, rule)));
        return new Mapping(
                idInHeader ? List.of() : fields.list("event-id", Field.POINTER),
                fields.has("type") ? fields.list("type", Field.POINTER) : List.of("/type"),
                fields.optional("live", Field.POINTER).orElse(null),
                pointers,
                rules,
                amounts,
                // A source that maps nothing only deduplicates, so no type is a surprise to it.
                EventTypes.builder()
                        .booked(rules.keySet())
                        .movesNoMoney(mapped.isEmpty() ? List.of("*") : ignored)
                        .build());
    }

    List<String> allPointers() {
        List<String> all = new ArrayList<>(eventId);
        all.addAll(type);
        if (live != null) {
            all.add(live);
        }
        all.addAll(pointers.values());
        rules.values().forEach(rule -> all.addAll(rule.pointers().values()));
        return all;
    }

    String idOf(Fields event) {
        return eventId.stream()
                .map(pointer -> event.pick(pointer).code(pointer))
                .collect(Collectors.joining(JOINT));
    }

    /** Where types are mapped, an event without one might be money, so it must not pass as of no concern. */
    String typeOf(Fields event) {
        List<String> parts =
                type.stream().map(pointer -> event.pick(pointer).text(pointer)).toList();
        if (parts.stream().allMatch(String::isEmpty) && rules.isEmpty()) {
            return UNTYPED;
        }
        Texts.id(parts.get(0), type.get(0));
        return Texts.id(String.join(JOINT, parts), String.join(JOINT, type));
    }

    /** {@code content} stands for the meaning of an event whose type has no rule. */
    Identity identity(String id, Fields event, String content) {
        String eventType = typeOf(event);
        Rule rule = rules.get(eventType);
        String paymentAt = (rule == null ? pointers : rule.pointers()).get(Field.PAYMENT_ID);
        String payment = paymentAt == null ? null : event.pick(paymentAt).soundId(paymentAt);
        Mode mode =
                live == null ? null : event.pick(live).flag(live).map(Mode::of).orElse(null);
        Stream<String> meaning = rule == null ? Stream.of(String.valueOf(payment), content) : rule.meaningOf(event);
        return new Identity(
                id,
                eventType,
                payment,
                mode,
                Fingerprint.of(
                        fingerprintVersion(),
                        Stream.concat(Stream.of(eventType, String.valueOf(mode)), meaning)
                                .toArray(String[]::new)));
    }

    /** Changes with the settings, so that a retry which straddles an edit is no conflict. */
    private int fingerprintVersion() {
        int hash = List.of(1, type, String.valueOf(live), pointers.toString()).hashCode();
        for (Map.Entry<String, Rule> rule : rules.entrySet()) {
            hash += List.of(
                            rule.getKey(),
                            rule.getValue().meaning().name(),
                            rule.getValue().pointers().toString())
                    .hashCode();
        }
        return hash & Integer.MAX_VALUE;
    }

    List<Reading> read(Fields event, Instant receivedAt) {
        Rule rule = rules.get(typeOf(event));
        return rule == null
                ? Statement.ignored("an event type that the source's settings do not map")
                : rule.read(event, receivedAt);
    }
}

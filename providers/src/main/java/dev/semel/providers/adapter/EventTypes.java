package dev.semel.providers.adapter;

import dev.semel.core.Reading;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * A provider's documented event types, each of which is booked, opens a case, or moves no payment's money. A type in
 * none of the lists is counted as unknown, so that a new way of moving money cannot pass in silence.
 */
public final class EventTypes {
    /** What an adapter reads when an event reports that its operation was refused. Such an event opens no case. */
    public static final Reading REFUSED = new Reading.Ignored("the provider refused the operation, so no money moved");

    private static final String ANY_ENDING = "*";

    private final SortedSet<String> booked = new TreeSet<>();
    private final Map<String, String> caseReasons = new TreeMap<>();
    private final SortedSet<String> withoutMoney = new TreeSet<>();
    private final List<String> familiesWithoutMoney = new ArrayList<>();

    private String optionalPrefix = "";

    private EventTypes() {}

    public static Builder builder() {
        return new Builder();
    }

    /** Each method that takes text takes names separated by white space. A name may be in one list only. */
    public static final class Builder {
        private final EventTypes types = new EventTypes();

        private Builder() {}

        /** Types that the adapter turns into facts about a payment. */
        public Builder booked(String names) {
            return booked(split(names));
        }

        public Builder booked(Collection<String> names) {
            names.forEach(name -> types.booked.add(unlisted(name)));
            return this;
        }

        /** Types that move money which Semel cannot book. {@code reason} becomes the case's summary. */
        public Builder opensCase(String reason, String names) {
            split(names).forEach(name -> types.caseReasons.put(unlisted(name), reason));
            return this;
        }

        /** A name that ends in {@code *} stands for every type that begins so and is in no other list. */
        public Builder movesNoMoney(String names) {
            return movesNoMoney(split(names));
        }

        public Builder movesNoMoney(Collection<String> names) {
            for (String name : names) {
                if (name.endsWith(ANY_ENDING)) {
                    types.familiesWithoutMoney.add(name.substring(0, name.length() - 1));
                } else {
                    types.withoutMoney.add(unlisted(name));
                }
            }
            return this;
        }

        /** Every type also comes with this prefix, and means the same. */
        public Builder alsoAfter(String prefix) {
            types.optionalPrefix = prefix;
            return this;
        }

        public EventTypes build() {
            return types;
        }

        private String unlisted(String name) {
            if (types.lists(name)) {
                throw new IllegalArgumentException("The event type " + name + " is listed twice");
            }
            return name;
        }

        private static List<String> split(String names) {
            return List.of(names.strip().split("\\s+"));
        }
    }

    public Set<String> booked() {
        return Collections.unmodifiableSet(booked);
    }

    public Set<String> openingCases() {
        return Collections.unmodifiableSet(caseReasons.keySet());
    }

    /** Without the families. */
    public Set<String> movingNoMoney() {
        return Collections.unmodifiableSet(withoutMoney);
    }

    public boolean knows(String type) {
        String name = withoutPrefix(type);
        return lists(name) || familiesWithoutMoney.stream().anyMatch(name::startsWith);
    }

    private String withoutPrefix(String type) {
        return type.startsWith(optionalPrefix) ? type.substring(optionalPrefix.length()) : type;
    }

    private boolean lists(String type) {
        return booked.contains(type) || caseReasons.containsKey(type) || withoutMoney.contains(type);
    }

    /** The adapter's readings of an event, with the case or the mark as unknown that its type calls for. */
    public List<Reading> applyTo(String type, List<Reading> readings) {
        String reason = caseReasons.get(withoutPrefix(type));
        if (reason != null && !readings.contains(REFUSED)) {
            return with(new Reading.Unreadable(reason, true), readings);
        }
        return knows(type) ? readings : with(new Reading.UnknownType(), readings);
    }

    private static List<Reading> with(Reading verdict, List<Reading> readings) {
        return Stream.concat(Stream.of(verdict), readings.stream().filter(other -> !(other instanceof Reading.Ignored)))
                .toList();
    }
}

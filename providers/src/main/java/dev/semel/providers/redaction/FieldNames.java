package dev.semel.providers.redaction;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A set of JSON field names. A star at the start or the end of one stands for any text. */
record FieldNames(Set<String> whole, List<String> beginnings, List<String> endings) {
    static FieldNames of(String separatedBySpace) {
        List<String> names = Stream.of(separatedBySpace.split("\\s+"))
                .filter(name -> !name.isEmpty())
                .toList();
        return new FieldNames(
                names.stream().filter(name -> !name.contains("*")).collect(Collectors.toUnmodifiableSet()),
                names.stream()
                        .filter(name -> name.endsWith("*"))
                        .map(name -> name.replace("*", ""))
                        .toList(),
                names.stream()
                        .filter(name -> name.startsWith("*"))
                        .map(name -> name.replace("*", ""))
                        .toList());
    }

    boolean contains(String name) {
        if (whole.contains(name)) {
            return true;
        }
        for (String beginning : beginnings) {
            if (name.startsWith(beginning)) {
                return true;
            }
        }
        for (String ending : endings) {
            if (name.endsWith(ending)) {
                return true;
            }
        }
        return false;
    }
}

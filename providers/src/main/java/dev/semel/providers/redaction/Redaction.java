package dev.semel.providers.redaction;

import com.fasterxml.jackson.core.JsonPointer;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is kept of a payload where a source redacts. It lists what stays, because providers add fields without notice and
 * merchants put anything into metadata. An unlisted value becomes null, an unlisted list empty, and an unlisted object
 * keeps only its ID, so that the event still has the types that its provider's library expects.
 */
public final class Redaction {
    private final FieldNames parts;
    private final FieldNames values;
    private final Set<String> identifiers;
    private final Map<String, Set<String>> entries;
    private final Map<String, Predicate<String>> conditions;
    private final List<KeptPath> paths;

    private Redaction(
            FieldNames parts,
            FieldNames values,
            Set<String> identifiers,
            Map<String, Set<String>> entries,
            Map<String, Predicate<String>> conditions,
            List<KeptPath> paths) {
        this.parts = parts;
        this.values = values;
        this.identifiers = identifiers;
        this.entries = entries;
        this.conditions = conditions;
        this.paths = paths;
    }

    /**
     * Both lists are separated by white space, and a star at the start or the end of a name stands for any text.
     *
     * @param parts the objects and lists that are looked into. They keep their flags, and the listed parts and values
     * @param values the texts and numbers that are kept in those parts, or lists of them
     */
    public static Redaction keeping(String parts, String values) {
        return new Redaction(FieldNames.of(parts), FieldNames.of(values), Set.of("id"), Map.of(), Map.of(), List.of());
    }

    /** Names what an unlisted object keeps in place of just its {@code id}. */
    public Redaction identifiedBy(String... names) {
        return new Redaction(parts, values, Set.of(names), entries, conditions, paths);
    }

    /** For an object whose keys the merchant chooses, such as metadata. It keeps these entries and no other key. */
    public Redaction withEntries(String object, String... keys) {
        return new Redaction(
                parts, values, identifiers, plus(entries, object, Set.copyOf(List.of(keys))), conditions, paths);
    }

    /** For a field of free text in which some fixed texts have a meaning. */
    public Redaction withValueIf(String name, Predicate<String> isKept) {
        return new Redaction(parts, values, identifiers, entries, plus(conditions, name, isKept), paths);
    }

    /** Keeps the single value at each JSON pointer, or the ID of an object that stands there. */
    public Redaction withValuesAt(Collection<String> pointers) {
        return with(pointers.stream().flatMap(pointer -> Stream.of(pointer, pointer + "/id")), false);
    }

    /** Keeps all that each JSON pointer leads to. A step of {@code *} stands for every item or field. */
    public Redaction withAllAt(Collection<String> pointers) {
        return with(pointers.stream(), true);
    }

    private Redaction with(Stream<String> pointers, boolean whole) {
        Stream<KeptPath> more = pointers.map(pointer -> new KeptPath(JsonPointer.compile(pointer), whole));
        return new Redaction(
                parts,
                values,
                identifiers,
                entries,
                conditions,
                Stream.concat(paths.stream(), more).distinct().toList());
    }

    private static <V> Map<String, V> plus(Map<String, V> map, String key, V value) {
        Map<String, V> more = new HashMap<>(map);
        more.put(key, value);
        return Map.copyOf(more);
    }

    /** Never fails. Of a body that is not a JSON object no part is known to be safe, so only its size is kept. */
    public byte[] applyTo(byte[] payload) {
        return RedactedCopy.of(payload, this, paths);
    }

    boolean opens(String name) {
        return parts.contains(name);
    }

    boolean keepsValuesOf(String name) {
        return values.contains(name);
    }

    @Nullable
    Predicate<String> conditionOn(String name) {
        return conditions.get(name);
    }

    Set<String> keptInUnlisted(String object) {
        return entries.getOrDefault(object, identifiers);
    }
}

package dev.semel.providers.redaction;

import com.fasterxml.jackson.core.JsonPointer;
import java.util.ArrayList;
import java.util.List;

/**
 * The rest of a JSON pointer to something that a source's settings keep.
 *
 * @param whole whether an object or a list at its end is kept with all that it holds, or only a single value
 */
record KeptPath(JsonPointer rest, boolean whole) {
    private static final String ANY = "*";

    /** The paths that go on through a field's name or an item's index. */
    static List<KeptPath> through(List<KeptPath> paths, String step) {
        if (paths.isEmpty()) {
            return paths;
        }
        List<KeptPath> further = new ArrayList<>();
        for (KeptPath path : paths) {
            String next = path.rest.getMatchingProperty();
            if (!path.endsHere() && (step.equals(next) || ANY.equals(next))) {
                further.add(new KeptPath(path.rest.tail(), path.whole));
            }
        }
        return further;
    }

    boolean endsHere() {
        return rest.matches();
    }
}

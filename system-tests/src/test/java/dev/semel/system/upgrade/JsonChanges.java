package dev.semel.system.upgrade;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Finds what a newer JSON answer has lost or changed. A field that only the newer one has is no change. */
final class JsonChanges {
    private final Pattern mayDiffer;
    private final List<String> changes = new ArrayList<>();

    private JsonChanges(String mayDiffer) {
        this.mayDiffer = Pattern.compile(mayDiffer);
    }

    /**
     * @param mayDiffer a regular expression for JSON pointers. At and below these, values and the lengths of lists may
     *     change, but each field must still be there with its type, or be null.
     */
    static List<String> between(JsonNode before, JsonNode after, String mayDiffer) {
        JsonChanges comparison = new JsonChanges(mayDiffer);
        comparison.compare("", before, after, false);
        return comparison.changes;
    }

    private void compare(String path, JsonNode before, JsonNode after, boolean parentMayDiffer) {
        boolean shapeOnly = parentMayDiffer || mayDiffer.matcher(path).matches();
        if (after.isMissingNode()) {
            changes.add(path + " is gone");
        } else if (before.isObject() && after.isObject()) {
            before.properties()
                    .forEach(field -> compare(
                            path + "/" + field.getKey(), field.getValue(), after.path(field.getKey()), shapeOnly));
        } else if (before.isArray() && after.isArray() && (shapeOnly || before.size() == after.size())) {
            for (int i = 0; i < Math.min(before.size(), after.size()); i++) {
                compare(path + "/" + i, before.get(i), after.get(i), shapeOnly);
            }
        } else if (shapeOnly ? !haveOneType(before, after) : !before.equals(after)) {
            changes.add("%s was %s and is %s".formatted(path, before, after));
        }
    }

    private static boolean haveOneType(JsonNode before, JsonNode after) {
        return before.isNull() || after.isNull() || before.getNodeType() == after.getNodeType();
    }
}

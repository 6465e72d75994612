package dev.semel.config;

import dev.semel.core.Ids;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Puts values in for {@code ${NAME}}, from the environment, and for {@code ${file:PATH}}. */
final class References {
    private static final Pattern REFERENCE = Pattern.compile("\\$\\{(?:(\\w+)|file:([^}\\n]+))}");
    /** Large enough for a chain of certificates. */
    private static final int LARGEST_FILE = 65_536;

    /** The message is the rest of a sentence that begins with the key. */
    static final class Unresolved extends RuntimeException {

        Unresolved(String problem) {
            super(problem, null, false, false);
        }
    }

    private final Map<String, String> environment;
    private final Path folder;

    /** Relative paths start from {@code folder}. */
    References(Map<String, String> environment, Path folder) {
        this.environment = environment;
        this.folder = folder;
    }

    String expand(String text) {
        return REFERENCE.matcher(text).replaceAll(reference -> Matcher.quoteReplacement(valueOf(reference)));
    }

    /** Changes whenever the text, or anything that it refers to, does. */
    String stamp(String text) {
        List<String> parts = new ArrayList<>(List.of(text));
        REFERENCE.matcher(text).results().forEach(reference -> {
            try {
                parts.add(valueOf(reference));
            } catch (Unresolved e) {
                parts.add(e.toString());
            }
        });
        return Ids.digest(parts.toArray(String[]::new));
    }

    private String valueOf(java.util.regex.MatchResult reference) {
        if (reference.group(1) == null) {
            return contentOf(reference.group(2).strip());
        }
        String value = environment.get(reference.group(1));
        if (value == null) {
            throw new Unresolved("needs the environment variable " + reference.group(1) + ", which is not set");
        }
        return value;
    }

    private String contentOf(String name) {
        try {
            Path file = folder.resolve(name);
            if (!Files.isRegularFile(file) || Files.size(file) > LARGEST_FILE) {
                throw new Unresolved("needs the file %s, which %s"
                        .formatted(
                                file, Files.exists(file) ? "is not a plain file of up to 64 KiB" : "does not exist"));
            }
            // Editors and echo add a byte-order mark or a final line break, which is no part of the secret.
            return Files.readString(file).replaceAll("^\uFEFF|[\r\n]+\\z", "");
        } catch (CharacterCodingException e) {
            throw new Unresolved("needs the file " + name + ", which is not UTF-8 text; save it as UTF-8");
        } catch (IOException | java.nio.file.InvalidPathException e) {
            throw new Unresolved("needs the file " + name + ", which cannot be read: "
                    + e.getClass().getSimpleName());
        }
    }
}

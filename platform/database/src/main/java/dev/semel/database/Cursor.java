package dev.semel.database;

import java.time.Instant;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A place in a list that is sorted newest first. Callers see it as opaque text. */
public record Cursor(Instant time, String id) {
    private static final Pattern FORM = Pattern.compile("(\\d{1,14})\\.(\\w{1,64})");

    public static Cursor parse(String text) {
        Matcher parts = FORM.matcher(text);
        if (!parts.matches()) {
            throw new IllegalArgumentException("must be the next_cursor of an earlier answer");
        }
        return new Cursor(Instant.ofEpochMilli(Long.parseLong(parts.group(1))), parts.group(2));
    }

    @Override
    public String toString() {
        return time.toEpochMilli() + "." + id;
    }
}

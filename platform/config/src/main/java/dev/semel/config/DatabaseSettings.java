package dev.semel.config;

import org.jspecify.annotations.Nullable;

public record DatabaseSettings(
        String url, @Nullable String user, @Nullable Secret password) {

    static DatabaseSettings read(Section section) {
        return new DatabaseSettings(
                section.required("url", DatabaseSettings::jdbcUrl).orElse(""),
                section.optional("user", Values::text).orElse(null),
                section.optional("password", Secret::new).orElse(null));
    }

    private static String jdbcUrl(String value) {
        if (!value.startsWith("jdbc:postgresql:")) {
            throw new IllegalArgumentException("must look like jdbc:postgresql://host:5432/database");
        }
        return value;
    }

    /** Leaves out the URL's parameters, which may hold a password. */
    @Override
    public String toString() {
        return url.replaceFirst("\\?.*", "").replaceFirst("//.*@", "//");
    }
}

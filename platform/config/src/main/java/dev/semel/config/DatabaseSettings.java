package dev.semel.config;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

public record DatabaseSettings(
        String url, @Nullable String user, @Nullable Secret password) {
    private static final Function<String, String> JDBC_URL =
            Values.matching("(?s)jdbc:postgresql:.*", "must look like jdbc:postgresql://host:5432/database");

    static DatabaseSettings read(Section section) {
        return new DatabaseSettings(
                section.required("url", JDBC_URL).orElse(""),
                section.optional("user", Values::text).orElse(null),
                section.optional("password", Secret::new).orElse(null));
    }

    /** Leaves out the URL's parameters, which may hold a password. */
    @Override
    public String toString() {
        return url.replaceFirst("\\?.*", "").replaceFirst("//.*@", "//");
    }
}

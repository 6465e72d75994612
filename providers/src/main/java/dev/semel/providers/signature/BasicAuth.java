package dev.semel.providers.signature;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.semel.config.Secret;
import dev.semel.config.Section;
import dev.semel.config.Values;
import dev.semel.providers.Admission;
import dev.semel.providers.Refusal;
import dev.semel.providers.Request;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A source's {@code basic-auth}, which a request needs beside its signature. */
final class BasicAuth {
    static final String HEADER = "Authorization";
    private static final String BASIC = "Basic ";

    /** Null where this process was not given them. Then no request passes. */
    private final @Nullable Secret credentials;

    BasicAuth(Section section) {
        Optional<String> user = section.required("user", Values::text);
        Optional<String> password = section.required("password", Values::text);
        credentials = user.flatMap(name -> password.map(word -> name + ":" + word))
                .map(pair -> new Secret(Encoding.BASE64.encode(pair.getBytes(UTF_8))))
                .orElse(null);
    }

    boolean isSet() {
        return credentials != null;
    }

    Optional<Admission.Refused> refusalOf(Request request) {
        String header = requireNonNullElse(request.header(HEADER), "");
        if (!header.regionMatches(true, 0, BASIC, 0, BASIC.length())) {
            return Optional.of(
                    new Admission.Refused(Refusal.BAD_CREDENTIALS, "the request has no Basic authentication"));
        }
        return credentials != null
                        && credentials.matches(header.substring(BASIC.length()).strip())
                ? Optional.empty()
                : Optional.of(new Admission.Refused(Refusal.BAD_CREDENTIALS, "the Basic user or password is wrong"));
    }

    Request addTo(Request request) {
        Map<String, String> headers = new HashMap<>(request.headers());
        headers.put(HEADER, BASIC + requireNonNull(credentials).reveal());
        return new Request(headers, request.body());
    }
}

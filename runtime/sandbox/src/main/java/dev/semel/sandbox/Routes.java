package dev.semel.sandbox;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the handler for a request by patterns such as "POST /v1/payment_intents/{id}/cancel". The first match wins. */
final class Routes<H> {
    private final List<Route<H>> routes = new ArrayList<>();

    private record Route<H>(String name, Pattern pattern, H handler) {}

    /** The ID is empty if the pattern has none. */
    record Match<H>(String name, String id, H handler) {}

    Routes<H> add(String name, H handler) {
        routes.add(new Route<>(name, Pattern.compile(name.replace("{id}", "([^/]+)")), handler));
        return this;
    }

    Optional<Match<H>> match(SandboxRequest request) {
        String line = request.method() + " " + request.path();
        for (Route<H> route : routes) {
            Matcher matcher = route.pattern().matcher(line);
            if (matcher.matches()) {
                return Optional.of(
                        new Match<>(route.name(), matcher.groupCount() == 0 ? "" : matcher.group(1), route.handler()));
            }
        }
        return Optional.empty();
    }
}

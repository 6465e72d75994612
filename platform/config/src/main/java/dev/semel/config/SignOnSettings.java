package dev.semel.config;

import java.net.URI;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The OpenID provider through which people sign in to the console.
 *
 * @param consoleUrl the console's address as browsers see it
 * @param groups the role of each group that has one
 * @param blocked names, in lower case, that may not sign in whatever their groups
 */
public record SignOnSettings(
        URI issuer,
        String clientId,
        Secret clientSecret,
        URI consoleUrl,
        List<String> scopes,
        String nameClaim,
        String groupsClaim,
        Duration sessionLifetime,
        Map<String, RoleGrant> groups,
        Set<String> blocked) {
    static Optional<SignOnSettings> read(Section section, Collection<String> merchants) {
        Optional<URI> issuer = section.required("issuer", SignOnSettings::safeUrl);
        Optional<String> clientId = section.required("client-id", Values::text);
        Optional<Secret> clientSecret = section.required("client-secret", Values::secret);
        Optional<URI> consoleUrl = section.required("console-url", SignOnSettings::origin);
        List<String> scopes = section.has("scopes")
                ? section.list("scopes", Values.matching("\\p{Graph}+", "must be a list of single words"))
                : List.of("email", "profile");
        String nameClaim = section.optional("name-claim", Values::text).orElse("email");
        String groupsClaim = section.optional("groups-claim", Values::text).orElse("groups");
        Duration lifetime = section.optional(
                        "session",
                        Values.durationThat(time -> time.compareTo(Duration.ofHours(12)) <= 0, "must be at most 12h"))
                .orElse(Duration.ofHours(1));
        Map<String, RoleGrant> groups = groups(section, merchants);
        Set<String> blocked = section.has("blocked")
                ? Set.copyOf(section.list("blocked", name -> name.toLowerCase(Locale.ROOT)))
                : Set.of();
        if (Stream.of(issuer, clientId, clientSecret, consoleUrl).anyMatch(Optional::isEmpty)) {
            return Optional.empty();
        }
        return Optional.of(new SignOnSettings(
                issuer.orElseThrow(),
                clientId.orElseThrow(),
                clientSecret.orElseThrow(),
                consoleUrl.orElseThrow(),
                scopes,
                nameClaim,
                groupsClaim,
                lifetime,
                groups,
                blocked));
    }

    public boolean blocks(String name) {
        return blocked.contains(name.toLowerCase(Locale.ROOT));
    }

    /** Empty for one who may not sign in. */
    public List<RoleGrant> grantsOf(String name, Collection<String> memberships) {
        return blocks(name)
                ? List.of()
                : memberships.stream()
                        .flatMap(group -> Stream.ofNullable(groups.get(group)))
                        .distinct()
                        .toList();
    }

    private static Map<String, RoleGrant> groups(Section signOn, Collection<String> merchants) {
        Section section = signOn.section("groups");
        if (section.names().isEmpty()) {
            signOn.report("groups", "must give at least one group a role");
        }
        Map<String, RoleGrant> groups = new LinkedHashMap<>();
        for (String name : section.names()) {
            Optional<RoleGrant> grant = section.holdsKeys(name)
                    ? section.section(name)
                            .required("role", OperatorRole::parse)
                            .map(role -> RoleGrant.read(section.section(name), role, merchants))
                    : section.required(name, OperatorRole::parse).map(role -> new RoleGrant(role, null));
            grant.ifPresent(found -> groups.put(name, found));
        }
        return groups;
    }

    /** Whether codes and tokens may travel to this address. */
    public static boolean isSafe(URI url) {
        return "https".equals(url.getScheme())
                || ("http".equals(url.getScheme())
                        && String.valueOf(url.getHost()).matches("localhost|127(\\.\\d{1,3}){3}|\\[::1]"));
    }

    private static URI safeUrl(String text) {
        URI url = Values.url(text);
        if (!isSafe(url) || url.getRawQuery() != null || url.getRawFragment() != null) {
            throw new IllegalArgumentException("must be an https URL without a query. Only localhost may use http");
        }
        return url;
    }

    private static URI origin(String text) {
        URI url = safeUrl(text);
        if (!url.getRawPath().matches("/?")) {
            throw new IllegalArgumentException("must have no path, as in https://semel.example");
        }
        return url;
    }
}

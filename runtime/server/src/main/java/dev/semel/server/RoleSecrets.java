package dev.semel.server;

import dev.semel.common.RoleName;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Which roles use which secrets, so that each process can be given only its own. */
final class RoleSecrets {
    /** {@code keys} lead to the secrets, with a star for any name. */
    private record Use(List<String> keys, Set<RoleName> roles) {
        Use(String keys, RoleName... roles) {
            this(List.of(keys.split(" ", -1)), Set.of(roles));
        }

        boolean covers(List<String> path) {
            return path.size() >= keys.size()
                    && IntStream.range(0, keys.size())
                            .allMatch(
                                    i -> keys.get(i).equals("*") || keys.get(i).equals(path.get(i)));
        }
    }

    private static final List<Use> USES = List.of(
            new Use("sources * secrets", RoleName.INGEST),
            new Use("sources * basic-auth", RoleName.INGEST),
            new Use("sources * api", RoleName.API),
            new Use("sources * report key", RoleName.API),
            new Use("sources * forward", RoleName.FORWARD),
            new Use("merchants * webhooks", RoleName.FORWARD),
            new Use("kafka", RoleName.values()),
            new Use("operators", RoleName.API),
            new Use("sign-on", RoleName.API),
            new Use("merchants * api-keys", RoleName.API),
            new Use("database", RoleName.LEDGER, RoleName.API, RoleName.FORWARD));

    private RoleSecrets() {}

    /** Whether any of the roles needs the value that these keys lead to. */
    static boolean isNeeded(List<String> path, Set<RoleName> roles) {
        return USES.stream().noneMatch(use -> use.covers(path) && Collections.disjoint(use.roles(), roles));
    }
}

package dev.semel.config;

import java.util.Collection;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A role that an operator or a group holds, for some merchants or, with null, for all. */
public record RoleGrant(OperatorRole role, @Nullable Set<String> merchants) {
    static final RoleGrant EVERYTHING = new RoleGrant(OperatorRole.ADMINISTRATOR, null);

    static RoleGrant read(Section section, OperatorRole role, Collection<String> configured) {
        // An empty key must not read as no limit.
        if (!section.isNamed("merchants")) {
            return new RoleGrant(role, null);
        }
        return new RoleGrant(role, Set.copyOf(section.list("merchants", name -> {
            if (!configured.contains(name)) {
                throw new IllegalArgumentException("must each be one of " + String.join(", ", configured));
            }
            return name;
        })));
    }

    public boolean covers(String merchant) {
        return merchants == null || merchants.contains(merchant);
    }

    @Override
    public String toString() {
        return merchants == null ? role.toString() : role + " for " + String.join(", ", new TreeSet<>(merchants));
    }
}

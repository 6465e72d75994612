package dev.semel.web.access;

import static dev.semel.config.OperatorRole.ADMINISTRATOR;
import static dev.semel.config.OperatorRole.FINANCE;
import static dev.semel.config.OperatorRole.ON_CALL;
import static dev.semel.config.OperatorRole.READ_ONLY;
import static dev.semel.config.OperatorRole.SUPPORT;
import static dev.semel.config.OperatorRole.VIEWER;

import dev.semel.config.KeyScope;
import dev.semel.config.OperatorRole;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a route asks of its caller: one of some roles, or a key with a scope. */
public enum Permission {
    /** Needs no credentials. */
    ANYONE,
    VIEW(VIEWER, SUPPORT, FINANCE, ON_CALL, ADMINISTRATOR, READ_ONLY),
    VIEW_PAYLOADS(SUPPORT, ON_CALL, ADMINISTRATOR, READ_ONLY),
    EXPORT(FINANCE, ADMINISTRATOR, READ_ONLY),
    EXPORT_PAYMENTS(SUPPORT, FINANCE, ADMINISTRATOR, READ_ONLY),
    READ_AUDIT(FINANCE, ADMINISTRATOR, READ_ONLY),
    EXPORT_AUDIT(FINANCE, ADMINISTRATOR, READ_ONLY),
    RETRY(SUPPORT, FINANCE, ON_CALL, ADMINISTRATOR),
    ERASE(SUPPORT, ADMINISTRATOR),
    DECIDE_CASES(FINANCE, ON_CALL, ADMINISTRATOR),
    KEEP_BOOKS(FINANCE, ADMINISTRATOR),
    REPAIR(ON_CALL, ADMINISTRATOR),
    RUN_JOBS(FINANCE, ON_CALL, ADMINISTRATOR),
    /** Each request also needs the permission for what it asks. */
    DECIDE_REQUESTS(SUPPORT, FINANCE, ON_CALL, ADMINISTRATOR),
    READ(KeyScope.READ),
    PAY(KeyScope.PAY),
    REFUND(KeyScope.REFUND);

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<OperatorRole> roles;

    private final @Nullable KeyScope scope;

    Permission(OperatorRole... roles) {
        this.roles = List.of(roles);
        this.scope = null;
    }

    Permission(KeyScope scope) {
        this.roles = List.of();
        this.scope = scope;
    }

    public List<OperatorRole> roles() {
        return roles;
    }

    public boolean isAmong(Set<KeyScope> scopes) {
        return scope != null && scopes.contains(scope);
    }

    public boolean isExport() {
        return this == EXPORT || this == EXPORT_PAYMENTS || this == EXPORT_AUDIT;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}

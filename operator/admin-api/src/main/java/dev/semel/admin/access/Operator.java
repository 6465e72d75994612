package dev.semel.admin.access;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.semel.config.Credentials;
import dev.semel.config.RoleGrant;
import dev.semel.database.jobs.Job;
import dev.semel.ledger.accounts.Accounts;
import dev.semel.web.access.Permission;
import dev.semel.web.access.RouteRule;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One who is signed in, with all their roles.
 *
 * @param subject the OpenID provider's ID for the person, or null for a token
 */
public record Operator(String name, @Nullable String subject, List<RoleGrant> grants) {
    public static final Operator NOBODY = new Operator("", null, List.of());

    public static Operator of(Credentials.OperatorToken token) {
        return new Operator(token.name(), null, List.of(token.grant()));
    }

    /** For at least one merchant. */
    public boolean maySomewhere(Permission permission) {
        return granting(permission).findAny().isPresent();
    }

    /** For this merchant or, with null, for all. */
    public boolean may(Permission permission, @Nullable String merchant) {
        return granting(permission)
                .anyMatch(grant -> merchant == null ? grant.merchants() == null : grant.covers(merchant));
    }

    public boolean mayIn(Permission permission, Accounts accounts, String account) {
        return may(permission, accounts.merchantOf(account).orElse(null));
    }

    /** The provider accounts in which they have the permission. */
    public List<String> accounts(Permission permission, Accounts accounts) {
        return accounts.of(null).stream()
                .filter(account -> mayIn(permission, accounts, account))
                .toList();
    }

    /** The merchants for which they have the permission, or null if they have it for all. */
    public @Nullable List<String> merchants(Permission permission) {
        return may(permission, null)
                ? null
                : granting(permission)
                        .flatMap(grant -> requireNonNull(grant.merchants()).stream())
                        .distinct()
                        .sorted()
                        .toList();
    }

    /** Whether the rule lets them in, leaving aside which source they name. */
    public boolean passes(RouteRule rule) {
        return rule.limited() == RouteRule.Limited.REFUSED
                ? may(rule.permission(), null)
                : maySomewhere(rule.permission());
    }

    /** A job can concern any merchant, so a limited operator sees only their own. */
    public boolean maySee(Job<?, ?> job) {
        return may(Permission.VIEW, null) || job.operator().equals(name);
    }

    public String roles() {
        return grants.stream().map(RoleGrant::toString).collect(joining(" and "));
    }

    private Stream<RoleGrant> granting(Permission permission) {
        return grants.stream().filter(grant -> permission.roles().contains(grant.role()));
    }
}

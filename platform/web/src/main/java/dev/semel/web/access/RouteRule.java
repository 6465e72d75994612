package dev.semel.web.access;

/** One row of the {@link AccessTable}. {@code route} is a method and a path's template. */
public record RouteRule(String route, Permission permission, Limited limited) {
    /** What the route does for an operator who is limited to some merchants. */
    public enum Limited {
        REFUSED,
        /** It answers about their merchants only. */
        FILTERED,
        /** Its query must name one of their merchants' sources. */
        BY_SOURCE
    }
}

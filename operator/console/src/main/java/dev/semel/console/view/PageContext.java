package dev.semel.console.view;

import dev.semel.admin.access.Operator;
import dev.semel.web.access.AccessTable;

/**
 * Who is looking at a page, and with what query string.
 *
 * @param formToken the CSRF token that this browser's forms must carry
 * @param query the fields in the page's address
 */
public record PageContext(Operator user, String formToken, Form query) {
    public static PageContext signedOut(String formToken) {
        return new PageContext(Operator.NOBODY, formToken, Form.parse(""));
    }

    /** The name, which is empty while nobody is signed in. */
    public String operator() {
        return user.name();
    }

    public boolean isSignedIn() {
        return !operator().isEmpty();
    }

    /** Whether the access table lets them use a route, so that a page offers nothing that would be refused. */
    public boolean mayCall(String method, String template) {
        return user.passes(AccessTable.ruleFor(method, template).orElseThrow());
    }
}

package dev.semel.console.view;

import dev.semel.admin.access.Operator;
import dev.semel.core.Ids;
import dev.semel.web.access.AccessTable;

/**
 * Who is looking at a page, and with what query string.
 *
 * @param formToken the CSRF token that this browser's forms must carry
 * @param query the fields in the page's address
 * @param reloadable whether loading the address again gives this page, as it does not after a form
 */
public record PageContext(Operator user, String formToken, Form query, boolean reloadable) {
    public static PageContext signedOut(String formToken) {
        return new PageContext(Operator.NOBODY, formToken, Form.parse(""), false);
    }

    /** The name, which is empty while nobody is signed in. */
    public String operator() {
        return user.name();
    }

    public boolean isSignedIn() {
        return !operator().isEmpty();
    }

    /** The address of a page that begins by saying what was done. The proof keeps a link from putting words there. */
    public String afterwards(String path, String done) {
        return Links.to(path, "done", done, "proof", Ids.derive("done", formToken, done));
    }

    public Notice done() {
        String text = query.get("done");
        return isSignedIn() && query.get("proof").equals(Ids.derive("done", formToken, text))
                ? Notice.done(text)
                : Notice.NONE;
    }

    /** Whether the access table lets them use a route, so that a page offers nothing that would be refused. */
    public boolean mayCall(String method, String template) {
        return user.passes(AccessTable.ruleFor(method, template).orElseThrow());
    }
}

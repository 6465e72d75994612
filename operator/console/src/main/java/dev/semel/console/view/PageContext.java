package dev.semel.console.view;

/**
 * Who is looking at a page, and with what query string.
 *
 * @param operator empty while nobody is signed in
 * @param formToken the CSRF token that this browser's forms must carry
 * @param query the fields in the page's address
 */
public record PageContext(String operator, boolean readOnly, String formToken, Form query) {
    public static PageContext signedOut(String formToken) {
        return new PageContext("", true, formToken, Form.parse(""));
    }

    public boolean isSignedIn() {
        return !operator.isEmpty();
    }
}

package dev.semel.console;

/**
 * Who is looking at a page.
 *
 * @param operator empty while nobody is signed in
 * @param formToken what this browser's forms must carry, and another site cannot know
 * @param query the fields in the page's address
 */
public record Visit(String operator, boolean readOnly, String formToken, Form query) {
    static Visit signedOut(String formToken) {
        return new Visit("", true, formToken, Form.parse(""));
    }

    public boolean isSignedIn() {
        return !operator.isEmpty();
    }
}

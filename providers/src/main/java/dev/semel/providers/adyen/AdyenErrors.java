package dev.semel.providers.adyen;

import dev.semel.core.operation.Reply;
import dev.semel.providers.api.Endpoint;
import java.time.Duration;
import java.util.Set;

/** What an error from Adyen proves about the send that got it. Adyen marks no replay, so it proves nothing of another. */
final class AdyenErrors {
    /** The store of idempotency keys is unavailable (703), or the key's first request is running or has run (704). */
    private static final Set<String> KEY_UNDECIDED = Set.of("703", "704");

    private static final String THROTTLED = "705";

    /** The payment method is not set up (905), or the payment is of the other environment (906). Both come with a 500. */
    private static final Set<String> CANNOT_BE_ROUTED = Set.of("905", "906");

    private static final Set<Integer> BAD_REQUEST = Set.of(400, 404, 422);

    private AdyenErrors() {}

    static Reply classify(Endpoint.Response response) {
        int status = response.status();
        String code = Endpoint.code(response.body().text("errorCode"), "no_code");
        String type = response.body().text("errorType");
        String reason = "Adyen answered %d, %s".formatted(status, code);
        String isTransient = response.header("transient-error");
        if (KEY_UNDECIDED.contains(code)) {
            return new Reply.Unknown(reason, response.retryAfter(), true, false);
        }
        if (status == 429 || code.equals(THROTTLED)) {
            return new Reply.NotRun(reason, response.retryAfter(), false);
        }
        if (status == 401 || status == 403) {
            return new Reply.NotRun(reason, Duration.ZERO, true);
        }
        // Only Adyen's own error object is a verdict, and an internal error may have come after the effect.
        boolean isVerdict = response.body().has("errorCode") && !isTransient.equals("true") && !type.equals("internal");
        if (isVerdict && (BAD_REQUEST.contains(status) || (status == 500 && isRefusal(code, type)))) {
            return new Reply.Rejected(code, code.startsWith("905") ? "payment_method" : null, false);
        }
        return new Reply.Unknown(reason, response.retryAfter(), !isTransient.equals("false"), false);
    }

    /** A code such as 905_1 is a particular cause of 905. */
    private static boolean isRefusal(String code, String type) {
        return type.equals("configuration") || CANNOT_BE_ROUTED.contains(code.replaceFirst("_\\d+$", ""));
    }
}

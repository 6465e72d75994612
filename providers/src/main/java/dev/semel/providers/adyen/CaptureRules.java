package dev.semel.providers.adyen;

import dev.semel.config.Dated;
import dev.semel.config.Section;
import dev.semel.config.Values;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Decides whether an authorisation is money at once or waits for a {@code CAPTURE}. Adyen sends no event for an
 * automatic capture, and the account's setting does not apply to every payment method.
 */
final class CaptureRules {
    enum Capture {
        MANUAL,
        AUTOMATIC
    }

    /**
     * What a webhook or a reply shows about an authorisation.
     *
     * @param method Adyen's name for the payment method, or empty
     * @param operations the modifications that Adyen offers for the payment, or none if it does not say
     * @param holdRequested whether the call that made it asked for manual capture
     */
    record Authorisation(String method, Set<String> operations, boolean holdRequested, Instant at) {}

    // Each name below also stands for its variants, which begin with it: klarna_account, wechatpayQR.
    // docs/providers.md names the sources.

    /** The shopper pushes the money, so there is nothing to capture. */
    private static final List<String> PAID_AT_ONCE = names("""
            alipay blik doku econtext eps ideal mbway molpay multibanco onlinebanking oxxo paysafecard swish trustly
            wechatpay""");
    /** Paid at once, unless the authorisation offers a capture. */
    private static final List<String> USUALLY_PAID_AT_ONCE = names("""
            atome banktransfer bcmc benefit bizum boleto dana directebanking dotpay dragonpay ebanking entercash gcash
            giropay gopay grabpay kakaopay knet momo paybybank payconiq paymaya paynow paytm payu pix promptpay sofort
            touchngo upi""");
    /** Open invoices, which the merchant captures whatever the account's setting. */
    private static final List<String> CAPTURED_BY_MERCHANT = names("affirm afterpay klarna ratepay riverty");
    /** The Australian Afterpay follows the account's setting. Only its name is like that of the Dutch invoice. */
    private static final String AFTERPAY_TOUCH = "afterpaytouch";
    /** Instalments that can be captured separately. No source says whether an automatic account captures them. */
    private static final List<String> PERHAPS_CAPTURED_BY_MERCHANT =
            names("clearpay facilypay oney paybright walley zip");
    /** Follow the account's setting, but reserve nothing at the shopper's bank. */
    private static final List<String> DIRECT_DEBITS = names("ach directdebit eft_directdebit sepadirectdebit");

    private static final String BY_METHOD = "capture-by-method";

    private final Function<Instant, Capture> account;
    private final Map<String, Function<Instant, Capture>> exceptions = new HashMap<>();

    CaptureRules(Section source) {
        this.account = new Dated<>(source, "capture", Values.oneOf(Capture.class), Capture.MANUAL);
        Section byMethod = source.section(BY_METHOD);
        for (String method : byMethod.names()) {
            if (!method.endsWith("-from")) {
                exceptions.put(
                        lower(method), new Dated<>(byMethod, method, Values.oneOf(Capture.class), Capture.MANUAL));
            }
        }
    }

    boolean capturesAtOnce(Authorisation authorisation) {
        return captureOf(authorisation).equals(Optional.of(Capture.AUTOMATIC));
    }

    /**
     * From the strongest evidence to the weakest, and empty if none settles it. A later capture or cancellation outranks
     * all of it.
     */
    Optional<Capture> captureOf(Authorisation authorisation) {
        String method = lower(authorisation.method());
        boolean offersCapture = authorisation.operations().contains("CAPTURE");
        if (!offersCapture && authorisation.operations().contains("REFUND")) {
            return Optional.of(Capture.AUTOMATIC);
        }
        Optional<Capture> named = exceptionFor(method).map(setting -> setting.apply(authorisation.at()));
        if (named.isEmpty() && (isIn(PAID_AT_ONCE, method) || (!offersCapture && isIn(USUALLY_PAID_AT_ONCE, method)))) {
            return Optional.of(Capture.AUTOMATIC);
        }
        if (authorisation.holdRequested()) {
            return Optional.of(Capture.MANUAL);
        }
        return named.or(() -> usualCapture(method, ofAccount(authorisation.at())));
    }

    private static Optional<Capture> usualCapture(String method, Capture account) {
        if (account == Capture.MANUAL || (isIn(CAPTURED_BY_MERCHANT, method) && !method.startsWith(AFTERPAY_TOUCH))) {
            return Optional.of(Capture.MANUAL);
        }
        return isIn(PERHAPS_CAPTURED_BY_MERCHANT, method) ? Optional.empty() : Optional.of(Capture.AUTOMATIC);
    }

    Capture ofAccount(Instant at) {
        return account.apply(at);
    }

    /** Whether nothing stays reserved when a capture by this method fails. */
    static boolean holdsNothing(String method) {
        String name = lower(method);
        return isIn(PAID_AT_ONCE, name) || isIn(USUALLY_PAID_AT_ONCE, name) || isIn(DIRECT_DEBITS, name);
    }

    /** The longest name wins, so {@code klarna_paynow} can differ from {@code klarna}. */
    private Optional<Function<Instant, Capture>> exceptionFor(String method) {
        return exceptions.entrySet().stream()
                .filter(named -> method.equals(named.getKey()) || method.startsWith(named.getKey() + "_"))
                .max(Map.Entry.comparingByKey())
                .map(Map.Entry::getValue);
    }

    private static boolean isIn(List<String> families, String method) {
        return families.stream().anyMatch(method::startsWith);
    }

    private static String lower(String method) {
        return method.toLowerCase(Locale.ROOT);
    }

    private static List<String> names(String text) {
        return List.of(text.split("\\s+"));
    }
}

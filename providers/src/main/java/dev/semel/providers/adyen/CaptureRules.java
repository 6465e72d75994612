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

    /** The shopper pushes the money, so there is nothing to capture. */
    private static final List<String> PAID_AT_ONCE = names("""
            alipay banktransfer blik directebanking doku dotpay dragonpay ebanking econtext entercash eps giropay ideal
            mbway molpay multibanco onlinebanking oxxo paybybank paynow paysafecard promptpay sofort swish trustly
            wechatpay""");
    /** Paid at once, unless the authorisation offers a capture. */
    private static final List<String> USUALLY_PAID_AT_ONCE =
            names("bcmc bizum boleto dana gcash gopay grabpay kakaopay momo payconiq paymaya paytm payu pix upi");
    /** Open invoices and instalments, which the merchant captures whatever the account's setting. */
    private static final List<String> CAPTURED_BY_MERCHANT =
            names("affirm afterpay clearpay facilypay klarna oney paybright ratepay riverty walley zip");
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

    /** From the strongest evidence to the weakest. A later capture or cancellation outranks all of it. */
    boolean capturesAtOnce(Authorisation authorisation) {
        String method = lower(authorisation.method());
        boolean offersCapture = authorisation.operations().contains("CAPTURE");
        if (!offersCapture && authorisation.operations().contains("REFUND")) {
            return true;
        }
        Optional<Capture> named = exceptionFor(method).map(setting -> setting.apply(authorisation.at()));
        if (named.isEmpty() && (isIn(PAID_AT_ONCE, method) || (!offersCapture && isIn(USUALLY_PAID_AT_ONCE, method)))) {
            return true;
        }
        Capture usual = isIn(CAPTURED_BY_MERCHANT, method) ? Capture.MANUAL : ofAccount(authorisation.at());
        return !authorisation.holdRequested() && named.orElse(usual) == Capture.AUTOMATIC;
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

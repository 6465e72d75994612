package dev.semel.api.http;

import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Recognises a card number, so that it is refused before it can be stored or sent on. */
final class CardNumbers {
    /** Digits in a run, or in groups. One glued to letters is part of a token. */
    private static final Pattern CANDIDATE = Pattern.compile("(?<![A-Za-z0-9])\\d[\\d .-]*(?<=\\d)(?![A-Za-z0-9])");

    private static final int FEWEST_DIGITS = 12;
    private static final int MOST_DIGITS = 19;

    /** The beginnings and lengths of Visa, Mastercard, American Express, JCB, Discover and UnionPay numbers. */
    private static final Pattern ISSUED = Pattern.compile("(4\\d|5[1-5]|2[2-7]|35|6[0245])\\d{14}|3[47]\\d{13}");

    private CardNumbers() {}

    static boolean occurIn(String text) {
        return occurIn(text, digits -> true);
    }

    /** For free text, in which one telephone number or barcode in ten passes the check digit. */
    static boolean hasIssuedNumber(String text) {
        return occurIn(text, ISSUED.asMatchPredicate());
    }

    private static boolean occurIn(String text, Predicate<String> fits) {
        return CANDIDATE
                .matcher(text)
                .results()
                .anyMatch(found -> occurAmong(found.group().split("\\D+", -1), fits));
    }

    /** An expiry date or a security code may stand beside the number. */
    private static boolean occurAmong(String[] groups, Predicate<String> fits) {
        for (int first = 0; first < groups.length; first++) {
            StringBuilder digits = new StringBuilder();
            for (int last = first;
                    last < groups.length && digits.append(groups[last]).length() <= MOST_DIGITS;
                    last++) {
                if (digits.length() >= FEWEST_DIGITS && passesLuhn(digits.toString()) && fits.test(digits.toString())) {
                    return true;
                }
            }
        }
        return false;
    }

    private static boolean passesLuhn(String digits) {
        int sum = 0;
        for (int i = 0; i < digits.length(); i++) {
            int digit = digits.charAt(digits.length() - 1 - i) - '0';
            sum += i % 2 == 0 ? digit : digit * 2 % 10 + digit / 5;
        }
        return sum % 10 == 0;
    }
}

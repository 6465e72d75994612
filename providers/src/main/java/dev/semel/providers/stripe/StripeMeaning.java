package dev.semel.providers.stripe;

import dev.semel.core.Fingerprint;
import dev.semel.providers.support.Fields;
import java.util.ArrayList;
import java.util.List;

/**
 * What an event means, whichever API version it is written in. Two endpoints of one account, or an endpoint and a
 * backfill, can deliver one event in two versions.
 *
 * <p>Version 1 of the fingerprint took each value as it was written, and stores still hold it. So each value is listed
 * in all the ways that it can be written: the first makes version 2, and their combinations are those of version 1.
 */
record StripeMeaning(String type, String livemode, String subject, Fields object) {
    static final List<String> FIELDS = List.of(
            "id",
            "object",
            "amount",
            "amount_received",
            "amount_captured",
            "amount_refunded",
            "amount_total",
            "currency",
            "status",
            "payment_status",
            "captured");

    private static final int VERSION = 2;
    private static final int VERSION_AS_WRITTEN = 1;
    private static final List<String> CLOSED_INQUIRY = List.of("warning_closed", "charge_refunded");

    static List<String> valuesIn(Fields object) {
        return FIELDS.stream().map(object::text).toList();
    }

    Fingerprint fingerprint() {
        List<List<String>> parts = new ArrayList<>(List.of(List.of(type), List.of(livemode), subjects()));
        FIELDS.forEach(field -> parts.add(spellings(field)));
        String[] meaning = parts.stream().map(spellings -> spellings.get(0)).toArray(String[]::new);
        Fingerprint fingerprint = Fingerprint.of(VERSION, meaning);
        if (subjects().size() > 1 && subjects().get(0).equals(subject)) {
            // The stored copy may have named an intent, and this one does not say which.
            return fingerprint;
        }
        List<Fingerprint> asWritten = new ArrayList<>();
        combine(parts, 0, meaning, asWritten);
        return fingerprint.formerly(asWritten);
    }

    private List<String> subjects() {
        if (is("invoice")) {
            // From 2025-03-31.basil on, an invoice names neither its intent nor its charge.
            return List.of("", subject);
        }
        // These have always named their charge, and their intent only in later years.
        String charge = is("refund") || is("dispute") ? object.text("charge") : "";
        return charge.isEmpty() ? List.of(subject) : List.of(charge, subject);
    }

    private static void combine(List<List<String>> parts, int index, String[] chosen, List<Fingerprint> found) {
        if (index == parts.size()) {
            found.add(Fingerprint.of(VERSION_AS_WRITTEN, chosen));
            return;
        }
        for (String spelling : parts.get(index)) {
            chosen[index] = spelling;
            combine(parts, index + 1, chosen, found);
        }
    }

    private List<String> spellings(String field) {
        String value = object.text(field);
        if (field.equals("status")) {
            return statuses(value);
        }
        if (is("charge") && field.equals("amount_refunded")) {
            return refundedTotals(value);
        }
        return is("charge") && field.equals("amount_captured") ? capturedTotals(value) : List.of(value);
    }

    /** An older version can leave the total out where the {@code captured} flag says all or nothing. */
    private List<String> capturedTotals(String written) {
        String byFlag = object.text("captured").equals("true") ? object.text("amount") : "0";
        return written.isEmpty() || written.equals(byFlag) ? List.of(byFlag, "") : List.of(written);
    }

    private List<String> statuses(String status) {
        return switch (status) {
            case "requires_payment_method", "requires_source" -> List.of("requires_payment_method", "requires_source");
            case "requires_action", "requires_source_action" -> List.of("requires_action", "requires_source_action");
            case "succeeded", "paid" -> is("charge") ? List.of("succeeded", "paid") : List.of(status);
            default -> CLOSED_INQUIRY.contains(status) ? CLOSED_INQUIRY : List.of(status);
        };
    }

    /** Before 2025-03-31.basil the total includes what was never captured, so it is taken modulo that rest. */
    private List<String> refundedTotals(String written) {
        boolean capturedWhole =
                !object.has("amount_captured") && object.text("captured").equals("true");
        long rest = capturedWhole ? 0 : amount("amount") - amount("amount_captured");
        long refunded = amount("amount_refunded");
        if (rest <= 0 || !written.equals(Long.toString(refunded))) {
            return List.of(written);
        }
        return List.of(
                Long.toString(refunded % rest),
                written,
                Long.toString(refunded + rest),
                Long.toString(Math.max(refunded - rest, refunded % rest)));
    }

    /** A flawed amount counts as none. Reading the event will name the flaw. */
    private long amount(String field) {
        try {
            return Math.max(0, Long.parseLong(object.text(field)));
        } catch (NumberFormatException e) {
            return 0;
        }
    }

    private boolean is(String kind) {
        return object.text("object").equals(kind);
    }
}

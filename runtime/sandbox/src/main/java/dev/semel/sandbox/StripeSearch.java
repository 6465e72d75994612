package dev.semel.sandbox;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Search for PaymentIntents: exact matches joined by AND, over an index that lags. */
final class StripeSearch {
    private static final String QUOTED = "('(?:[^'\\\\]|\\\\.)*+'|\"(?:[^\"\\\\]|\\\\.)*+\")";
    private static final Pattern CLAUSE = Pattern.compile(
            "(?:metadata\\[" + QUOTED + "]|(status|currency|customer)):" + QUOTED + "(?: +AND +(?=.)|$)");

    private StripeSearch() {}

    static Work intents(StripeCall call) {
        call.form.allowOnly(Set.of("query", "limit", "page"));
        Instant now = call.world.clock.instant();
        Predicate<StripePayment> wanted =
                parse(call.form.required("query").strip()).and(payment -> !now.isBefore(payment.searchableAt));
        StripeListing.Page<StripePayment> page = call.account.intents.olderThan(call.form, "page", wanted);
        ObjectNode result = page.json("search_result", call.request.path(), call::render)
                .put("next_page", page.hasMore() ? page.items().get(page.items().size() - 1).id : null);
        return turn -> SandboxResponse.of(200, result);
    }

    private static Predicate<StripePayment> parse(String query) {
        Predicate<StripePayment> all = payment -> true;
        Matcher clause = CLAUSE.matcher(query);
        for (int position = 0; position < query.length(); position = clause.end()) {
            if (!clause.region(position, query.length()).lookingAt()) {
                throw StripeErrors.badParameter(
                        "query",
                        null,
                        "The sandbox searches by metadata['key'], status, currency and customer, as field:'value' joined by AND.");
            }
            Function<StripePayment, @Nullable String> field = field(clause);
            String value = unquote(clause.group(3));
            all = all.and(payment -> value.equalsIgnoreCase(field.apply(payment)));
        }
        return all;
    }

    private static Function<StripePayment, @Nullable String> field(Matcher clause) {
        if (clause.group(1) != null) {
            String key = unquote(clause.group(1));
            return payment -> payment.metadata.get(key);
        }
        return switch (clause.group(2)) {
            case "status" -> payment -> payment.status.wireName();
            case "currency" -> payment -> payment.terms.currency();
            default -> payment -> payment.customer;
        };
    }

    private static String unquote(String quoted) {
        return quoted.substring(1, quoted.length() - 1).replaceAll("\\\\(.)", "$1");
    }
}

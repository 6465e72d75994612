package dev.semel.console.view;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.semel.core.LedgerAccount;
import dev.semel.database.jobs.Job;
import dev.semel.ledger.events.ProviderKey;
import dev.semel.ledger.general.EntryKind;
import dev.semel.reconciliation.Reconciler;
import dev.semel.repair.replay.ReplayJob;
import io.micronaut.http.HttpMethod;
import io.micronaut.http.HttpRequest;
import java.net.URLEncoder;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The console's URLs. Outside text enters one only as an encoded value. */
public final class Links {
    public static final String SIGN_IN = "/console/sign-in";

    public static final String SIGN_ON = "/console/sign-on";

    /** The pages of daily work, of on-call, of finance, and of oversight. */
    public static final List<List<String>> NAVIGATION = List.of(
            List.of("overview", "payments", "cases"),
            List.of("sources", "forwarding", "replay", "recovery", "jobs"),
            List.of("reconciliation", "payouts", "bank", "books", "months", "import"),
            List.of("approvals", "erasure", "audit"));

    private Links() {}

    /** A path with pairs of names and values. An empty value is left out. */
    public static String to(String path, @Nullable String... namesAndValues) {
        StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
        for (int i = 0; i < namesAndValues.length; i += 2) {
            String value = namesAndValues[i + 1];
            if (value != null && !value.isEmpty()) {
                query.add(namesAndValues[i] + "=" + URLEncoder.encode(value, UTF_8));
            }
        }
        return path + query;
    }

    public static String payment(String id) {
        return "/console/payments/" + id;
    }

    public static String caseDetail(String id) {
        return "/console/cases/" + id;
    }

    /** The entries behind a figure. A null time is no limit. */
    public static String entries(
            String source,
            @Nullable String subAccount,
            String currency,
            LedgerAccount account,
            @Nullable EntryKind kind,
            @Nullable Instant from,
            @Nullable Instant before) {
        return to(
                "/console/books/entries",
                "source",
                source,
                "sub_account",
                subAccount,
                "currency",
                currency,
                "account",
                account.name(),
                "kind",
                Objects.toString(kind, null),
                "from",
                Objects.toString(from, null),
                "before",
                Objects.toString(before, null));
    }

    public static String payout(String id) {
        return "/console/payouts/" + URLEncoder.encode(id, UTF_8).replace("+", "%20");
    }

    public static String approval(String id) {
        return "/console/approvals/" + id;
    }

    public static String job(Job<?, ?> job) {
        return "/console/"
                + (job.is(ReplayJob.KIND) ? "replay/" : job.is(Reconciler.KIND) ? "reconciliation/" : "jobs/")
                + job.id();
    }

    public static String event(ProviderKey event) {
        return to("/console/event", "account", event.account(), "id", event.id());
    }

    public static String signIn(HttpRequest<?> wanted) {
        return to(
                SIGN_IN,
                "next",
                wanted.getMethod() == HttpMethod.GET && !wanted.getPath().equals("/")
                        ? wanted.getUri().toString()
                        : null);
    }

    /** Allows only a page of the console, so that the sign-in form is no open redirect. */
    public static String afterSignIn(String next) {
        return next.matches("/console/[\\w/-]{1,200}(\\?[\\w=&%.*+-]{0,4000})?") ? next : "/";
    }
}

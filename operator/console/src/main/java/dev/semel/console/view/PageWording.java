package dev.semel.console.view;

import static java.util.Comparator.comparingInt;
import static java.util.Map.entry;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Semel's messages name commands and flags. On a page, they name the page or the field that does the same. */
public final class PageWording {
    /** By a command's first words, of which the longest that fit count. */
    private static final Map<String, String> PAGES = Map.ofEntries(
            entry("approvals", "the Approvals page"),
            entry("audit", "the Audit page"),
            entry("backfill", "the Sources page's backfill"),
            entry("bank", "the Bank page"),
            entry("bank match", "the payout's page"),
            entry("bank unmatch", "the payout's page"),
            entry("books assign", "the case's page"),
            entry("books confirm", "the Months page"),
            entry("books opening", "the Books page"),
            entry("cases", "the Cases page"),
            entry("cases resolve", "the case's page"),
            entry("forward", "the Forwarding page"),
            entry("jobs", "the Jobs page"),
            entry("journal mend", "the Jobs page's mending"),
            entry("payments refresh", "the payment's page"),
            entry("payouts", "the Payouts page"),
            entry("positions", "the Recovery page"),
            entry("reconcile", "the Reconciliation page"),
            entry("reconcile undo", "the import's page"),
            entry("replay", "the Replay page"),
            entry("replay --from raw", "the Replay page with the raw topic"),
            entry("replay --to-handler", "the Replay page with the handler"),
            entry("status", "the Overview"),
            entry("verify", "the Jobs page's verification"),
            entry("writes", "the Recovery page"));

    /** A word that belongs to the command before it: a subcommand, a placeholder, an ID, a name before a flag, or a flag. */
    private static final String ARGUMENT =
            "\\w[\\w-]*(?= --)|(?:list|show|set|cancel|approve|reset|release|status|recover|head|imports|entries|undo|dedup)\\b|[A-Z]{2,}\\b|\\w+_\\w+|--[a-z-]+( (?!and\\b|or\\b|to\\b|--)[^ ,;]*[^ ,.;])?";

    private static final Pattern COMMAND =
            Pattern.compile("(\\b[Rr]un:? |(?<=with|[Ss]ee): |\\. )?\\bsemel (%s)\\b( (%s))*"
                    .formatted(
                            PAGES.keySet().stream()
                                    .sorted(comparingInt(String::length).reversed())
                                    .collect(joining("|")),
                            ARGUMENT));

    /** Each of these has a field of the same name. */
    private static final Pattern FLAG = Pattern.compile(
            "(?<![\\w-])--(?:column (\\w+)=NAME|(time-zone|date-order|decimal-mark|minor-units|as-of|order-column|sub-account|bank-account|currency|source|since|until|reason|to-topic|again)\\b( TEXT)?)");

    private PageWording() {}

    public static String of(@Nullable String message) {
        String withPages = COMMAND.matcher(requireNonNullElse(message, "")).replaceAll(PageWording::page);
        return FLAG.matcher(withPages)
                .replaceAll(flag -> "“%s”"
                        .formatted(DisplayFormat.label(
                                flag.group(1) != null
                                        ? flag.group(1) + " column"
                                        : flag.group(2).replace('-', ' '))));
    }

    private static String page(MatchResult command) {
        String page = requireNonNull(PAGES.get(command.group(2)));
        return switch (requireNonNullElse(command.group(1), "")) {
            case "" -> page;
            case ": " -> " " + page;
            case ". " -> ". T" + page.substring(1);
            case "Run ", "Run: " -> "Use " + page;
            default -> "use " + page;
        };
    }
}

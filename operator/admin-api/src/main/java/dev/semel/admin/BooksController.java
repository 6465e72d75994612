package dev.semel.admin;

import static dev.semel.admin.access.Operators.OPERATOR;
import static java.util.Objects.requireNonNullElse;

import dev.semel.admin.access.Operator;
import dev.semel.admin.approval.Approvals;
import dev.semel.admin.change.BalanceChanges;
import dev.semel.config.Times;
import dev.semel.config.Values;
import dev.semel.core.LedgerAccount;
import dev.semel.database.Cursor;
import dev.semel.database.Page;
import dev.semel.ledger.Books;
import dev.semel.ledger.general.EntryDate;
import dev.semel.ledger.general.EntryKind;
import dev.semel.ledger.general.GeneralLedger;
import dev.semel.ledger.general.OpeningBalances;
import dev.semel.ledger.general.OpeningBalances.OpeningBalance;
import dev.semel.ledger.general.Periods;
import dev.semel.ledger.general.PostedEntries;
import dev.semel.providers.source.Providers;
import dev.semel.providers.source.Sources;
import dev.semel.providers.support.Texts;
import dev.semel.reconciliation.balance.LineBooking;
import dev.semel.reconciliation.balance.Suspense;
import dev.semel.repair.cases.CaseResolver;
import dev.semel.web.Listing;
import dev.semel.web.Problem;
import dev.semel.web.Query;
import dev.semel.web.WorkerPool;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import io.micronaut.http.annotation.QueryValue;
import io.micronaut.http.annotation.RequestAttribute;
import io.micronaut.http.annotation.RequestBean;
import io.micronaut.scheduling.annotation.ExecuteOn;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Currency;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The routes for the balances of all accounts, opening balances, and amounts in suspense. */
@OperatorApi
@Controller(value = "/admin/books", produces = MediaType.ALL, consumes = MediaType.ALL)
@ExecuteOn(WorkerPool.READ)
public record BooksController(Books books, Sources sources, Periods periods, Approvals approvals) {
    /**
     * Which entries to sum.
     *
     * @param asOf a date (through its end), a time, or a span before now
     * @param by whether an entry of a closed month counts from when it was posted, or from when the money moved
     * @param zone the time zone of a date. The default is that of the books
     */
    public record BookBalancesQuery(
            @QueryValue @Nullable String asOf,
            @QueryValue @Nullable String source,
            @QueryValue(defaultValue = "posted") EntryDate by,
            @QueryValue @Nullable ZoneId zone) {}

    public record OpeningListQuery(@QueryValue @Nullable String source) {}

    /**
     * What the provider held.
     *
     * @param account PROVIDER_CLEARING or RESERVE
     * @param balance signed minor units
     * @param asOf a date (through its end, in the books' time zone) or a time
     */
    public record OpeningQuery(
            @QueryValue @Nullable String source,
            @QueryValue @Nullable String subAccount,
            @QueryValue(defaultValue = "PROVIDER_CLEARING") LedgerAccount account,
            @QueryValue @Nullable String currency,
            @QueryValue @Nullable String balance,
            @QueryValue @Nullable String asOf) {}

    public record OpeningRemovalQuery(
            @QueryValue @Nullable String source,
            @QueryValue @Nullable String subAccount,
            @QueryValue(defaultValue = "PROVIDER_CLEARING") LedgerAccount account,
            @QueryValue @Nullable String currency) {}

    /**
     * Where an amount belongs.
     *
     * @param account PROVIDER_CLEARING if webhooks have booked the amount already, or SUSPENSE to take a decision back
     */
    public record AssignQuery(
            @QueryValue @Nullable String caseId,
            @QueryValue @Nullable LedgerAccount account,
            @QueryValue @Nullable String reason) {}

    /** Get the balance of every account, for each source, sub-account and currency. A debit is positive. */
    @Get("/balances")
    public BookBalances getBookBalances(@RequestBean BookBalancesQuery query) {
        List<String> within = SourceFilter.accounts(books, sources, query.source());
        Optional<Instant> through = through(query.asOf(), requireNonNullElse(query.zone(), periods.zone()));
        Instant before = through.map(last -> last.plusMillis(1)).orElse(GeneralLedger.END_OF_TIME);
        return books.snapshot(sql -> new BookBalances(
                new GeneralLedger(books.accounts()).balances(sql, within, before, query.by()),
                through.orElse(null),
                LineBooking.unbooked(sql, within)));
    }

    /**
     * Which entries.
     *
     * @param from a time from which they are posted
     * @param before the first moment that is left out
     */
    public record EntriesQuery(
            @QueryValue @Nullable String source,
            @QueryValue @Nullable String subAccount,
            @QueryValue @Nullable String currency,
            @QueryValue(defaultValue = "PROVIDER_CLEARING") LedgerAccount account,
            @QueryValue @Nullable EntryKind kind,
            @QueryValue @Nullable Instant from,
            @QueryValue @Nullable Instant before,
            @QueryValue @Nullable String cursor,

            @QueryValue(defaultValue = "50") @Schema(minimum = "1", maximum = "1000")
            int limit) {}

    /** List the entries behind a balance or a month's movement, newest first. */
    @Get("/entries")
    public Page<PostedEntries.PostedEntry> listEntries(@RequestBean EntriesQuery query) {
        PostedEntries entries = new PostedEntries(
                SourceFilter.account(sources, query.source()),
                subAccount(query.subAccount()),
                Query.parse("currency", query.currency(), Values::currency)
                        .orElseThrow(() -> required("currency"))
                        .getCurrencyCode(),
                query.account(),
                query.kind(),
                requireNonNullElse(query.from(), Instant.EPOCH),
                requireNonNullElse(query.before(), GeneralLedger.END_OF_TIME));
        Cursor after = Query.parse("cursor", query.cursor(), Cursor::parse).orElse(null);
        return books.snapshot(sql -> entries.page(sql, after, query.limit()));
    }

    /** List the opening balances. */
    @Get("/openings")
    public Listing<OpeningBalance> listOpeningBalances(@RequestBean OpeningListQuery query) {
        return openings(SourceFilter.accounts(books, sources, query.source()));
    }

    /** Set or correct an opening balance, and list those of its source. */
    @Post("/openings")
    @ExecuteOn(WorkerPool.OPERATE)
    public Listing<OpeningBalance> setOpeningBalance(
            @RequestAttribute(OPERATOR) Operator operator, @RequestBean OpeningQuery query) {
        OpeningBalances.Key key = key(query.source(), query.subAccount(), query.account(), query.currency());
        requireSubAccountIfNeeded(sources, query.source(), query.subAccount());
        long balance = Query.parse("balance", query.balance(), BooksController::minorUnits)
                .orElseThrow(() -> required("balance"));
        Instant asOf = through(query.asOf(), periods.zone()).orElseThrow(() -> required("as_of"));
        approvals.make(operator, new BalanceChanges.SetOpening(key, balance, asOf));
        return openings(List.of(key.account()));
    }

    /** Remove an opening balance, reverse its entry, and list those of its source that remain. */
    @Post("/openings/remove")
    @ExecuteOn(WorkerPool.OPERATE)
    public Listing<OpeningBalance> removeOpeningBalance(
            @RequestAttribute(OPERATOR) Operator operator, @RequestBean OpeningRemovalQuery query) {
        OpeningBalances.Key key = key(query.source(), query.subAccount(), query.account(), query.currency());
        approvals.make(operator, new BalanceChanges.RemoveOpening(key));
        return openings(List.of(key.account()));
    }

    /** Move the amount of a case from SUSPENSE to another account, and resolve the case. */
    @Post("/assign")
    @ExecuteOn(WorkerPool.OPERATE)
    public Suspense.Assignment assignAmount(
            @RequestAttribute(OPERATOR) Operator operator, @RequestBean AssignQuery query) {
        String id = Optional.ofNullable(query.caseId()).orElseThrow(() -> required("case_id"));
        LedgerAccount to = Optional.ofNullable(query.account()).orElseThrow(() -> required("account"));
        String reason = CaseResolver.requireReason(query.reason());
        if (books.snapshot(sql -> books.cases().find(sql, id)).isEmpty()) {
            throw new Problem(404, "No such case");
        }
        return approvals.make(operator, new BalanceChanges.AssignAmount(id, to, reason));
    }

    private Listing<OpeningBalance> openings(List<String> within) {
        return new Listing<>(books.snapshot(sql -> new OpeningBalances(books).list(sql, within)));
    }

    private OpeningBalances.Key key(
            @Nullable String source, @Nullable String subAccount, LedgerAccount account, @Nullable String currency) {
        Currency code = Query.parse("currency", currency, Values::currency).orElseThrow(() -> required("currency"));
        return new OpeningBalances.Key(SourceFilter.account(sources, source), subAccount(subAccount), account, code);
    }

    private Optional<Instant> through(@Nullable String asOf, ZoneId zone) {
        return Query.parse("as_of", asOf, text -> Times.through(text, zone, books.now()))
                .map(last -> last.truncatedTo(ChronoUnit.MILLIS));
    }

    static void requireSubAccountIfNeeded(Sources sources, @Nullable String source, @Nullable String subAccount) {
        String provider = sources.require(String.valueOf(source)).provider();
        if (subAccount == null && Providers.named(provider).dashboard().onlySubAccountsHoldMoney()) {
            throw Problem.badField(
                    "sub_account",
                    "is required, because %s keeps a balance for each merchant account".formatted(provider));
        }
    }

    /** Empty for the provider account itself. */
    static String subAccount(@Nullable String subAccount) {
        if (subAccount != null && !Texts.isId(subAccount)) {
            throw Problem.badField("sub_account", "must be the ID of a connected or merchant account");
        }
        return requireNonNullElse(subAccount, "");
    }

    static long minorUnits(String text) {
        if (!text.matches("-?\\d{1,16}")) {
            throw new IllegalArgumentException("must be a whole number of minor units, of at most 16 digits");
        }
        return Long.parseLong(text);
    }

    static Problem required(String field) {
        return Problem.badField(field, "is required");
    }
}

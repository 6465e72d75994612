package dev.semel.reconciliation.bank;

import static dev.semel.config.Values.option;
import static java.util.stream.Collectors.joining;

import dev.semel.common.BadInputException;
import dev.semel.config.Values;
import dev.semel.database.jobs.Job;
import dev.semel.database.jobs.JobHandler;
import dev.semel.database.jobs.JobKind;
import dev.semel.database.jobs.Jobs;
import dev.semel.database.jobs.RunningJob;
import dev.semel.database.jobs.Upload;
import dev.semel.ledger.Books;
import dev.semel.ledger.general.JournalWatch;
import dev.semel.providers.support.Texts;
import dev.semel.reconciliation.bank.BankImport.BankOutcome;
import dev.semel.reconciliation.bank.matching.BankBooking;
import dev.semel.reconciliation.bank.statement.BankStatement;
import dev.semel.reconciliation.bank.statement.CsvMapping;
import dev.semel.reconciliation.bank.statement.CsvMapping.Field;
import dev.semel.reconciliation.bank.statement.StatementReader;
import dev.semel.sheets.Header;
import dev.semel.sheets.Spelling;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The job behind {@code semel bank import}. It stores all of its files or none. */
public record BankImporter(Books books, ZoneId zone) implements JobHandler {
    public static final JobKind<BankRequest, BankOutcome> KIND =
            new JobKind<>("bank-import", BankRequest.class, BankOutcome.class);

    private static final int MOST_FILES = 1_000;

    /**
     * Uploaded statements. All after {@code dry_run} is for CSV files and workbooks.
     *
     * @param columns the header's name for each field that has no usual one, such as date, amount, credit, debit and text
     * @param currency for a file that has no column for it
     * @param bankAccount tells the files of two accounts apart
     */
    public record BankRequest(
            List<Upload> files,
            @Schema(defaultValue = "false") boolean dryRun,
            @Nullable Map<String, String> columns,
            @Nullable String currency,
            @Nullable String bankAccount,
            @Nullable String dateOrder,
            @Nullable String decimalMark) {
        public static BankRequest of(List<Upload> files) {
            return new BankRequest(files, false, null, null, null, null, null);
        }
    }

    public Job<BankRequest, BankOutcome> submit(BankRequest request, String operator) {
        check(request);
        return books.transaction(sql -> Jobs.submit(sql, KIND, operator, request));
    }

    /** Refuses at once what the job would refuse for its request alone. */
    public static void check(BankRequest request) {
        mappingOf(request);
        if (request.files() == null
                || request.files().isEmpty()
                || request.files().size() > MOST_FILES
                || !request.files().stream().allMatch(Upload::isWellFormed)) {
            throw new BadInputException(
                    "files must list 1 to %,d uploads, each with its id, a name of up to 255 characters, and bytes"
                            .formatted(MOST_FILES));
        }
        request.files().forEach(file -> StatementReader.requireSize(file.name(), file.bytes()));
    }

    @Override
    public BankOutcome run(RunningJob job) {
        return job.checkpoint(BankOutcome.class).orElseGet(() -> {
            BankRequest request = job.request(BankRequest.class);
            List<BankStatement> statements = read(request, job);
            return books.transaction(sql -> {
                BankOutcome outcome = new BankImport(books, zone)
                        .run(sql, job.id(), job.job().operator(), statements, request.dryRun());
                job.save(sql, outcome);
                return outcome;
            });
        });
    }

    /** What the import would book. It keeps nothing. */
    public JournalWatch.Watched<BankOutcome> rehearse(RunningJob job, BankRequest request) {
        List<BankStatement> statements = read(request, job);
        BankBooking.catchUp(books);
        return books.database()
                .rehearse(sql -> JournalWatch.during(
                        sql,
                        () -> new BankImport(books, zone)
                                .run(sql, job.id(), job.job().operator(), statements, false)));
    }

    private List<BankStatement> read(BankRequest request, RunningJob job) {
        StatementReader reader = new StatementReader(mappingOf(request), () -> job.progress(0, 0));
        List<BankStatement> statements = new ArrayList<>();
        for (Upload file : request.files()) {
            statements.addAll(file.withCopy(books.database(), content -> reader.read(file.name(), content)));
        }
        return statements;
    }

    private static CsvMapping mappingOf(BankRequest request) {
        Map<Field, String> columns = new EnumMap<>(Field.class);
        if (request.columns() != null) {
            request.columns().forEach((field, name) -> columns.put(field(field), text("A column's name", name)));
        }
        return new CsvMapping(
                columns,
                option("The currency", request.currency(), Values::currency).orElse(null),
                request.bankAccount() == null ? null : text("The bank account", request.bankAccount()),
                new Spelling(
                        option("The date order", request.dateOrder(), Spelling.DateOrder::parse)
                                .orElse(null),
                        option("The decimal mark", request.decimalMark(), Spelling.DecimalMark::parse)
                                .orElse(null)));
    }

    private static Field field(String name) {
        return Stream.of(Field.values())
                .filter(field -> Header.key(field.name()).equals(Header.key(name)))
                .findFirst()
                .orElseThrow(() -> new BadInputException("A column can be given for these fields only: "
                        + Stream.of(Field.values()).map(Field::toString).collect(joining(", "))));
    }

    private static String text(String what, @Nullable String value) {
        if (value == null || !Texts.isId(value) || Header.key(value).isEmpty()) {
            throw new BadInputException(what + " must have a letter or a digit, and at most 255 characters");
        }
        return value;
    }
}

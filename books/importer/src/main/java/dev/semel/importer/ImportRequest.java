package dev.semel.importer;

import static dev.semel.config.Values.option;

import dev.semel.config.Times;
import dev.semel.config.Values;
import dev.semel.database.jobs.Upload;
import dev.semel.providers.imports.ImportOptions;
import dev.semel.providers.source.Source;
import dev.semel.sheets.Spelling;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/**
 * What an operator asks to be imported. What is null was not said.
 *
 * @param asOf when the file was exported: a time, or a date for some moment of that day
 * @param timeZone of {@code asOf}, and of the file's times that name none
 * @param minorUnits whether amounts are whole minor units rather than decimals
 * @param subAccount for the rows that name none
 */
public record ImportRequest(
        String source,
        Upload file,
        @Schema(defaultValue = "false") boolean dryRun,
        @Nullable String asOf,
        @Nullable String timeZone,
        @Nullable String dateOrder,
        @Nullable String decimalMark,
        @Schema(defaultValue = "false") boolean minorUnits,
        @Nullable String orderColumn,
        @Nullable String subAccount) {
    /** Refuses options that cannot be read, before any file is. */
    public void check(Instant now) {
        spelling();
        export(now);
        option("--sub-account", subAccount, Values::name);
    }

    public ImportRequest asDryRun() {
        return new ImportRequest(
                source, file, true, asOf, timeZone, dateOrder, decimalMark, minorUnits, orderColumn, subAccount);
    }

    ImportOptions optionsFor(Source into) {
        return new ImportOptions(into.name(), into.provider(), into.mode(), minorUnits, orderColumn, subAccount);
    }

    ZoneId zone() {
        return option("--time-zone", timeZone, Times::zone).orElse(ZoneOffset.UTC);
    }

    Spelling spelling() {
        return new Spelling(
                option("--date-order", dateOrder, Spelling.DateOrder::parse).orElse(null),
                option("--decimal-mark", decimalMark, Spelling.DecimalMark::parse)
                        .orElse(null));
    }

    /** To the second, as providers' own times are. */
    ExportWindow export(Instant asked) {
        Instant now = asked.truncatedTo(ChronoUnit.SECONDS);
        return option("--as-of", asOf, text -> {
                    Instant from = Times.absolute(text, zone()).truncatedTo(ChronoUnit.SECONDS);
                    if (from.isAfter(now)) {
                        throw new IllegalArgumentException(
                                "is in the future. Give the time with its offset, or --time-zone");
                    }
                    Instant by = Times.through(text, zone(), now).truncatedTo(ChronoUnit.SECONDS);
                    return new ExportWindow(from, by.isAfter(now) ? now : by, true);
                })
                .orElseGet(() -> new ExportWindow(Instant.EPOCH, now, false));
    }
}

package dev.semel.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.semel.config.Values;
import dev.semel.providers.source.Sources;
import dev.semel.reconciliation.export.ExportFormat;
import dev.semel.reconciliation.export.ExportedEntry;
import dev.semel.reconciliation.export.MonthExport;
import dev.semel.web.Query;
import dev.semel.web.WorkerPool;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.QueryValue;
import io.micronaut.http.annotation.RequestBean;
import io.micronaut.http.server.types.files.StreamedFile;
import io.micronaut.scheduling.annotation.ExecuteOn;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.time.YearMonth;
import java.util.Currency;
import org.jspecify.annotations.Nullable;

/** The route for a month's entries. */
@OperatorApi
@Controller(value = "/admin/books", produces = MediaType.ALL, consumes = MediaType.ALL)
@ExecuteOn(WorkerPool.OPERATE)
public record ExportController(MonthExport export, Sources sources) {
    /**
     * What to export.
     *
     * @param month such as 2026-03
     * @param currency needed for xero and quickbooks if the month has several
     */
    public record ExportQuery(
            @QueryValue @Nullable String month,
            @QueryValue(defaultValue = "csv") ExportFormat format,
            @QueryValue @Nullable String source,
            @QueryValue @Nullable String currency) {}

    /** Download the entries that are posted to a month. */
    @Get("/export")
    @ApiResponse(
            responseCode = "200",
            description = "The file",
            content = {
                @Content(mediaType = "text/csv", schema = @Schema(type = "string")),
                @Content(mediaType = "text/plain", schema = @Schema(type = "string")),
                @Content(
                        mediaType = "application/json",
                        schema = @Schema(implementation = ExportedEntry.ExportedMonth.class))
            })
    public HttpResponse<StreamedFile> exportMonth(@RequestBean ExportQuery query) throws IOException {
        YearMonth month = ClosingController.month(query.month());
        String account = query.source() == null ? null : SourceFilter.account(sources, query.source());
        String currency = Query.parse("currency", query.currency(), Values::currency)
                .map(Currency::getCurrencyCode)
                .orElse(null);
        // The file comes first, so that a slow reader holds no snapshot, and a failure is an error and never half a
        // month.
        FileChannel file = FileChannel.open(Files.createTempFile("semel-export", null), READ, WRITE, DELETE_ON_CLOSE);
        try {
            Writer writer = new BufferedWriter(Channels.newWriter(file, UTF_8));
            export.write(month, query.format(), account, currency, text -> write(writer, text));
            writer.flush();
            StreamedFile content = new StreamedFile(
                    Channels.newInputStream(file.position(0)),
                    MediaType.of(query.format().mediaType()),
                    export.books().now().toEpochMilli(),
                    file.size());
            return HttpResponse.ok(content.attach(
                            "books-%s.%s".formatted(month, query.format().extension())))
                    .header("Cache-Control", "no-store")
                    .header("X-Content-Type-Options", "nosniff");
        } catch (IOException | RuntimeException e) {
            file.close();
            throw e;
        }
    }

    private static void write(Writer writer, String text) {
        try {
            writer.write(text);
        } catch (IOException e) {
            throw new UncheckedIOException("The export could not be written to the temporary folder", e);
        }
    }
}

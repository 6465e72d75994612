package dev.semel.admin;

import static java.util.stream.Collectors.joining;

import dev.semel.common.Json;
import dev.semel.database.Database;
import dev.semel.database.audit.AuditChain;
import dev.semel.database.audit.AuditFilter;
import dev.semel.database.audit.AuditLink;
import dev.semel.sheets.SheetPage;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.server.types.files.StreamedFile;
import java.util.List;

/** Streams the audit log as JSON lines, up to the head that it had when the download began. */
public final class AuditDownload {
    static final String TYPE = "application/jsonl";

    private AuditDownload() {}

    public static HttpResponse<StreamedFile> of(Database database, AuditFilter filter) {
        long last = database.snapshot(AuditChain::head).position();
        return CsvDownload.of(database, "audit.jsonl", TYPE, (sql, cursor) -> {
            List<AuditLink> links = AuditChain.links(sql, filter, cursor == null ? 0 : Long.parseLong(cursor), last);
            return new SheetPage(
                    links.stream().map(link -> Json.text(link) + "\n").collect(joining()),
                    links.isEmpty()
                            ? null
                            : Long.toString(links.get(links.size() - 1).position()));
        });
    }
}

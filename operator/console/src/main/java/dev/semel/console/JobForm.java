package dev.semel.console;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.common.Json;
import dev.semel.database.Cursor;
import dev.semel.database.Page;
import dev.semel.database.Sql;
import dev.semel.database.jobs.Job;
import dev.semel.database.jobs.JobKind;
import dev.semel.database.jobs.Jobs;
import dev.semel.ledger.Books;
import dev.semel.providers.source.Source;
import dev.semel.providers.source.Sources;
import dev.semel.web.Problem;
import dev.semel.web.Query;
import io.micronaut.http.MutableHttpResponse;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The form that starts a kind of job, with what was entered in it and the latest jobs of that kind. */
public record JobForm(Form form, Notice notice, List<String> sources, Page<Job<?, ?>> jobs) {
    private static final int PAGE = 15;

    static MutableHttpResponse<byte[]> page(
            String template, JobKind<?, ?> kind, Books books, Sources sources, Visit visit, Form form, Notice notice) {
        Cursor after = visit.query().get("cursor", Cursor::parse).orElse(null);
        Page<Job<?, ?>> jobs = books.database().snapshot(sql -> Jobs.list(sql, kind.name(), after, PAGE));
        return Html.page(
                        template,
                        visit,
                        new JobForm(
                                form,
                                notice,
                                sources.all().stream().map(Source::name).toList(),
                                jobs))
                .status(notice.status());
    }

    static <Q, R> Job<Q, R> find(Sql sql, JobKind<Q, R> kind, String id) {
        return Jobs.find(sql, Query.text("id", id))
                .filter(job -> job.is(kind))
                .map(job -> job.as(kind))
                .orElseThrow(() -> new Problem(404, "No such job"));
    }

    /** What a job was asked to do, in one line. */
    public static String describe(Job<?, ?> job) {
        JsonNode request = Json.read(Json.bytes(job.request()), JsonNode.class);
        if (request.has("files")) {
            return request.path("source").asText() + ": "
                    + request.path("files")
                            .valueStream()
                            .map(file -> file.path("name").asText())
                            .limit(5)
                            .collect(Collectors.joining(", "))
                    + (request.path("files").size() > 5 ? " and more" : "");
        }
        StringJoiner words =
                new StringJoiner(", ").add("From the " + request.path("from").asText() + " topic");
        Stream.of("since", "until")
                .filter(request::hasNonNull)
                .forEach(field -> words.add(field + " " + Words.time(request.path(field))));
        Stream.of("source", "type", "payment", "partition", "from_offset", "to_offset")
                .filter(request::hasNonNull)
                .forEach(field -> words.add(
                        field.replace('_', ' ') + " " + request.path(field).asText()));
        return words.add(
                        request.path("to_handler").asBoolean()
                                ? "to the handler"
                                : request.hasNonNull("to_topic")
                                        ? "to the topic "
                                                + request.path("to_topic").asText()
                                        : "into the ledger")
                .toString();
    }
}

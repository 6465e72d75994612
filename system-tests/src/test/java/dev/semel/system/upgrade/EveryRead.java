package dev.semel.system.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.testing.Http;
import java.util.ArrayList;
import java.util.List;

/** The release's answer to each read of /v1 and /admin, to be held against a later version's. */
final class EveryRead {
    /**
     * The only values that an upgrade may change: a route, then a path in its JSON. The fields must keep their types.
     * No amount, date or state of the books belongs here.
     */
    private static final String MAY_DIFFER = String.join(
            "|",
            // Advice to the operator, which is not stored and may be reworded.
            ".*/next_step",
            // Ingest counts from the start of its process.
            "/admin/(status/sources|sources/data)/\\d+/(accepted|recent_refusals)",
            // The resolver goes on asking after the UNKNOWN call.
            ".*/payments/UNKNOWN_PAYMENT/history/operations/0/(next_ask_at|attempts)",
            // The unfinished job, which is the newest, is taken up again.
            "/admin/jobs/(data/0|job_\\w+)/updated_at");

    private static final List<String> DATES =
            List.of("2025-12-31", "2026-01-15", "2026-01-20", "2026-01-31", "2026-02-05", "2026-02-28");

    private final ServiceClient semel;
    private final List<String> routes;
    private final JsonNode released;

    /** Reads from the release, which must be running. */
    EveryRead(ServiceClient semel) {
        this.semel = semel;
        this.routes = routes();
        this.released = answers();
    }

    /** What the version that is running now has lost or changed. */
    List<String> changes() {
        String unknown = semel.payment(ReleaseData.UNKNOWN_ORDER).path("id").asText();
        return JsonChanges.between(released, answers(), MAY_DIFFER.replace("UNKNOWN_PAYMENT", unknown));
    }

    private List<String> routes() {
        List<String> all = new ArrayList<>(List.of(
                "/admin/status",
                "/admin/sources",
                "/admin/forwarding",
                "/admin/events?since=2020-01-01",
                "/admin/audit",
                "/admin/jobs",
                "/admin/cases",
                "/admin/cases?state=open",
                "/admin/cases?state=resolved",
                "/admin/journal",
                "/admin/journal.csv",
                "/admin/journal.csv?by=booked",
                "/admin/journal.csv?from=2026-01-01&to=2026-01-31&zone=Europe/Paris",
                "/admin/journal.csv?from=2026-02-01&to=2026-02-28&source=stripe"));
        for (String api : List.of("/v1", "/admin")) {
            all.add(api + "/balances");
            for (String date : DATES) {
                all.add(api + "/balances?as_of=" + date);
            }
            all.add(api + "/balances?as_of=2026-02-01&zone=Pacific/Auckland");
            all.add(api + "/balances?as_of=2026-02-28&by=booked");
            String cursor =
                    semel.read(api + "/payments?limit=5").path("next_cursor").asText();
            List.of("limit=1000", "limit=5&cursor=" + cursor, "state=SUCCEEDED", "order_id=paid-twice")
                    .forEach(query -> all.add(api + "/payments?" + query));
            List.of("provider_id=pi_paid", "any_id=re_january", "idempotency_key=pay", "customer_id=cus_1")
                    .forEach(query -> all.add(api + "/payments?" + query));
        }
        for (String id : semel.each("/admin/payments?limit=1000", "id")) {
            all.add("/v1/payments/" + id);
            all.add("/v1/payments/" + id + "/history");
            all.add("/admin/payments/" + id + "/history");
        }
        for (String state : List.of("open", "resolved")) {
            semel.each("/admin/cases?state=" + state, "id").forEach(id -> all.add("/admin/cases/" + id));
        }
        for (JsonNode job : semel.read("/admin/jobs").path("data")) {
            String id = job.path("id").asText();
            all.add("/admin/jobs/" + id);
            if (job.path("kind").asText().startsWith("reconcil")) {
                List.of("/discrepancies", "/sheet", "/sheet.csv")
                        .forEach(part -> all.add("/admin/reconciliations/" + id + part));
            }
        }
        assertThat(all).anyMatch(route -> route.endsWith("/sheet.csv"));
        return all;
    }

    private JsonNode answers() {
        ObjectNode answers = JsonNodeFactory.instance.objectNode();
        for (String route : routes) {
            Http.Answer answer = semel.get(route);
            assertThat(answer.status()).as("%s: %s", route, answer.body()).isEqualTo(200);
            String name = route.substring(1);
            if (route.contains(".csv")) {
                answer.body().lines().forEach(answers.putArray(name)::add);
            } else {
                answers.set(name, answer.json());
            }
        }
        // These reads and their like are audited, which they were not in the release.
        answers.withObjectProperty("admin/audit")
                .withArrayProperty("data")
                .removeIf(entry -> entry.path("action").asText().equals("export"));
        return answers;
    }
}

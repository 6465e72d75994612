package dev.semel.system.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.console.view.Links;
import dev.semel.system.console.Visitor;
import dev.semel.system.rig.Deployment;
import dev.semel.testing.Http;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** How long look-ups and the console's pages take, in milliseconds. */
final class ReadTimes {
    private record Ids(String id, String providerId, String orderId) {}

    private final Deployment semel;
    private final List<Ids> payments;

    ReadTimes(Subject subject) {
        semel = subject.semel;
        payments = subject.database.transaction(sql -> sql.list(
                "SELECT id, provider_id, order_id FROM payments WHERE order_id IS NOT NULL ORDER BY id LIMIT 300",
                Ids.class));
    }

    Map<String, Runs> lookUps() {
        Map<String, Runs> millis = new LinkedHashMap<>();
        millis.put(
                "Look-up by any identifier",
                timeEach(payments.stream()
                        .flatMap(ids -> Stream.of(ids.id(), ids.providerId(), ids.orderId()))
                        .map(id -> "/admin/payments?any_id=" + id)));
        millis.put("Balances", timeEach(Collections.nCopies(200, "/admin/balances").stream()));
        millis.put("Status", timeEach(Collections.nCopies(30, "/admin/status").stream()));
        return millis;
    }

    /** Every page of the navigation, and the filters that find nearly all or nothing. */
    Map<String, Runs> pages() {
        LocalDate today = LocalDate.now(ZoneOffset.UTC);
        String entries = "books/entries?source=stripe&";
        Stream<String> narrowed = Stream.of(
                "payments/" + payments.get(0).id(),
                "payments?q=" + payments.get(0).orderId(),
                "payments?state=FAILED",
                "payments?currency=eur&least=1",
                "payments?currency=eur&least=31.02&most=31.02",
                "payments?currency=jpy",
                "payments?until=2020-01-01",
                "books?zone=Asia/Tokyo&as_of=" + today,
                entries + "currency=EUR&account=SALES",
                entries + "currency=EUR&account=REFUNDS",
                entries + "currency=JPY&account=SALES",
                "months?month=" + YearMonth.from(today));
        Map<String, Runs> millis = new LinkedHashMap<>();
        Stream.concat(Links.NAVIGATION.stream().flatMap(List::stream), narrowed)
                .forEach(page -> millis.put(page, page(page, 3)));
        return millis;
    }

    Runs monthsVerdict() {
        return page("months/compared?month=" + YearMonth.now(ZoneOffset.UTC), 1);
    }

    private Runs page(String name, int times) {
        Visitor visitor = Visitor.signedIn(semel, Deployment.TOKEN);
        String path = name.equals("overview") ? "/" : "/console/" + name;
        return Runs.of(times, () -> 1e3 * Benchmark.seconds(() -> open(visitor, path)));
    }

    /** A search that finds one payment leads on to its page, which is part of the wait. */
    private static void open(Visitor visitor, String path) {
        Http.Answer first = visitor.get(path);
        Http.Answer page = first.status() == 303 ? visitor.get(first.header("location")) : first;
        assertThat(page.status()).as(path).isEqualTo(200);
        assertThat(page.body()).as(path).doesNotContain("action=\"/console/sign-in\"");
    }

    private Runs timeEach(Stream<String> paths) {
        return new Runs(paths.map(path -> 1e3 * Benchmark.seconds(() -> semel.get(path)))
                .toList());
    }
}

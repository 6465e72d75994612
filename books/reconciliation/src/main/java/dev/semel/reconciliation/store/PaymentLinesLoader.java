package dev.semel.reconciliation.store;

import dev.semel.database.Sql;
import dev.semel.ledger.query.PaymentSnapshot;
import dev.semel.providers.report.LineKind;
import dev.semel.reconciliation.matching.PaymentLines;
import dev.semel.reconciliation.matching.StoredLine;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Gathers lines and their payments, in a fixed number of statements. */
public final class PaymentLinesLoader {
    private final Sql sql;
    private final String account;
    private final Map<String, List<StoredLine>> linesByName = new TreeMap<>();
    private final Map<String, String> paymentByAlias = new HashMap<>();
    private final Map<String, PaymentSnapshot> payments = new TreeMap<>();

    private PaymentLinesLoader(Sql sql, String account) {
        this.sql = sql;
        this.account = account;
    }

    public static List<PaymentLines> of(Sql sql, String account, ComparisonScope scope) {
        // The tables grow faster than their statistics, and a scan for each batch would make the whole quadratic.
        sql.update("SET LOCAL enable_seqscan = off");
        return new PaymentLinesLoader(sql, account).gather(scope);
    }

    private List<PaymentLines> gather(ComparisonScope scope) {
        List<PaymentLines> groups = new ArrayList<>();
        Set<String> names = new TreeSet<>(scope.names());
        for (StoredLine line : SettlementLines.withIds(sql, account, scope.lineIds())) {
            if (line.name().isEmpty()) {
                groups.add(new PaymentLines(null, List.of(line), Set.of()));
            } else {
                names.add(line.name());
            }
        }
        loadLines(names);
        Set<String> wanted = new TreeSet<>(scope.paymentIds());
        wanted.addAll(paymentByAlias.values());
        PaymentSnapshot.of(sql, wanted).forEach(payment -> payments.put(payment.id(), payment));
        loadLines(otherNames(names));

        Map<String, List<StoredLine>> linesByPayment = new HashMap<>();
        linesByName.forEach((name, lines) -> paymentOf(name, lines)
                .ifPresentOrElse(
                        id -> linesByPayment
                                .computeIfAbsent(id, first -> new ArrayList<>())
                                .addAll(lines),
                        () -> {
                            if (names.contains(name)) {
                                groups.add(new PaymentLines(null, lines, Set.of()));
                            }
                        }));
        payments.forEach((id, payment) -> {
            List<StoredLine> lines = linesByPayment.getOrDefault(id, List.of());
            groups.add(new PaymentLines(payment, lines, bookedApart(id, lines)));
        });
        return groups;
    }

    private void loadLines(Set<String> names) {
        Set<String> mentioned = new TreeSet<>();
        for (StoredLine line : SettlementLines.named(sql, account, names)) {
            linesByName.computeIfAbsent(line.name(), first -> new ArrayList<>()).add(line);
            mentioned.add(line.name());
            secondNames(line).forEach(mentioned::add);
        }
        if (!mentioned.isEmpty()) {
            paymentByAlias.putAll(sql.map(
                    "SELECT alias, payment_id FROM aliases WHERE alias = ANY(?) AND account = ?",
                    String.class,
                    String.class,
                    mentioned,
                    account));
        }
    }

    /** The further names under which lines of the same payments may stand. */
    private Set<String> otherNames(Set<String> loaded) {
        Set<String> names = new TreeSet<>();
        List<String> fallbacks = new ArrayList<>();
        for (PaymentSnapshot payment : payments.values()) {
            names.addAll(payment.aliases());
            fallbacks.addAll(payment.providerId() == null ? payment.aliases() : List.of(payment.providerId()));
        }
        names.addAll(sql.list(
                "SELECT name FROM settlement_lines WHERE fallback <> '' AND fallback = ANY(?) AND account = ?",
                String.class,
                fallbacks,
                account));
        names.removeAll(loaded);
        return names;
    }

    /** An API call leads to its payment only until the provider has named that one: a second payment with its ID is a copy. */
    private Optional<String> paymentOf(String name, List<StoredLine> lines) {
        String own = paymentByAlias.get(name);
        if (own != null) {
            return Optional.of(own).filter(payments::containsKey);
        }
        return lines.stream()
                .map(line -> line.line().names().fallback())
                .flatMap(fallback -> known(fallback)
                        .filter(payment -> payment.providerId() == null || fallback.equals(payment.providerId()))
                        .stream())
                .map(PaymentSnapshot::id)
                .min(Comparator.naturalOrder());
    }

    private Set<String> bookedApart(String paymentId, List<StoredLine> lines) {
        return lines.stream()
                .filter(line -> line.kind() == LineKind.CAPTURE
                        && secondNames(line)
                                .anyMatch(name -> known(name)
                                        .filter(other -> !other.id().equals(paymentId)
                                                && name.equals(other.providerId())
                                                && other.payment().totals().captured() > 0)
                                        .isPresent()))
                .map(StoredLine::id)
                .collect(Collectors.toSet());
    }

    private Optional<PaymentSnapshot> known(String alias) {
        return Optional.ofNullable(paymentByAlias.get(alias)).map(payments::get);
    }

    private static Stream<String> secondNames(StoredLine line) {
        return Stream.of(line.line().names().fallback(), line.kind() == LineKind.CAPTURE ? line.movementId() : "")
                .filter(name -> !name.isEmpty());
    }
}

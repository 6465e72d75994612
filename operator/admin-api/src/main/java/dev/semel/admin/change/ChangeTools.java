package dev.semel.admin.change;

import dev.semel.ledger.Books;
import dev.semel.providers.source.Sources;
import dev.semel.reconciliation.Reconciler;
import dev.semel.reconciliation.closing.Closing;
import dev.semel.repair.cases.CaseResolver;
import dev.semel.repair.erasure.Erasure;
import dev.semel.repair.replay.ReplayJob;
import java.util.List;
import java.util.function.Supplier;

/** What changes are made with. {@code backlog} waits for the events in Kafka, and says in words which remain. */
public record ChangeTools(
        Books books,
        Sources sources,
        CaseResolver cases,
        ReplayJob replays,
        Reconciler reconciler,
        Closing closing,
        Erasure erasure,
        Supplier<List<String>> backlog) {}

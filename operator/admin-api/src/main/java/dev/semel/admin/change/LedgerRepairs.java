package dev.semel.admin.change;

import static java.util.Objects.requireNonNull;

import dev.semel.database.Sql;
import dev.semel.database.jobs.Job;
import dev.semel.database.jobs.Jobs;
import dev.semel.database.jobs.RunningJob;
import dev.semel.repair.mend.MendJob;
import dev.semel.repair.mend.MendResult;
import dev.semel.repair.replay.ReplayEffects;
import dev.semel.repair.replay.ReplayJob;
import dev.semel.repair.replay.ReplayRequest;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Stream;

/** The repairs that book payments anew. */
public final class LedgerRepairs {
    private LedgerRepairs() {}

    /** Its range must have an end, or it would take events that nobody was shown. */
    public record Replay(ReplayRequest replay) implements JobChange<ReplayRequest, ReplayJob.Result> {
        @Override
        public String summary() {
            boolean isNarrowed = replay.payment() != null || replay.type() != null || replay.partition() != null;
            return "Replay %s the %s topic into the ledger, from %s until %s%s"
                    .formatted(
                            isNarrowed ? "selected events of" : "all of",
                            replay.from(),
                            replay.since() == null
                                    ? "its beginning"
                                    : replay.since().truncatedTo(ChronoUnit.SECONDS),
                            requireNonNull(replay.until()).truncatedTo(ChronoUnit.SECONDS),
                            replay.source() == null ? "" : ", for " + replay.source());
        }

        @Override
        public Effect preview(ChangeTools tools, String operator, RunningJob job) {
            ReplayJob.Result result = tools.replays().run(job, replay.asDryRun());
            ReplayEffects effects = result.effects();
            return new Effect(
                    effects.balances().stream()
                            .flatMap(shift -> Effect.totals(
                                    shift.source(),
                                    shift.subAccount(),
                                    requireNonNull(shift.currency()),
                                    shift.captured(),
                                    shift.refunded(),
                                    shift.chargedBack()))
                            .toList(),
                    Stream.concat(
                                    Stream.of(
                                            "Events that are new to the ledger: " + effects.added(),
                                            "Payments that change: " + result.changed(),
                                            "Amounts that move to another date: " + effects.redated()),
                                    effects.payments().stream()
                                            .map(payment -> payment.id() + ": "
                                                    + payment.show(
                                                            "to",
                                                            side -> side.state().name()))
                                            .sorted())
                            .toList());
        }

        @Override
        public Job<ReplayRequest, ReplayJob.Result> submit(Sql sql, String operator) {
            return Jobs.submit(sql, ReplayJob.KIND, operator, replay);
        }
    }

    public record MendJournal(boolean amounts) implements JobChange<MendJob.Request, MendResult> {
        @Override
        public String summary() {
            return amounts ? "Mend the journal's dates and amounts" : "Mend the journal's dates";
        }

        @Override
        public Effect preview(ChangeTools tools, String operator, RunningJob job) {
            MendResult result = new MendJob(tools.books()).run(job, new MendJob.Request(true, amounts));
            return new Effect(
                    result.months().stream()
                            .flatMap(month -> Effect.totals(
                                            month.source(),
                                            null,
                                            month.currency(),
                                            month.captured(),
                                            month.refunded(),
                                            month.chargedBack())
                                    .map(moved -> new Effect.Moved(
                                            moved.source(),
                                            null,
                                            moved.of() + " in " + month.month(),
                                            moved.currency(),
                                            moved.amount())))
                            .toList(),
                    List.of(
                            "Payments that are mended: " + result.mended(),
                            "New journal entries: " + result.entries()));
        }

        @Override
        public Job<MendJob.Request, MendResult> submit(Sql sql, String operator) {
            return Jobs.submit(sql, MendJob.KIND, operator, new MendJob.Request(false, amounts));
        }
    }
}

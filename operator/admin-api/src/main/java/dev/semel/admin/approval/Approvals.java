package dev.semel.admin.approval;

import dev.semel.admin.access.Operator;
import dev.semel.admin.access.Operators;
import dev.semel.admin.change.BookChange;
import dev.semel.admin.change.Change;
import dev.semel.admin.change.ChangeTools;
import dev.semel.admin.change.CustomerErasure;
import dev.semel.admin.change.JobChange;
import dev.semel.admin.change.Reasons;
import dev.semel.common.BadInputException;
import dev.semel.common.Json;
import dev.semel.common.OperatorException;
import dev.semel.common.Threads;
import dev.semel.config.ApprovalSettings;
import dev.semel.config.Credentials;
import dev.semel.core.Ids;
import dev.semel.database.Cursor;
import dev.semel.database.Page;
import dev.semel.database.audit.Audit;
import dev.semel.database.audit.AuditFilter;
import dev.semel.database.jobs.Job;
import dev.semel.database.jobs.Jobs;
import dev.semel.repair.erasure.ErasureRequest;
import dev.semel.repair.erasure.ErasureResult;
import dev.semel.web.Problem;
import dev.semel.web.Query;
import dev.semel.web.access.Permission;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Every change of money on a person's word passes through here. With {@code approvals.required} it becomes a request,
 * and {@link AwaitsApprovalException} is thrown in place of its result.
 */
public record Approvals(ApprovalSettings settings, ChangeTools tools, Operators operators) {
    private static final String SWITCHED = "switch approvals";

    /** Most effects are known within this time, and then the caller need not ask again. */
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    public <R> R make(Operator operator, BookChange<R> change) {
        holdIfRequired(operator, change);
        return tools.books().transaction(sql -> change.apply(sql, tools, operator.name()));
    }

    public <Q, R> Job<Q, R> start(Operator operator, JobChange<Q, R> change) {
        holdIfRequired(operator, change);
        return tools.books().transaction(sql -> change.submit(sql, operator.name()));
    }

    /** Returns only if no second person is needed. */
    public void holdIfRequired(Operator operator, Change change) {
        holdOnce(operator, change, UUID.randomUUID().toString());
    }

    /** Like {@link #holdIfRequired}, but asking again on the same occasion leads to the same request. */
    public void holdOnce(Operator operator, Change change, String occasion) {
        if (!settings.required()) {
            return;
        }
        requirePerson(operator, "asking for approval");
        String merchant = change.merchant(tools);
        String fresh = Ids.derive("approval", occasion);
        String id = withStore(store -> store.lockTwin(operator, change)
                .or(() -> store.find(fresh).map(Approval::id))
                .orElseGet(() -> {
                    var step = new ApprovalJob.Step(fresh, change.summary(), operator.name(), null);
                    store.add(
                            fresh,
                            operator,
                            change,
                            merchant,
                            settings.expireAfter(),
                            Jobs.submit(store.sql(), ApprovalJob.ASK, operator.name(), step)
                                    .id());
                    return fresh;
                }));
        Approval approval = awaitBriefly(id);
        if (approval.state() == ApprovalState.REFUSED) {
            throw new BadInputException(String.valueOf(approval.note()));
        }
        throw new AwaitsApprovalException(id);
    }

    /** Erases a customer, or makes a dry run of it. */
    public ErasureResult erase(Operator operator, ErasureRequest request) {
        if (request.merchant() == null && !operator.may(Permission.ERASE, null)) {
            throw operators.refusal(
                    operator,
                    "erasing a customer",
                    "Operator %s is %s, and must name the merchant".formatted(operator.name(), operator.roles()));
        }
        operators.require(operator, Permission.ERASE, request.merchant(), "erasing a customer");
        CustomerErasure change = new CustomerErasure(request);
        if (!request.dryRun()) {
            holdIfRequired(operator, change);
        }
        return tools.books().transaction(sql -> change.apply(sql, tools, operator.name()));
    }

    public Page<Approval> list(Operator operator, @Nullable ApprovalState state, @Nullable Cursor after, int limit) {
        return withStore(store -> store.list(state, operator.merchants(Permission.VIEW), after, limit));
    }

    public Approval find(Operator operator, String id) {
        return withStore(store -> store.find(Query.text("id", id)))
                .filter(found -> operator.may(Permission.VIEW, found.merchant()))
                .orElseThrow(() -> new Problem(404, "No such request. See them with: semel approvals list"));
    }

    public boolean isAskedBy(Approval approval, Operator operator) {
        return tools.books().snapshot(sql -> new ApprovalStore(sql).isAskedBy(approval.id(), operator));
    }

    /** The request is then approved, or still being checked. A refusal is thrown. */
    public Approval approve(Operator operator, String id) {
        Approval approval = find(operator, id);
        String what = "approving " + approval.id();
        operators.require(operator, approval.kind().permission(), approval.merchant(), what);
        requirePerson(operator, what);
        if (isAskedBy(approval, operator)) {
            throw operators.refusal(operator, what, "Nobody approves their own request. Another operator must");
        }
        if (approval.state() == ApprovalState.PENDING && !askerStillMay(approval)) {
            throw operators.refusal(
                    operator,
                    what,
                    approval.askedBy() + " may no longer ask for this. Reject it, and have someone else ask");
        }
        tools.books().run(sql -> {
            var step = new ApprovalJob.Step(id, approval.summary(), approval.askedBy(), approval.effect());
            ApprovalStore store = new ApprovalStore(sql);
            if (approval.effect() == null
                    || !store.agree(
                            id,
                            operator.name(),
                            Jobs.submit(sql, ApprovalJob.APPROVE, operator.name(), step)
                                    .id())) {
                throw notOpen(store, id);
            }
        });
        Approval now = awaitBriefly(id);
        if (now.state() == ApprovalState.REFUSED) {
            throw new OperatorException(String.valueOf(now.note()));
        }
        return now;
    }

    /** Whoever asked may reject it too, to take it back. */
    public Approval reject(Operator operator, String id, @Nullable String reason) {
        Approval approval = find(operator, id);
        operators.require(operator, approval.kind().permission(), approval.merchant(), "rejecting " + approval.id());
        Reasons.checked(reason);
        if (reason != null
                && approval.request() != null
                && approval.kind().read(approval.request().text()) instanceof CustomerErasure erasure) {
            new ErasureRequest(erasure.erasure().customer(), reason, null, false).check();
        }
        return withStore(store -> {
            if (!store.reject(id, operator.name(), reason)) {
                throw notOpen(store, id);
            }
            Audit.record(
                    store.sql(),
                    operator.name(),
                    "reject",
                    new ApprovalStore.Ended(id, ApprovalState.REJECTED, reason));
            return store.find(id).orElseThrow();
        });
    }

    /** Ends what is overdue even while nobody looks. */
    public void tidy() {
        withStore(store -> true);
    }

    /** The setting changes only with a restart, which no reload's entry would show. */
    public void auditSwitch() {
        tools.books().run(sql -> {
            boolean wasRequired =
                    Audit.list(sql, new AuditFilter(Jobs.ITSELF, SWITCHED, null, null), null, 1).data().stream()
                            .anyMatch(entry -> Json.read(entry.details().text(), Switch.class)
                                    .required());
            if (wasRequired != settings.required()) {
                Audit.record(sql, Jobs.ITSELF, SWITCHED, new Switch(settings.required()));
            }
        });
    }

    private record Switch(boolean required) {}

    /** A request that was made with a stolen token must not outlive that token's removal. */
    private boolean askerStillMay(Approval approval) {
        Credentials credentials = operators.credentials();
        String name = approval.askedBy();
        return tools.books().<Boolean>snapshot(sql -> new ApprovalStore(sql).wasAskedByToken(approval.id()))
                ? Optional.ofNullable(credentials.operators().get(name))
                        .filter(token -> Operator.of(token).may(approval.kind().permission(), approval.merchant()))
                        .isPresent()
                : credentials
                        .signOn()
                        .filter(settings -> !settings.blocks(name))
                        .isPresent();
    }

    /** Anyone who can read the data folder is {@code local}, so it could be either of the two people. */
    private void requirePerson(Operator operator, String what) {
        if (operator.name().equals(Credentials.LOCAL)) {
            throw operators.refusal(
                    operator,
                    what,
                    "This needs two people, and the data folder's token is nobody's own. Set SEMEL_TOKEN to your own token");
        }
    }

    private Approval awaitBriefly(String id) {
        long start = System.nanoTime();
        while (true) {
            Approval approval = withStore(store -> store.find(id)).orElseThrow();
            if (!approval.state().isBusy() || System.nanoTime() - start > PATIENCE.toNanos()) {
                return approval;
            }
            Threads.sleep(Duration.ofMillis(100));
        }
    }

    private <T> T withStore(Function<ApprovalStore, T> work) {
        return tools.books().transaction(sql -> {
            ApprovalStore store = new ApprovalStore(sql);
            store.endOverdue().forEach(ended -> Audit.record(sql, Jobs.ITSELF, "request " + ended.state(), ended));
            return work.apply(store);
        });
    }

    private static OperatorException notOpen(ApprovalStore store, String id) {
        Approval approval = store.find(id).orElseThrow();
        return new OperatorException(
                switch (approval.state()) {
                    case PREPARING -> "Its effect is still being worked out. Look at it when that is done";
                    case PENDING -> "It has only now become ready, or has just expired. Look at it again";
                    case CHECKING, APPROVED ->
                        "%s has approved it already, and it runs only once".formatted(approval.decidedBy());
                    case REJECTED -> "%s has rejected it".formatted(approval.decidedBy());
                    case REFUSED -> "It was refused: " + approval.note();
                    case EXPIRED -> "It expired at %s. Ask again if it is still wanted".formatted(approval.expiresAt());
                });
    }
}

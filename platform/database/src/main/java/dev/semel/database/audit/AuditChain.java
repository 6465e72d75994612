package dev.semel.database.audit;

import dev.semel.database.Database;
import dev.semel.database.Sql;
import dev.semel.database.Where;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the audit log in the order of its chain, and checks the chain. */
public final class AuditChain {
    private static final int PAGE = 2_000;
    private static final int LISTED = 100;

    /** One sign of tampering. */
    public record Break(String subject, String detail) {}

    /**
     * What a check found.
     *
     * @param head the head that was checked up to
     * @param breaks the first hundred
     */
    public record AuditVerdict(boolean ok, long entries, String head, List<Break> breaks) {}

    private AuditChain() {}

    public static AuditHead head(Sql sql) {
        return sql.first("SELECT position, hash FROM audit_chain ORDER BY position DESC LIMIT 1", AuditHead.class)
                .orElse(new AuditHead(0, ""));
    }

    /** A page of the links after a position and through another. */
    public static List<AuditLink> links(Sql sql, AuditFilter filter, long after, long through) {
        Where where = filter.where().and("c.position > ? AND c.position <= ?", after, through);
        return sql.list("""
                SELECT c.position, id, at, operator, action, details, c.hash,
                       coalesce((SELECT hash FROM audit_chain WHERE position = c.position - 1), '') AS previous_hash
                FROM audit_chain c JOIN audit ON id = c.entry_id""" + where + "ORDER BY c.position LIMIT " + PAGE, AuditLink.class, where.arguments());
    }

    /** Goes through the whole chain and, if an earlier head is given, looks for it there. */
    public static AuditVerdict check(Database database, @Nullable AuditHead earlier, Runnable progress) {
        AuditHead head = database.snapshot(AuditChain::head);
        List<Break> breaks = new ArrayList<>();
        if (earlier != null) {
            database.snapshot(sql -> lacks(sql, earlier)).ifPresent(breaks::add);
        }
        long entries = 0;
        long reached = 0;
        while (reached < head.position()) {
            progress.run();
            long after = reached;
            List<AuditLink> links = database.snapshot(sql -> links(sql, AuditFilter.NONE, after, head.position()));
            if (links.isEmpty()) {
                breaks.add(removed(reached + 1, head.position()));
                break;
            }
            for (AuditLink link : links) {
                if (breaks.size() < LISTED) {
                    faultOf(link, reached).ifPresent(breaks::add);
                }
                reached = link.position();
            }
            entries += links.size();
        }
        database.withDeadline(Database.LONG_WORK)
                .snapshot(sql -> sql.list("""
                        SELECT id FROM audit WHERE NOT EXISTS (SELECT FROM audit_chain WHERE entry_id = id AND position > 0)
                        ORDER BY id LIMIT ?""", String.class, LISTED))
                .forEach(id -> breaks.add(new Break(
                        "entry " + id, "It is not in the chain: it was slipped in, or its link was removed")));
        return new AuditVerdict(
                breaks.isEmpty(),
                entries,
                head.toString(),
                breaks.stream().limit(LISTED).toList());
    }

    private static Optional<Break> faultOf(AuditLink link, long previous) {
        if (link.position() > previous + 1) {
            return Optional.of(removed(previous + 1, link.position() - 1));
        }
        return link.fitsItsHash()
                ? Optional.empty()
                : Optional.of(new Break(
                        "entry " + link.id(), "It does not fit its hash: it was changed, or the link before it was"));
    }

    private static Break removed(long first, long last) {
        return first == last
                ? new Break("position " + first, "The entry at this place in the chain was removed")
                : new Break(
                        "positions %d to %d".formatted(first, last),
                        "The entries at these places in the chain were removed");
    }

    private static Optional<Break> lacks(Sql sql, AuditHead earlier) {
        Optional<String> hash =
                sql.first("SELECT hash FROM audit_chain WHERE position = ?", String.class, earlier.position());
        if (earlier.position() == 0 || hash.equals(Optional.of(earlier.hash()))) {
            return Optional.empty();
        }
        return Optional.of(
                new Break(
                        "position " + earlier.position(),
                        hash.isEmpty()
                                ? "The log no longer reaches this head: its end was cut off, or an older backup was restored"
                                : "Another hash stands here: the log was written anew or restored, or the head is another installation's"));
    }
}

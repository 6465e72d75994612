package dev.semel.console;

import dev.semel.database.Sql;
import java.time.Duration;
import java.util.Collection;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The console's sessions and failed attempts. They are in the database so that every instance sees the same. */
final class SessionStore {
    /** {@code person} is JSON, and null for a token's session. */
    record StoredSession(String id, @Nullable String person) {}

    private SessionStore() {}

    static void open(Sql sql, String session, Duration lifetime, @Nullable String person) {
        sql.update("DELETE FROM console_sessions WHERE expires_at < now()");
        sql.update(
                "INSERT INTO console_sessions VALUES (?, now() + ? * interval '1 second', ?)",
                session,
                lifetime.toSeconds(),
                person);
    }

    /** The first of these sessions that has not expired. */
    static Optional<StoredSession> find(Sql sql, Collection<String> sessions) {
        return sql.first(
                "SELECT id, person FROM console_sessions WHERE id = ANY(?) AND expires_at > now()",
                StoredSession.class,
                sessions);
    }

    static void close(Sql sql, Collection<String> sessions) {
        sql.update("DELETE FROM console_sessions WHERE id = ANY(?)", sessions);
    }

    /** A client's failures in its current window. Its other attempts wait until the transaction ends. */
    static long lockFailures(Sql sql, String client, Duration window) {
        sql.update("DELETE FROM sign_in_failures WHERE expires_at < now()");
        return sql.number("""
                INSERT INTO sign_in_failures AS stored VALUES (?, 0, now() + ? * interval '1 second')
                ON CONFLICT (client) DO UPDATE SET failures = stored.failures RETURNING failures
                """, client, window.toSeconds());
    }

    static void fail(Sql sql, String client) {
        sql.update("UPDATE sign_in_failures SET failures = failures + 1 WHERE client = ?", client);
    }
}

-- Each link's hash covers an audit entry and the link before it.
CREATE TABLE audit_chain (
    position bigint PRIMARY KEY,
    entry_id bigint NOT NULL UNIQUE,
    hash     text COLLATE "C" NOT NULL
);
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON audit_chain
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

-- The parts are joined by NUL, which no text holds. AuditLink computes the same in Java, for verify.
CREATE FUNCTION link_audit_entry(entry audit) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    last audit_chain;
    nul  bytea := decode('00', 'hex');
BEGIN
    PERFORM pg_advisory_xact_lock(6191789, 0);
    SELECT * INTO last FROM audit_chain ORDER BY position DESC LIMIT 1;
    INSERT INTO audit_chain VALUES (coalesce(last.position, 0) + 1, entry.id, encode(sha256(
        convert_to(coalesce(last.hash, ''), 'UTF8') || nul
        || convert_to(entry.id::text, 'UTF8') || nul
        || convert_to((extract(epoch FROM entry.at) * 1000000)::bigint::text, 'UTF8') || nul
        || convert_to(entry.operator, 'UTF8') || nul
        || convert_to(entry.action, 'UTF8') || nul
        || convert_to(entry.details, 'UTF8')), 'hex'));
END $$;

CREATE FUNCTION link_new_audit_entry() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM link_audit_entry(NEW);
    RETURN NULL;
END $$;

-- Deferred, so that the chain's lock is held only while a transaction commits, however long it ran.
CREATE CONSTRAINT TRIGGER link AFTER INSERT ON audit DEFERRABLE INITIALLY DEFERRED
    FOR EACH ROW EXECUTE FUNCTION link_new_audit_entry();

DO $$
DECLARE
    entry audit;
BEGIN
    FOR entry IN SELECT * FROM audit ORDER BY id LOOP
        PERFORM link_audit_entry(entry);
    END LOOP;
END $$;

CREATE INDEX audit_by_operator ON audit (operator, at);
CREATE INDEX audit_by_action ON audit (action, at);

-- Who signed on through the OpenID provider. Null for a token's session.
ALTER TABLE console_sessions ADD COLUMN person text;

-- Requests that wait for a second person, and what came of them.
CREATE TABLE approvals (
    id         text COLLATE "C" PRIMARY KEY,
    kind       text NOT NULL,
    summary    text NOT NULL,
    -- Null if it may concern any merchant.
    merchant   text,
    -- Null once an erasure's request has ended.
    request    text,
    state      text NOT NULL,
    asked_by   text NOT NULL,
    -- The OpenID provider's ID for the person, which stays when their name changes.
    subject    text,
    asked_at   timestamptz NOT NULL,
    expires_at timestamptz NOT NULL,
    effect     text,
    -- The job that works out the effect, and later the one that checks it and makes the change.
    worker     text COLLATE "C" NOT NULL,
    decided_by text,
    decided_at timestamptz,
    note       text,
    result     text,
    job_id     text COLLATE "C"
);
CREATE INDEX approvals_newest ON approvals (asked_at, id);
CREATE INDEX approvals_open ON approvals (asked_at) WHERE state IN ('PREPARING', 'PENDING', 'CHECKING');

-- While JournalWatch is on, a transaction's new entries are copied to its temporary table.
CREATE FUNCTION watch_entry() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO pg_temp.watched_entries
    VALUES (NEW.account, coalesce(NEW.sub_account, ''), NEW.currency, NEW.debit, NEW.credit, NEW.amount, NEW.occurred_at);
    RETURN NULL;
END $$;
CREATE TRIGGER watch AFTER INSERT ON journal
    FOR EACH ROW WHEN (current_setting('semel.watching', true) = 'on') EXECUTE FUNCTION watch_entry();
CREATE TRIGGER watch AFTER INSERT ON account_journal
    FOR EACH ROW WHEN (current_setting('semel.watching', true) = 'on') EXECUTE FUNCTION watch_entry();

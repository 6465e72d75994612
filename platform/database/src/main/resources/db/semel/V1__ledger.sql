-- Identifiers compare as bytes: faster, and safe from changes in the system's collations.
-- The busy tables have no foreign keys, which would cost a query for each row; `semel verify` checks those links.

-- An account's provider and merchant never change. Its payments are shown under the name in `source`.
CREATE TABLE accounts (
    account  text COLLATE "C" PRIMARY KEY,
    provider text NOT NULL,
    merchant text NOT NULL,
    source   text NOT NULL
);

-- All evidence: webhooks, API replies, look-ups, decisions. The key is kept for good, so nothing is booked twice.
CREATE TABLE events (
    event_id        text COLLATE "C" NOT NULL,
    account         text COLLATE "C" NOT NULL,
    type            text NOT NULL,
    origin          text NOT NULL,
    fingerprint     text NOT NULL,
    outcome         text NOT NULL,
    note            text,
    payment_id      text COLLATE "C",
    facts           text,
    provider_amount bigint,
    occurred_at     timestamptz,
    received_at     timestamptz NOT NULL,
    -- Where the payload lies in Kafka, while it does.
    place           text,
    PRIMARY KEY (event_id, account)
);
CREATE INDEX events_by_payment ON events (payment_id) WHERE payment_id IS NOT NULL;

-- Apart from events, because a note of a repeat can overtake the event itself.
CREATE TABLE repeats (
    event_id   text COLLATE "C" NOT NULL,
    account    text COLLATE "C" NOT NULL,
    duplicates bigint NOT NULL,
    last_at    timestamptz NOT NULL,
    PRIMARY KEY (event_id, account)
) WITH (fillfactor = 90);

-- Every ID by which a provider names a payment: its own, its charges', refunds' and disputes'.
CREATE TABLE aliases (
    alias      text COLLATE "C" NOT NULL,
    account    text COLLATE "C" NOT NULL,
    payment_id text COLLATE "C" NOT NULL,
    PRIMARY KEY (alias, account)
);

-- Derived from the facts in events, and from nothing else.
CREATE TABLE payments (
    id              text COLLATE "C" PRIMARY KEY,
    account         text COLLATE "C" NOT NULL,
    provider_id     text COLLATE "C",
    link            text NOT NULL,
    -- False while it only holds facts that wait for a link, after a merge, and when no fact is left.
    listed          boolean NOT NULL,
    merged_into     text COLLATE "C",
    state           text NOT NULL,
    currency        text,
    amount          bigint NOT NULL CHECK (amount >= 0),
    captured        bigint NOT NULL CHECK (captured >= 0),
    refunded        bigint NOT NULL CHECK (refunded >= 0),
    charged_back    bigint NOT NULL CHECK (charged_back >= 0),
    sub_account     text COLLATE "C",
    order_id        text COLLATE "C",
    idempotency_key text COLLATE "C",
    invoice_id      text COLLATE "C",
    subscription_id text COLLATE "C",
    customer_id     text COLLATE "C",
    -- Refunds, disputes, doubts and aliases, as JSON.
    details         text NOT NULL,
    doubtful_since  timestamptz,
    version         bigint NOT NULL,
    created_at      timestamptz NOT NULL,
    updated_at      timestamptz NOT NULL
) WITH (fillfactor = 90);
CREATE INDEX payments_newest ON payments (account, created_at, id) WHERE listed;
-- Most payments succeed, and payments_newest finds those at once.
CREATE INDEX payments_by_state ON payments (account, state, created_at, id) WHERE listed AND state <> 'SUCCEEDED';
CREATE INDEX payments_by_order ON payments (order_id) WHERE order_id IS NOT NULL;
CREATE INDEX payments_by_key ON payments (idempotency_key) WHERE idempotency_key IS NOT NULL;
CREATE INDEX payments_by_invoice ON payments (invoice_id) WHERE invoice_id IS NOT NULL;
CREATE INDEX payments_by_subscription ON payments (subscription_id) WHERE subscription_id IS NOT NULL;
CREATE INDEX payments_by_customer ON payments (customer_id) WHERE customer_id IS NOT NULL;
CREATE INDEX payments_merged ON payments (merged_into) WHERE merged_into IS NOT NULL;
CREATE INDEX payments_doubtful ON payments (doubtful_since) WHERE doubtful_since IS NOT NULL;

CREATE TABLE invoices (
    invoice_id      text COLLATE "C" NOT NULL,
    account         text COLLATE "C" NOT NULL,
    subscription_id text COLLATE "C" NOT NULL,
    PRIMARY KEY (invoice_id, account)
);
CREATE INDEX invoices_by_subscription ON invoices (subscription_id);

CREATE TABLE transitions (
    payment_id text COLLATE "C" NOT NULL,
    version    bigint NOT NULL,
    from_state text,
    to_state   text NOT NULL,
    cause      text NOT NULL,
    event_id   text NOT NULL,
    booked_at  timestamptz NOT NULL,
    PRIMARY KEY (payment_id, version)
);

-- A row debits one account and credits another with one amount, so the journal cannot be out of balance.
CREATE TABLE journal (
    payment_id  text COLLATE "C" NOT NULL,
    version     bigint NOT NULL,
    line        integer NOT NULL,
    account     text COLLATE "C" NOT NULL,
    sub_account text COLLATE "C",
    movement    text NOT NULL,
    reversal    boolean NOT NULL,
    debit       text NOT NULL,
    credit      text NOT NULL CHECK (credit <> debit),
    amount      bigint NOT NULL CHECK (amount > 0),
    currency    text COLLATE "C" NOT NULL,
    cause       text NOT NULL,
    event_id    text NOT NULL,
    occurred_at timestamptz NOT NULL,
    booked_at   timestamptz NOT NULL,
    PRIMARY KEY (payment_id, version, line)
);
CREATE INDEX journal_by_occurrence ON journal (occurred_at);
CREATE INDEX journal_by_booking ON journal (booked_at);

CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION '% is append-only: a correction is a new row', TG_TABLE_NAME;
END $$;

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON journal
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON transitions
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

-- The journal summed by UTC day. Writers use different shards, so they seldom wait for the same row.
CREATE TABLE daily_balances (
    account      text COLLATE "C" NOT NULL,
    sub_account  text COLLATE "C" NOT NULL,
    currency     text COLLATE "C" NOT NULL,
    occurred_on  date NOT NULL,
    booked_on    date NOT NULL,
    shard        smallint NOT NULL,
    captured     numeric NOT NULL,
    refunded     numeric NOT NULL,
    charged_back numeric NOT NULL,
    PRIMARY KEY (account, sub_account, currency, occurred_on, booked_on, shard)
) WITH (fillfactor = 50);

CREATE FUNCTION roll_up_journal() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    INSERT INTO daily_balances AS total
    SELECT account, coalesce(sub_account, ''), currency,
           (occurred_at AT TIME ZONE 'UTC')::date, (booked_at AT TIME ZONE 'UTC')::date, pg_backend_pid() % 8,
           coalesce(sum(signed) FILTER (WHERE movement = 'CAPTURE'), 0),
           coalesce(sum(signed) FILTER (WHERE movement = 'REFUND'), 0),
           coalesce(sum(signed) FILTER (WHERE movement = 'CHARGEBACK'), 0)
    FROM added, LATERAL (SELECT CASE WHEN reversal THEN -amount ELSE amount END AS signed) entry
    GROUP BY 1, 2, 3, 4, 5
    ORDER BY 1, 2, 3, 4, 5
    ON CONFLICT (account, sub_account, currency, occurred_on, booked_on, shard) DO UPDATE
    SET captured = total.captured + excluded.captured,
        refunded = total.refunded + excluded.refunded,
        charged_back = total.charged_back + excluded.charged_back;
    RETURN NULL;
END $$;

CREATE TRIGGER roll_up AFTER INSERT ON journal REFERENCING NEW TABLE AS added
    FOR EACH STATEMENT EXECUTE FUNCTION roll_up_journal();

-- Whatever needs a person. Evidence holds facts and places in Kafka, never a payload.
CREATE TABLE cases (
    id         text COLLATE "C" PRIMARY KEY,
    kind       text NOT NULL,
    state      text NOT NULL DEFAULT 'OPEN',
    account    text COLLATE "C" NOT NULL,
    event_id   text COLLATE "C",
    payment_id text COLLATE "C",
    summary    text NOT NULL,
    evidence   text NOT NULL,
    opened_at  timestamptz NOT NULL,
    closed_at  timestamptz,
    closed_by  text,
    reason     text,
    CHECK ((state = 'OPEN') = (closed_at IS NULL AND closed_by IS NULL AND reason IS NULL))
);
CREATE INDEX cases_newest ON cases (state, opened_at, id);
CREATE INDEX cases_by_payment ON cases (payment_id) WHERE payment_id IS NOT NULL;
CREATE INDEX cases_by_event ON cases (event_id) WHERE event_id IS NOT NULL;

-- How far the ledger has read Kafka. It moves in the transaction that books what was read.
CREATE TABLE positions (
    topic         text NOT NULL,
    partition     integer NOT NULL,
    topic_id      text NOT NULL,
    next_offset   bigint NOT NULL,
    -- A Kafka restored from a backup keeps its topic IDs, so the last record is checked too.
    last_offset   bigint,
    last_identity text,
    PRIMARY KEY (topic, partition)
) WITH (fillfactor = 20);

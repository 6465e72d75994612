-- When Semel began to receive an account's events. A new start has yet to reach the payments that are in doubt.
ALTER TABLE accounts ADD start timestamptz, ADD start_is_new boolean NOT NULL DEFAULT false;

-- A source's own handler. Whoever changes its deliveries locks this row first.
CREATE TABLE handlers (
    id                bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    source            text NOT NULL,
    account           text COLLATE "C" NOT NULL,
    -- Events received before this are not forwarded.
    since             timestamptz NOT NULL,
    paused_at         timestamptz,
    -- The handler asked for quiet until then.
    held_until        timestamptz,
    down              boolean NOT NULL DEFAULT false,
    last_error        text,
    last_error_at     timestamptz,
    last_delivered_at timestamptz,
    -- One process at a time sends to a handler.
    sender            text,
    lease_until       timestamptz NOT NULL DEFAULT '-infinity',
    UNIQUE (source, account)
) WITH (fillfactor = 20);

-- How far the clean topic has been queued for a handler. It moves in the transaction that queues.
CREATE TABLE handler_positions (
    handler       bigint NOT NULL,
    partition     bigint NOT NULL,
    topic_id      text NOT NULL,
    next_offset   bigint NOT NULL,
    -- A Kafka restored from a backup keeps its topic IDs, so the last record is checked too.
    last_offset   bigint,
    last_event_id text,
    PRIMARY KEY (handler, partition)
) WITH (fillfactor = 20);

-- An event on its way to a handler. The payload stays in Kafka. The key is kept for good, so nothing is queued twice.
CREATE TABLE deliveries (
    event_id      text COLLATE "C" NOT NULL,
    handler       bigint NOT NULL,
    type          text NOT NULL,
    -- The payment, within which events go in the order of their offsets.
    lane          text COLLATE "C" NOT NULL,
    partition     bigint NOT NULL,
    record_offset bigint NOT NULL,
    state         text NOT NULL DEFAULT 'WAITING',
    queued_at     timestamptz NOT NULL,
    -- Set only on the first of a lane, so finding work never reads the events that wait behind it.
    due_at        timestamptz,
    -- These two count from when it was last queued.
    failures      bigint NOT NULL DEFAULT 0,
    failing_since timestamptz,
    case_id       text COLLATE "C",
    attempts      bigint NOT NULL DEFAULT 0,
    -- The latest attempts, as JSON.
    latest        text NOT NULL DEFAULT '[]',
    PRIMARY KEY (event_id, handler)
);
CREATE INDEX deliveries_by_lane ON deliveries (handler, lane, record_offset) WHERE state IN ('WAITING', 'FAILED');
CREATE INDEX deliveries_due_first ON deliveries (handler, due_at) WHERE due_at IS NOT NULL AND failures = 0;
CREATE INDEX deliveries_due_again ON deliveries (handler, due_at) WHERE due_at IS NOT NULL AND failures > 0;
CREATE INDEX deliveries_with_case ON deliveries (handler) WHERE case_id IS NOT NULL;

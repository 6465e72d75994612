-- Changes on their way to Kafka. A row holds all of one batch's, and is deleted once Kafka has them.
CREATE TABLE outbox (
    id       bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    added_at timestamptz NOT NULL,
    size     integer NOT NULL,
    changes  bytea NOT NULL
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 500, vacuum_truncate = off, toast.vacuum_truncate = off);
ALTER TABLE outbox ALTER changes SET STORAGE EXTERNAL;

-- Kafka keeps the same count of rounds. If its count is ahead, this database was restored from a backup.
CREATE TABLE relay (
    only_row       boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    rounds         bigint NOT NULL,
    -- After a restore, new versions lie above this, and so above any that were published before.
    version_floor  bigint NOT NULL,
    -- After a restore, the offsets that the ledger must reach before the API takes writes.
    catching_up_to text
) WITH (fillfactor = 10);
INSERT INTO relay (rounds, version_floor) VALUES (0, 0);

-- Events that wait for the provider's API to supply their amounts.
CREATE TABLE incomplete_events (
    event_id text COLLATE "C" NOT NULL,
    account  text COLLATE "C" NOT NULL,
    place    text NOT NULL,
    asks     integer NOT NULL DEFAULT 0,
    next_at  timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (event_id, account)
);
CREATE INDEX incomplete_events_due ON incomplete_events (next_at);

-- What a running job has met already, where that would not fit in memory.
CREATE TABLE job_marks (
    job_id text COLLATE "C" NOT NULL,
    key    text COLLATE "C" NOT NULL,
    note   text NOT NULL,
    PRIMARY KEY (job_id, key)
);

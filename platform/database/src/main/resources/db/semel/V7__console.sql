-- The ID is a digest of the browser's cookie with the operator's token, so a row is useless without both.
CREATE TABLE console_sessions (
    id         text COLLATE "C" PRIMARY KEY,
    expires_at timestamptz NOT NULL
);

-- Wrong tokens, by a digest of the address that they came from. A row goes when its wait is over.
CREATE TABLE sign_in_failures (
    client     text COLLATE "C" PRIMARY KEY,
    failures   integer NOT NULL,
    expires_at timestamptz NOT NULL
);

-- What passed through the whole deployment in each ten seconds of the last day, for the console's charts.
CREATE TABLE flow_samples (
    at         timestamptz PRIMARY KEY,
    deliveries bigint NOT NULL,
    refusals   bigint NOT NULL,
    examined   bigint NOT NULL,
    events     bigint NOT NULL,
    duplicates bigint NOT NULL,
    -- From receipt to the ledger: the sum over the events, and the longest.
    waited_ms  bigint NOT NULL,
    slowest_ms bigint NOT NULL
) WITH (fillfactor = 70);

-- The last reading of each running total. Every api instance reads them, and only the first to do so adds the rise.
CREATE TABLE flow_totals (
    name  text COLLATE "C" PRIMARY KEY,
    total bigint NOT NULL,
    at    timestamptz NOT NULL
) WITH (fillfactor = 20);

CREATE INDEX cases_by_kind ON cases (state, kind, opened_at, id);
CREATE INDEX cases_by_account ON cases (state, account, opened_at, id);
CREATE INDEX jobs_by_kind ON jobs (kind, created_at, id);

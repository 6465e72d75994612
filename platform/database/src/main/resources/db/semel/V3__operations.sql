-- The primary key is the claim: whoever inserts the row does the work.
CREATE TABLE idempotency_keys (
    merchant     text COLLATE "C" NOT NULL,
    key          text COLLATE "C" NOT NULL,
    operation_id text COLLATE "C" NOT NULL,
    -- A digest of each field of the request, so that a reuse can be told what differs.
    fingerprint  text NOT NULL,
    answer       text,
    claimed_at   timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (merchant, key)
);
CREATE INDEX idempotency_keys_oldest ON idempotency_keys (claimed_at);

-- A call to a provider, committed before its first send and kept for good.
CREATE TABLE operations (
    id              text COLLATE "C" PRIMARY KEY,
    account         text COLLATE "C" NOT NULL,
    payment_id      text COLLATE "C" NOT NULL,
    idempotency_key text COLLATE "C" NOT NULL,
    split           boolean NOT NULL,
    captured_before bigint NOT NULL,
    instruction     text NOT NULL,
    call            text NOT NULL,
    created_at      timestamptz NOT NULL,
    state           text NOT NULL,
    unresolved      boolean NOT NULL GENERATED ALWAYS AS (state NOT IN ('SUCCEEDED', 'FAILED', 'NOT_RUN')) STORED,
    resendable      boolean NOT NULL DEFAULT true,
    failure         text,
    next_action     text,
    asks            integer NOT NULL DEFAULT 0,
    -- Null once the schedule has ended.
    next_at         timestamptz,
    -- Set when its payment changes, which may have settled it.
    woken           boolean NOT NULL DEFAULT false,
    -- Rises with each holder, so that an earlier one cannot claim that nothing was sent.
    lease           bigint NOT NULL DEFAULT 1,
    lease_until     timestamptz NOT NULL
);
CREATE INDEX operations_by_payment ON operations (payment_id);
CREATE INDEX operations_by_key ON operations (idempotency_key);
CREATE INDEX operations_unresolved ON operations (payment_id) WHERE unresolved;
CREATE INDEX operations_due ON operations (next_at) WHERE unresolved;
CREATE INDEX operations_woken ON operations (id) WHERE unresolved AND woken;

-- Each time that the provider was asked, and what came of it.
CREATE TABLE attempts (
    operation_id text COLLATE "C" NOT NULL,
    at           timestamptz NOT NULL,
    action       text NOT NULL,
    outcome      text NOT NULL
);
CREATE INDEX attempts_by_operation ON attempts (operation_id, at);

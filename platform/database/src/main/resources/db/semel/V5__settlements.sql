-- Each line of the providers' settlement reports, once. Text that a line lacks is empty.
-- A line finds its payment through `aliases` each time, so a late link or a merge needs no change here.
CREATE TABLE settlement_lines (
    -- A digest of what identifies the row, with -2, -3 and so on for its repeats within one file.
    id               text COLLATE "C" PRIMARY KEY,
    account          text COLLATE "C" NOT NULL,
    kind             text NOT NULL,
    type             text NOT NULL,
    name             text COLLATE "C" NOT NULL,
    link             text NOT NULL,
    fallback         text COLLATE "C" NOT NULL,
    movement_id      text COLLATE "C" NOT NULL,
    sub_account      text COLLATE "C" NOT NULL,
    order_id         text NOT NULL,
    occurred_at      timestamptz NOT NULL,
    -- In the payment's own currency.
    amount           bigint NOT NULL,
    currency         text COLLATE "C" NOT NULL,
    -- In the currency of the merchant's balance.
    settled_currency text COLLATE "C" NOT NULL,
    gross            bigint NOT NULL,
    fee              bigint NOT NULL,
    net              bigint NOT NULL,
    payout           text COLLATE "C" NOT NULL,
    dispute_step     integer NOT NULL,
    detail           integer NOT NULL,
    file             text NOT NULL,
    number           bigint NOT NULL,
    imported_at      timestamptz NOT NULL
);
CREATE INDEX settlement_lines_by_name ON settlement_lines (name) WHERE name <> '';
CREATE INDEX settlement_lines_by_fallback ON settlement_lines (fallback) WHERE fallback <> '';

-- The times that the imported reports cover.
CREATE TABLE settlement_periods (
    account     text COLLATE "C" NOT NULL,
    sub_account text COLLATE "C" NOT NULL,
    first_at    timestamptz NOT NULL,
    last_at     timestamptz NOT NULL,
    PRIMARY KEY (account, sub_account, first_at)
);

-- Where the reports and the ledger differ now. The ID is the case's; a line from before its source's start has no case.
CREATE TABLE settlement_findings (
    id            text COLLATE "C" PRIMARY KEY,
    account       text COLLATE "C" NOT NULL,
    line_id       text COLLATE "C",
    -- False where the line itself is matched, and only shows the way to a fault in the ledger.
    blames_line   boolean NOT NULL,
    payment_id    text COLLATE "C",
    sub_account   text COLLATE "C" NOT NULL,
    occurred_at   timestamptz NOT NULL,
    found_at      timestamptz NOT NULL
);
CREATE INDEX settlement_findings_by_line ON settlement_findings (line_id) WHERE line_id IS NOT NULL;
CREATE INDEX settlement_findings_by_payment ON settlement_findings (payment_id) WHERE payment_id IS NOT NULL;

-- What is to be compared: the lines with a name, one line, or a payment. The weight is its number of lines.
CREATE TABLE settlement_queue (
    account    text COLLATE "C" NOT NULL,
    id         bigint GENERATED ALWAYS AS IDENTITY,
    name       text,
    line_id    text,
    payment_id text,
    weight     integer NOT NULL DEFAULT 1,
    PRIMARY KEY (account, id)
);

-- How far an account's journal, by each of its times, and its findings have been looked at again.
CREATE TABLE settlement_sweeps (
    account          text COLLATE "C" PRIMARY KEY,
    booked_through   timestamptz NOT NULL,
    occurred_through timestamptz NOT NULL,
    last_finding     text COLLATE "C" NOT NULL DEFAULT ''
) WITH (fillfactor = 20);

-- One run of `semel reconcile`, under its job's ID: its files' rows, and what it found. They expire together.
CREATE TABLE reconciliations (
    id         text COLLATE "C" PRIMARY KEY,
    created_at timestamptz NOT NULL
);

CREATE TABLE reconciliation_rows (
    run      text COLLATE "C" NOT NULL,
    position bigint NOT NULL,
    file     text NOT NULL,
    number   bigint NOT NULL,
    line_id  text COLLATE "C" NOT NULL,
    PRIMARY KEY (run, position)
);

CREATE TABLE reconciliation_results (
    run          text COLLATE "C" NOT NULL,
    position     bigint NOT NULL,
    row_position bigint,
    blames_line  boolean NOT NULL,
    case_id      text COLLATE "C",
    is_open      boolean NOT NULL,
    PRIMARY KEY (run, position)
);
CREATE INDEX reconciliation_results_by_row ON reconciliation_results (run, row_position) WHERE blames_line;

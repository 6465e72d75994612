-- For each payment of an import, what its event held before. `turn` orders the imports of one payment.
CREATE TABLE imported_rows (
    event_id            text COLLATE "C" NOT NULL,
    account             text COLLATE "C" NOT NULL,
    turn                integer NOT NULL,
    job                 text COLLATE "C" NOT NULL,
    earlier_fingerprint text NOT NULL,
    earlier_facts       text NOT NULL,
    PRIMARY KEY (event_id, account, turn)
);
CREATE INDEX imported_rows_by_job ON imported_rows (job, event_id);

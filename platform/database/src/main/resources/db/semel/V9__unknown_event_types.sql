-- How many stored events have a type that their provider's adapter does not list.
CREATE TABLE unknown_event_types (
    account       text COLLATE "C" NOT NULL,
    type          text COLLATE "C" NOT NULL,
    events        bigint NOT NULL,
    last_event_id text NOT NULL,
    last_at       timestamptz NOT NULL,
    PRIMARY KEY (account, type)
);

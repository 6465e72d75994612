-- Whether API writes are held because the books may lack payments.
CREATE TABLE write_hold (
    only_row   boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    -- Null while writes are taken.
    since      timestamptz,
    restored   boolean NOT NULL DEFAULT false,
    skipped    boolean NOT NULL DEFAULT false,
    waits_for  text,
    -- Where the raw and changes topics ended when this database was last known to be current. A backup keeps them.
    topic_ends text,
    -- The object IDs of this database and this table. Restoring a dump, or copying the database, changes them.
    object_ids text
) WITH (fillfactor = 10);
INSERT INTO write_hold DEFAULT VALUES;

-- Payments that the changes topic announced after a backup was taken. They keep their orders closed until their webhooks come.
CREATE TABLE forgotten_payments (
    id          text COLLATE "C" PRIMARY KEY,
    account     text COLLATE "C" NOT NULL,
    provider_id text COLLATE "C",
    order_id    text COLLATE "C" NOT NULL,
    state       text NOT NULL
);
CREATE INDEX forgotten_payments_order ON forgotten_payments (order_id);

-- Those that the books do not yet hold under their order, in the newest state that is known.
CREATE VIEW missing_payments AS
SELECT f.id, f.account, f.provider_id, f.order_id, coalesce(p.state, f.state) AS state
FROM forgotten_payments f
LEFT JOIN aliases a ON a.alias = f.provider_id AND a.account = f.account
LEFT JOIN payments p ON p.id = coalesce(a.payment_id, f.id) AND p.listed
WHERE p.order_id IS DISTINCT FROM f.order_id AND coalesce(p.state, f.state) NOT IN ('FAILED', 'CANCELED');

-- Whoever books an event that names an invoice locks its row here. So the event that ties the invoice to its
-- subscription and the one that ties it to a payment cannot miss each other.
CREATE TABLE invoice_locks (
    invoice_id text COLLATE "C" NOT NULL,
    account    text COLLATE "C" NOT NULL,
    PRIMARY KEY (invoice_id, account)
);

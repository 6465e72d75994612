-- The customers whose ID is left out of whatever is booked. An empty merchant stands for all.
CREATE TABLE erased_customers (
    digest    text COLLATE "C" NOT NULL,
    merchant  text NOT NULL,
    erased_at timestamptz NOT NULL,
    PRIMARY KEY (digest, merchant)
);

-- Its customer was erased, so what it holds about them goes as soon as it is settled.
ALTER TABLE operations ADD erased boolean NOT NULL DEFAULT false;

-- An erasure must see every write that does not see the erasure, and must not hold up other customers' payments while it
-- searches. So it locks its own customer until it commits, and then waits once for the writers that began before.
CREATE FUNCTION begin_erasure(customer text) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_advisory_xact_lock(6191139, hashtext(customer) & 2147483647);
    BEGIN
        PERFORM pg_advisory_xact_lock(6191138, 0);
        -- Only a rollback releases such a lock early.
        RAISE SQLSTATE 'SE001';
    EXCEPTION WHEN SQLSTATE 'SE001' THEN
    END;
END $$;

-- A writer calls this before it stores customers' IDs. It locks only those that are being erased, because a lock for each
-- customer of a batch would fill the server's lock table. Each statement reads with a newer snapshot than the one before.
CREATE FUNCTION erased_among(customers text[]) RETURNS TABLE (account text, digest text)
LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    PERFORM pg_advisory_xact_lock_shared(6191138, 0);
    PERFORM pg_advisory_xact_lock_shared(6191139, objid::integer) FROM pg_locks
    WHERE locktype = 'advisory' AND classid = 6191139 AND objsubid = 2 AND mode = 'ExclusiveLock'
      AND objid::bigint IN (SELECT hashtext(customer) & 2147483647 FROM unnest(customers) customer);
    RETURN QUERY SELECT a.account, e.digest FROM erased_customers e JOIN accounts a ON e.merchant IN ('', a.merchant)
                 WHERE e.digest = ANY(customers);
END $$;

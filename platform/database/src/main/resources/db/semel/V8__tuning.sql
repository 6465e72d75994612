-- A growing table is analysed every minute, and the default sample of 30,000 rows then costs nearly as much as the booking.
-- These tables are read by their keys, for which a tenth of that sample plans as well.
DO $$
DECLARE
    busy record;
BEGIN
    FOR busy IN
        SELECT attrelid::regclass AS owner, attname AS name FROM pg_attribute
        WHERE attrelid = ANY ('{events,repeats,aliases,payments,transitions,journal,job_marks}'::regclass[]) AND attnum > 0 AND NOT attisdropped
    LOOP
        EXECUTE format('ALTER TABLE %s ALTER %I SET STATISTICS 10', busy.owner, busy.name);
    END LOOP;
END $$;

-- These only grow, so a vacuum has nothing to reclaim, and by default one would follow every fifth of growth.
ALTER TABLE events SET (autovacuum_vacuum_insert_threshold = 2000000);
ALTER TABLE aliases SET (autovacuum_vacuum_insert_threshold = 2000000);
ALTER TABLE repeats SET (autovacuum_vacuum_insert_threshold = 2000000);
ALTER TABLE transitions SET (autovacuum_vacuum_insert_threshold = 2000000);
ALTER TABLE journal SET (autovacuum_vacuum_insert_threshold = 2000000);

-- A batch's changes repeat one another, and every byte of them goes through the WAL.
DO $$
BEGIN
    ALTER TABLE outbox ALTER changes SET COMPRESSION lz4, ALTER changes SET STORAGE EXTENDED;
EXCEPTION WHEN feature_not_supported THEN
    -- This server was built without lz4, and its other method costs more than it saves.
END $$;

-- As for the other busy tables: by default a vacuum would follow every fifth of growth, and read each of this table's indexes.
ALTER TABLE payments SET (autovacuum_vacuum_insert_threshold = 2000000);

-- What operators did, and in whose name.
CREATE TABLE audit (
    id       bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    at       timestamptz NOT NULL,
    operator text NOT NULL,
    action   text NOT NULL,
    details  text NOT NULL
);
CREATE INDEX audit_newest ON audit (at, id);
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON audit
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

-- Long work. Whoever holds the lease runs it, and the next holder goes on from the checkpoint.
CREATE TABLE jobs (
    id          text COLLATE "C" PRIMARY KEY,
    kind        text NOT NULL,
    state       text NOT NULL DEFAULT 'RUNNING',
    operator    text NOT NULL,
    request     text NOT NULL,
    checkpoint  text,
    done        bigint NOT NULL DEFAULT 0,
    total       bigint NOT NULL DEFAULT 0,
    result      text,
    error       text,
    -- Rises with each holder of the lease, so that an earlier one cannot commit.
    attempt     bigint NOT NULL DEFAULT 0,
    lease_until timestamptz NOT NULL DEFAULT '-infinity',
    created_at  timestamptz NOT NULL,
    updated_at  timestamptz NOT NULL
);
CREATE INDEX jobs_newest ON jobs (created_at, id);
CREATE INDEX jobs_running ON jobs (created_at) WHERE state = 'RUNNING';

-- A file on its way to a job. It may hold personal data, so it stays out of the write-ahead log and goes with its job.
CREATE UNLOGGED TABLE uploads (
    id       text COLLATE "C" NOT NULL,
    piece    integer NOT NULL,
    content  bytea NOT NULL,
    added_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (id, piece)
);
ALTER TABLE uploads ALTER content SET STORAGE EXTERNAL;

-- What a job keeps on the node that it writes to. Positions are log positions of the job's other node.

CREATE TABLE tandem.checkpoint (
    job          text PRIMARY KEY,
    epoch        bigint  NOT NULL,
    definition   text    NOT NULL, -- the settings that the stored state depends on
    ready        boolean NOT NULL, -- false until the first start has created the schema
    applied      bigint  NOT NULL,
    applied_time bigint  NOT NULL,
    floor        bigint  NOT NULL,
    floor_time   bigint  NOT NULL,
    resume       text    NOT NULL, -- what the source needs beside the floor to go on from there
    witness      bigint  NOT NULL  -- a number that the source has stored, and that only a restore can lower
);

CREATE TABLE tandem.applied_batch (
    job          text,
    barrier      bigint, -- a position in this node's own log
    applied      bigint NOT NULL,
    applied_time bigint NOT NULL,
    PRIMARY KEY (job, barrier)
);

CREATE TABLE tandem.source_object (
    job         text,
    id          text,
    description text    NOT NULL,
    deferred    boolean NOT NULL, -- to be created here once the rows have arrived
    PRIMARY KEY (job, id)
);

CREATE TABLE tandem.table_state (
    job       text,
    table_id  text,
    status    text    NOT NULL,
    flowing   boolean NOT NULL,
    copy_mode text    NOT NULL,
    planned   boolean NOT NULL,
    drifted   boolean NOT NULL,
    reason    text    NOT NULL,
    PRIMARY KEY (job, table_id)
);

CREATE TABLE tandem.copy_chunk (
    job        text,
    table_id   text,
    ordinal    integer,
    key_column text,
    above      text,
    up_to      text,
    PRIMARY KEY (job, table_id, ordinal)
);

-- Events that are held, wait behind one or have failed, and decisions on them that are yet to be carried out.
CREATE TABLE tandem.ddl_event (
    job     text,
    id      text,
    arrival bigint GENERATED ALWAYS AS IDENTITY,
    record  text NOT NULL,
    PRIMARY KEY (job, id)
);

CREATE TABLE tandem.conflict (
    job         text        NOT NULL,
    recorded_at timestamptz NOT NULL DEFAULT now(),
    table_name  text        NOT NULL,
    reason      text        NOT NULL,
    written_on  text        NOT NULL,
    operation   text        NOT NULL,
    lost_row    text        NOT NULL,
    kept_row    text,                 -- what this node had under the key instead
    state       text        NOT NULL,
    written_at  bigint      NOT NULL, -- microseconds since 1970, or 0
    table_id    text        NOT NULL,
    place       text        NOT NULL, -- the table and the key, as JSON
    digest      text        NOT NULL, -- of the place
    rivals      text        NOT NULL,
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY
);
CREATE INDEX ON tandem.conflict (recorded_at);
CREATE INDEX ON tandem.conflict (job, state, digest) WHERE state IN ('parked', 'settling');

-- What the source's DDL did between the floor and the applied position, where the log alone would not tell a second time.
CREATE TABLE tandem.ddl_trail (
    job      text,
    position bigint,
    steps    text NOT NULL,
    PRIMARY KEY (job, position)
);

CREATE TABLE tandem.note (
    job   text,
    name  text,
    value text NOT NULL,
    PRIMARY KEY (job, name)
);

CREATE TABLE tandem.marker (job text NOT NULL);
ALTER TABLE tandem.marker REPLICA IDENTITY FULL;

CREATE TABLE tandem.sequence_range (
    sequence_id oid PRIMARY KEY,
    job         text    NOT NULL,
    is_upper    boolean NOT NULL,
    base        bigint  NOT NULL, -- the counter's value when its range was split
    low         numeric,
    high        numeric,
    last_seen   bigint
);

-- With more than two nodes, the upper half of each sequence is cut into lanes.
CREATE TABLE tandem.lane (number integer NOT NULL, lanes integer NOT NULL);
INSERT INTO tandem.lane VALUES (0, 1);
ALTER TABLE tandem.lane REPLICA IDENTITY FULL;

-- What a job keeps on the node that it reads from.

CREATE TABLE tandem.capture (
    job         text PRIMARY KEY,
    publication name    NOT NULL,
    included    text    NOT NULL,
    excluded    text    NOT NULL,
    two_way     boolean NOT NULL,
    job_user    name    NOT NULL,
    counted     text    NOT NULL -- the tables that have counter columns
);

CREATE TABLE tandem.member (
    table_id     oid PRIMARY KEY,
    key_index    oid,
    own_identity "char", -- the owner's REPLICA IDENTITY, while we have replaced it with FULL
    own_index    oid
);

CREATE TABLE tandem.ddl_log (
    id     bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    record jsonb NOT NULL
);

CREATE TABLE tandem.secret (value text NOT NULL);
INSERT INTO tandem.secret VALUES (pg_catalog.gen_random_uuid());

-- For a role named tandem, "$user" in the search path has just come to mean this schema, where its tables would not be replicated.
DO $$
DECLARE
    path text := (SELECT reset_val FROM pg_catalog.pg_settings WHERE name = 'search_path');
BEGIN
    IF session_user = 'tandem' AND path ~ '^"\$user",' THEN
        EXECUTE pg_catalog.format('ALTER ROLE tandem IN DATABASE %I SET search_path = %s',
            pg_catalog.current_database(), pg_catalog.regexp_replace(path, '^"\$user",', ''));
    END IF;
END $$;

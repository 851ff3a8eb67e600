-- A job of tandem.yml has no definition here. "pins" are its source's columns as of the last edit, in JSON.
CREATE TABLE job (
    name        text PRIMARY KEY,
    origin      text NOT NULL,
    definition  text,
    fingerprint text NOT NULL,
    edited_at   text NOT NULL,
    pins        text NOT NULL
);

CREATE TABLE job_run (
    job        text    NOT NULL,
    number     integer NOT NULL,
    state      text    NOT NULL,
    process    text    NOT NULL,
    started_at text    NOT NULL,
    heard_at   text    NOT NULL,
    stop_asked integer NOT NULL,
    report     text    NOT NULL,
    PRIMARY KEY (job, number)
);

-- The daemon that keeps a copy or compare job's schedule, in JSON.
CREATE TABLE job_owner (
    job   text PRIMARY KEY,
    owner text NOT NULL
);

-- Runs on SQLite and on PostgreSQL. Times are ISO 8601 text of a fixed width, in UTC. "arrival" orders the rows.

CREATE TABLE info_entry (
    job         text   NOT NULL,
    arrival     bigint NOT NULL,
    happened_at text   NOT NULL,
    direction   text   NOT NULL,
    entry_group text   NOT NULL,
    code        text   NOT NULL,
    entry_text  text   NOT NULL,
    PRIMARY KEY (job, arrival)
);

CREATE TABLE ddl_event (
    job         text   NOT NULL,
    id          text   NOT NULL,
    happened_at text   NOT NULL,
    arrival     bigint NOT NULL,
    source      text   NOT NULL,
    table_id    text   NOT NULL,
    search_name text   NOT NULL, -- the table's name in lower case
    record      text   NOT NULL,
    PRIMARY KEY (job, id, happened_at)
);
CREATE INDEX ddl_event_by_arrival ON ddl_event (job, arrival);

-- A version ends where the table's next one begins. That of a dropped table has no objects.
CREATE TABLE table_version (
    job          text   NOT NULL,
    node         text   NOT NULL,
    table_id     text   NOT NULL,
    valid_from   text   NOT NULL,
    log_position bigint NOT NULL,
    schema_name  text   NOT NULL,
    table_name   text   NOT NULL,
    search_name  text   NOT NULL,
    objects      text   NOT NULL,
    PRIMARY KEY (job, node, table_id, valid_from)
);
CREATE INDEX table_version_by_name ON table_version (job, search_name);

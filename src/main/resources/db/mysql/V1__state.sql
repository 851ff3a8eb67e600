-- One database serves all jobs on the server, so a job is filed as "database/job".
-- Positions are log positions of the job's other node.

CREATE TABLE tandem.checkpoint (
    job          varchar(128) PRIMARY KEY,
    epoch        bigint     NOT NULL,
    definition   mediumtext NOT NULL, -- the settings that the stored state depends on
    ready        boolean    NOT NULL, -- false until the first start has created the schema
    applied      bigint     NOT NULL,
    applied_time bigint     NOT NULL,
    floor        bigint     NOT NULL,
    floor_time   bigint     NOT NULL,
    resume       mediumtext NOT NULL, -- what the source needs beside the floor to go on from there
    witness      bigint     NOT NULL  -- a number that the source has stored, and that only a restore can lower
) ENGINE = InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE tandem.applied_batch (
    job          varchar(128),
    barrier      bigint, -- a position in this node's own log
    applied      bigint NOT NULL,
    applied_time bigint NOT NULL,
    PRIMARY KEY (job, barrier)
) ENGINE = InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE tandem.source_object (
    job         varchar(128),
    id          varchar(255),
    description longtext NOT NULL,
    deferred    boolean  NOT NULL, -- to be created here once the rows have arrived
    PRIMARY KEY (job, id)
) ENGINE = InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE tandem.table_state (
    job       varchar(128),
    table_id  varchar(255),
    status    varchar(20) NOT NULL,
    flowing   boolean     NOT NULL,
    copy_mode varchar(20) NOT NULL,
    planned   boolean     NOT NULL,
    drifted   boolean     NOT NULL,
    reason    mediumtext  NOT NULL,
    PRIMARY KEY (job, table_id)
) ENGINE = InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE tandem.copy_chunk (
    job        varchar(128),
    table_id   varchar(255),
    ordinal    integer,
    key_column varchar(64),
    above      text,
    up_to      text,
    PRIMARY KEY (job, table_id, ordinal)
) ENGINE = InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

-- Events that are held, wait behind one or have failed, and decisions on them that are yet to be carried out.
CREATE TABLE tandem.ddl_event (
    job     varchar(128),
    id      varchar(255),
    arrival bigint   NOT NULL AUTO_INCREMENT UNIQUE,
    record  longtext NOT NULL,
    PRIMARY KEY (job, id)
) ENGINE = InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

-- A statement that would do harm if it ran twice, from before it runs until the checkpoint has passed it.
CREATE TABLE tandem.ddl_intent (
    job          varchar(128),
    digest       char(32),
    state_before char(32) NOT NULL,
    PRIMARY KEY (job, digest)
) ENGINE = InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE tandem.conflict (
    job         varchar(128) NOT NULL,
    recorded_at timestamp(6) NOT NULL DEFAULT CURRENT_TIMESTAMP(6),
    table_name  varchar(255) NOT NULL,
    reason      mediumtext   NOT NULL,
    written_on  varchar(40)  NOT NULL,
    operation   varchar(10)  NOT NULL,
    lost_row    longtext     NOT NULL,
    kept_row    longtext,              -- what this node had under the key instead
    state       varchar(20)  NOT NULL,
    written_at  bigint       NOT NULL, -- microseconds since 1970, or 0
    table_id    varchar(255) NOT NULL,
    place       longtext     NOT NULL, -- the table and the key, as JSON
    digest      char(32)     NOT NULL, -- of the place
    rivals      longtext     NOT NULL,
    id          bigint AUTO_INCREMENT PRIMARY KEY,
    KEY (recorded_at),
    KEY (job, state, digest)
) ENGINE = InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

-- What the source's DDL did between the floor and the applied position, where the log alone would not tell a second time.
CREATE TABLE tandem.ddl_trail (
    job      varchar(128),
    position bigint,
    steps    longtext NOT NULL,
    PRIMARY KEY (job, position)
) ENGINE = InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE tandem.note (
    job   varchar(128),
    name  varchar(20),
    value mediumtext NOT NULL,
    PRIMARY KEY (job, name)
) ENGINE = InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE tandem.marker (
    job     varchar(128) NOT NULL,
    session bigint unsigned PRIMARY KEY
) ENGINE = InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE tandem.heartbeat (
    job     varchar(128) PRIMARY KEY,
    process varchar(36) NOT NULL,
    beat    bigint      NOT NULL
) ENGINE = InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

-- One row, from which the tags in our DDL are derived.
CREATE TABLE tandem.secret (
    id    int PRIMARY KEY,
    value char(36) NOT NULL
) ENGINE = InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

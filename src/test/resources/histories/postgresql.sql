CREATE TABLE Account (id serial PRIMARY KEY, Email varchar(40) UNIQUE, "Name" text NOT NULL DEFAULT 'a' || 'b', score numeric(5) CHECK (score > 0),
    seen timestamptz(3) DEFAULT now(), tags text[] DEFAULT '{}', ratio float(10), flag bool, initial char, CHECK (score < id));
CREATE TABLE a_table_with_a_name_that_is_long_enough_to_be_cut (a_column_with_a_name_that_is_long_too int8 REFERENCES account, twice int GENERATED ALWAYS AS (2) STORED);
CREATE INDEX ON account (lower(email), score DESC) INCLUDE (flag);
CREATE INDEX ON account (flag);
CREATE INDEX ON account (flag) WHERE flag;
-- next file
ALTER TABLE account RENAME email TO mail;
ALTER TABLE account RENAME TO member;
ALTER TABLE member ADD UNIQUE (initial, flag), DROP score, ALTER "Name" TYPE varchar, ALTER "Name" DROP NOT NULL, ALTER seen DROP DEFAULT;
ALTER INDEX account_flag_idx1 RENAME TO flagged;
CREATE TABLE IF NOT EXISTS member (other int PRIMARY KEY);
ALTER TABLE member ADD COLUMN IF NOT EXISTS mail int, DROP COLUMN IF EXISTS nothing;
-- next file
CREATE TABLE copy (LIKE member, extra int);
CREATE UNIQUE INDEX copy_extra ON copy (extra);
ALTER TABLE copy ADD CONSTRAINT copy_key PRIMARY KEY USING INDEX copy_extra;
CREATE TABLE parent (a int);
CREATE TABLE child (b int) INHERITS (parent);
ALTER TABLE parent ADD c text;
ALTER TABLE parent RENAME a TO z;
DROP INDEX flagged;
-- next file
DROP TABLE member CASCADE;

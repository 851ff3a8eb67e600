-- Which tables each job publishes, and with which replica identity.

-- Whether this transaction, or one of its subtransactions, wrote a catalog row that it can see.
CREATE OR REPLACE FUNCTION tandem.is_ours(writer xid) RETURNS boolean LANGUAGE plpgsql STABLE AS $$
DECLARE
    top   bigint := pg_current_xact_id()::text::bigint;
    ahead bigint := (writer::text::bigint - top) & 4294967295;
BEGIN
    IF ahead = 0 OR ahead >= 2147483648 THEN
        RETURN ahead = 0;
    END IF;
    IF (top + ahead)::text::xid8 >= pg_snapshot_xmax(pg_current_snapshot()) THEN
        RETURN true;
    END IF;
    RETURN pg_xact_status((top + ahead)::text::xid8) = 'in progress';
END $$;

CREATE OR REPLACE FUNCTION tandem.is_user_schema(schema_id oid) RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT schema_id::regnamespace::text !~ '^"?(pg_|information_schema"?$|tandem(_repository)?"?$)'
$$;

CREATE OR REPLACE FUNCTION tandem.in_extension(catalog regclass, id oid) RETURNS boolean LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN EXISTS (SELECT FROM pg_depend WHERE classid = catalog AND objid = id AND deptype = 'e');
END $$;

-- A partition belongs to a job when it or any of its ancestors is named.
CREATE OR REPLACE FUNCTION tandem.jobs_of(relation oid) RETURNS text[] LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN ARRAY(
        SELECT c.job
        FROM tandem.capture c,
             (SELECT array_to_string((pg_identify_object_as_address('pg_class'::regclass, id, 0)).object_names, '.')
              FROM (SELECT relation UNION SELECT pg_partition_ancestors(relation)::oid) AS line (id)) AS n (name)
        GROUP BY c.job
        HAVING bool_or(n.name ~* c.included) AND NOT bool_or(n.name ~* c.excluded)
        ORDER BY c.job);
END $$;

-- What an update added to a counter is only known from the whole old row.
CREATE OR REPLACE FUNCTION tandem.has_counters(relation oid) RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT EXISTS (SELECT FROM tandem.capture, (SELECT relation UNION SELECT pg_partition_ancestors(relation)::oid) AS line (id)
                   WHERE array_to_string((pg_identify_object_as_address('pg_class'::regclass, id, 0)).object_names, '.') ~* counted)
$$;

-- The index that tells rows apart at every moment of a transaction, if there is one.
CREATE OR REPLACE FUNCTION tandem.key_index(relation oid) RETURNS oid LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (
        SELECT i.indexrelid
        FROM pg_index i
        WHERE i.indrelid = relation AND i.indisunique AND i.indimmediate AND i.indisvalid AND NOT i.indisexclusion
          AND i.indpred IS NULL AND i.indexprs IS NULL
          -- An old snapshot still shows dropped indexes. The call locks its table, so it must not reach another's.
          AND CASE WHEN i.indrelid = relation THEN pg_get_indexdef(i.indexrelid) END IS NOT NULL
          AND NOT EXISTS (SELECT FROM pg_attribute a
                          WHERE a.attrelid = relation AND a.attnum = ANY (i.indkey[0:i.indnkeyatts - 1])
                            AND (NOT a.attnotnull OR a.attgenerated <> ''))
        ORDER BY i.indisreplident DESC, i.indisprimary DESC, i.indexrelid::regclass::text
        LIMIT 1);
END $$;

-- PostgreSQL 18 rejects UPDATE under FULL identity when a generated column is left unpublished.
CREATE OR REPLACE FUNCTION tandem.allows_full_identity(relation oid) RETURNS boolean LANGUAGE plpgsql STABLE AS $$
DECLARE
    generated text := (SELECT string_agg(attgenerated::text, '') FROM pg_attribute
                       WHERE attrelid = relation AND NOT attisdropped);
BEGIN
    IF generated = '' OR current_setting('server_version_num')::int < 180000 THEN
        RETURN true;
    END IF;
    RETURN generated !~ 'v' AND NOT EXISTS (
        SELECT FROM pg_publication p, pg_get_publication_tables(p.pubname::text) t
        WHERE t.relid = relation AND p.pubgencols <> 's' AND (p.pubupdate OR p.pubdelete));
END $$;

-- Runs our own DDL without recording it. Only this schema's owner can read the password that silences the trigger.
CREATE OR REPLACE FUNCTION tandem.quietly(statement text) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM set_config('tandem.quiet', (SELECT value FROM tandem.secret), true);
    EXECUTE statement;
    PERFORM set_config('tandem.quiet', '', true);
END $$;

-- Makes exactly these jobs publish the table; true if one did not before.
CREATE OR REPLACE FUNCTION tandem.publish(relation oid, jobs text[]) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    change record;
    added  boolean := false;
BEGIN
    FOR change IN
        SELECT c.publication, c.job = ANY (jobs) AS wanted
        FROM tandem.capture c JOIN pg_publication p ON p.pubname = c.publication
        WHERE (c.job = ANY (jobs)) <> EXISTS (SELECT FROM pg_publication_rel WHERE prpubid = p.oid AND prrelid = relation)
    LOOP
        PERFORM tandem.quietly(format('ALTER PUBLICATION %I %s TABLE ONLY %s',
            change.publication, CASE WHEN change.wanted THEN 'ADD' ELSE 'DROP' END, relation::regclass));
        added := added OR change.wanted;
    END LOOP;
    RETURN added;
END $$;

-- Publishes a table for the jobs that select it, unless that would make the application's UPDATE fail.
CREATE OR REPLACE FUNCTION tandem.enrol(relation oid) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    class      record;
    known      tandem.member;
    jobs       text[];
    own        "char";
    own_index  oid;
    own_works  boolean;
    full_works boolean;
    override   boolean;
    wanted     tandem.member;
BEGIN
    SELECT relpersistence, relreplident, reltoastrelid INTO class FROM pg_class
    WHERE oid = relation AND relkind = 'r' AND tandem.is_user_schema(relnamespace)
    ORDER BY tandem.is_ours(xmin) DESC LIMIT 1;
    IF NOT FOUND OR tandem.in_extension('pg_class', relation) THEN
        RETURN false;
    END IF;

    jobs := CASE WHEN class.relpersistence = 'p' THEN tandem.jobs_of(relation) ELSE '{}' END;
    SELECT * INTO known FROM tandem.member WHERE table_id = relation;
    IF class.relreplident = 'f' AND known.own_identity IS NOT NULL THEN
        own_index := (SELECT indexrelid FROM pg_index WHERE indexrelid = known.own_index);
        own := CASE WHEN known.own_identity = 'i' AND own_index IS NULL THEN 'd' ELSE known.own_identity END;
    ELSE
        own_index := (SELECT min(indexrelid) FROM pg_index WHERE indrelid = relation AND indisreplident);
        own := class.relreplident;
    END IF;

    full_works := tandem.allows_full_identity(relation);
    own_works := coalesce(CASE own
        WHEN 'f' THEN full_works
        WHEN 'i' THEN tandem.key_index(relation) = own_index OR (class.relreplident = 'f' AND own_index IS NOT NULL)
        WHEN 'd' THEN (SELECT bool_or(indisprimary) FROM pg_index WHERE indexrelid = tandem.key_index(relation))
    END, false);
    -- With partial rows, two nodes that settle a conflict would each keep their own out-of-line value.
    override := jobs <> '{}' AND own <> 'f' AND full_works AND (NOT own_works OR tandem.has_counters(relation) OR (class.reltoastrelid <> 0
        AND EXISTS (SELECT FROM pg_attribute WHERE attrelid = relation AND attstorage <> 'p' AND NOT attisdropped)
        AND EXISTS (SELECT FROM tandem.capture WHERE job = ANY (jobs) AND two_way)));

    IF class.relreplident <> (CASE WHEN override THEN 'f' ELSE own END) THEN
        PERFORM tandem.quietly(format('ALTER TABLE ONLY %s REPLICA IDENTITY %s', relation::regclass,
            CASE WHEN override THEN 'FULL' ELSE tandem.identity_clause(own, own_index) END));
    END IF;
    wanted := ROW (relation, tandem.key_index(relation),
        CASE WHEN override THEN own END, CASE WHEN override THEN own_index END);
    IF wanted IS DISTINCT FROM known THEN
        INSERT INTO tandem.member SELECT wanted.* ON CONFLICT (table_id) DO UPDATE
        SET key_index = excluded.key_index, own_identity = excluded.own_identity, own_index = excluded.own_index;
    END IF;
    RETURN tandem.publish(relation, CASE WHEN override OR own_works THEN jobs ELSE '{}' END);
END $$;

CREATE OR REPLACE FUNCTION tandem.identity_clause(identity "char", index_id oid) RETURNS text LANGUAGE sql STABLE AS $$
    SELECT CASE identity
        WHEN 'f' THEN 'FULL'
        WHEN 'n' THEN 'NOTHING'
        WHEN 'i' THEN coalesce((SELECT min('USING INDEX ' || quote_ident(relname)) FROM pg_class WHERE oid = index_id), 'NOTHING')
        ELSE 'DEFAULT' END
$$;

-- Records each DDL statement's effect in tandem.ddl_log, in order with the rows. The record is deleted at once:
-- the daemon reads it from the write-ahead log.

CREATE OR REPLACE FUNCTION tandem.log(tag text, body jsonb) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    written  tid;
    applier  text := (SELECT job FROM tandem.capture WHERE job = current_setting('tandem.job', true) AND job_user = session_user);
    scripter text := (SELECT job FROM tandem.capture WHERE job = current_setting('tandem.script', true) AND job_user = session_user);
BEGIN
    INSERT INTO tandem.ddl_log (record) VALUES (body || jsonb_build_object(
        'tag', tag,
        -- A job runs one statement's events as several, and they share a time all the same.
        'at', (extract(epoch FROM CASE WHEN coalesce(applier, scripter) IS NULL THEN clock_timestamp() ELSE now() END) * 1000000)::bigint,
        'by', session_user,
        'applied_by', applier,
        'scripted_by', scripter))
    RETURNING ctid INTO written;
    DELETE FROM tandem.ddl_log WHERE ctid = written;
END $$;

-- Starts each of a job's own transactions, so that the job does not forward it.
CREATE OR REPLACE FUNCTION tandem.mark(job text) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    written tid;
BEGIN
    INSERT INTO tandem.marker VALUES (job) RETURNING ctid INTO written;
    DELETE FROM tandem.marker WHERE ctid = written;
END $$;

-- The client's query and the statements of the functions that it is in. It only ever decides to be more careful.
CREATE OR REPLACE FUNCTION tandem.statement_text() RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    stack text;
BEGIN
    GET DIAGNOSTICS stack = PG_CONTEXT;
    RETURN coalesce(current_query(), '') || ' ' || stack;
END $$;

-- Rechecks the membership of relations and describes what this transaction changed in them.
CREATE OR REPLACE FUNCTION tandem.survey(relations oid[]) RETURNS jsonb LANGUAGE plpgsql AS $$
DECLARE
    relation oid;
    joined   oid[] := '{}';
    nearby   oid;
BEGIN
    FOREACH relation IN ARRAY relations LOOP
        BEGIN
            IF tandem.enrol(relation) THEN
                joined := joined || relation;
            END IF;
        EXCEPTION WHEN OTHERS THEN
            PERFORM tandem.publish(relation, '{}'); -- the daemon reports the table; its writes go on
        END;
    END LOOP;
    FOR nearby IN SELECT tandem.sequences_near(relations) LOOP
        BEGIN
            PERFORM tandem.keep_in_range(nearby);
        EXCEPTION WHEN OTHERS THEN
            NULL; -- the daemon's next round does the same
        END;
    END LOOP;
    RETURN jsonb_build_object(
        'objects', ARRAY(
            SELECT tandem.describe('pg_class', id, id = ANY (joined) OR EXISTS (
                SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = id
                    AND refclassid = 'pg_class'::regclass AND refobjid = ANY (joined) AND refobjsubid > 0))
            FROM unnest(relations) id),
        -- Rows that a table had before it was published are not in the log.
        'recomputed', ARRAY(SELECT tandem.id('pg_class', id) FROM unnest(joined) id WHERE pg_relation_size(id) > 0));
END $$;

-- Takes a job's changed selection, and records its effect as a statement's would be.
CREATE OR REPLACE FUNCTION tandem.reselect(own_job text, now_included text, now_excluded text, now_counted text) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    relations oid[];
    had       oid[];
    counted   oid[];
    changed   oid[];
    locked    regclass;
BEGIN
    IF EXISTS (SELECT FROM tandem.capture c WHERE c.job = own_job
               AND (c.included, c.excluded, c.counted) = (now_included, now_excluded, now_counted)) THEN
        RETURN;
    END IF;
    relations := ARRAY(SELECT oid FROM pg_class WHERE relkind IN ('r', 'p', 'v', 'm') AND tandem.is_user_schema(relnamespace));
    had := ARRAY(SELECT id FROM unnest(relations) id WHERE own_job = ANY (tandem.jobs_of(id)));
    counted := ARRAY(SELECT id FROM unnest(relations) id WHERE tandem.has_counters(id));
    UPDATE tandem.capture SET included = now_included, excluded = now_excluded, counted = now_counted WHERE job = own_job;
    changed := ARRAY(SELECT id FROM unnest(relations) id
                     WHERE (id = ANY (had)) <> (own_job = ANY (tandem.jobs_of(id))) OR (id = ANY (counted)) <> tandem.has_counters(id));
    -- A transaction that wrote before a table was published must have ended before that table is copied.
    FOR locked IN SELECT oid FROM pg_class WHERE oid = ANY (changed) AND relkind = 'r' LOOP
        EXECUTE format('LOCK TABLE ONLY %s IN ACCESS EXCLUSIVE MODE', locked);
    END LOOP;
    PERFORM tandem.log('SELECTION', tandem.survey(tandem.reach(changed)) || '{"last": true}');
END $$;

-- The relations that a command on these can reach: descendants, owned sequences, and holders of rebuilt foreign keys.
CREATE OR REPLACE FUNCTION tandem.reach(relations oid[]) RETURNS oid[] LANGUAGE plpgsql STABLE AS $$
DECLARE
    family oid[] := ARRAY(
        WITH RECURSIVE tree (id) AS (
            SELECT unnest(relations) UNION SELECT inhrelid FROM tree JOIN pg_inherits ON inhparent = tree.id)
        SELECT id FROM tree);
BEGIN
    RETURN ARRAY(
        SELECT unnest(family)
        UNION
        SELECT s.seqrelid FROM pg_depend d JOIN pg_sequence s ON s.seqrelid = d.objid
        WHERE d.refclassid = 'pg_class'::regclass AND d.refobjid = ANY (family) AND d.classid = 'pg_class'::regclass
        UNION
        SELECT c.conrelid FROM pg_depend d JOIN pg_constraint c ON c.oid = d.objid
        WHERE d.refclassid = 'pg_class'::regclass AND d.refobjid = ANY (family) AND d.classid = 'pg_constraint'::regclass
          AND c.contype = 'f' AND tandem.is_ours(c.xmin)
        ORDER BY 1);
END $$;

-- A rename changes the text of the keys and indexes that name a table or its columns, but not their catalog rows.
CREATE OR REPLACE FUNCTION tandem.respelled(relations oid[]) RETURNS SETOF jsonb LANGUAGE sql STABLE AS $$
    SELECT jsonb_build_object('id', id, 'attributes', jsonb_build_object('definition', definition))
    FROM (SELECT tandem.id('pg_constraint', oid), tandem.constraint_definition(oid) FROM pg_constraint
          WHERE conrelid = ANY (relations) OR confrelid = ANY (relations)
          UNION ALL
          SELECT tandem.id('pg_class', indexrelid), tandem.index_definition(indexrelid, indrelid) FROM pg_index
          WHERE indrelid = ANY (relations)) AS parts (id, definition)
    WHERE definition IS NOT NULL
$$;

-- The object that is described when this one changes; none for kinds that are not forwarded.
CREATE OR REPLACE FUNCTION tandem.holder(catalog regclass, id oid, OUT holder_catalog regclass, OUT holder_id oid)
LANGUAGE plpgsql STABLE AS $$
BEGIN
    holder_catalog := 'pg_class';
    CASE catalog::text
    WHEN 'pg_class' THEN
        SELECT CASE relkind WHEN 'c' THEN 'pg_type' ELSE 'pg_class' END::regclass,
               CASE relkind WHEN 'c' THEN reltype WHEN 'f' THEN NULL
                   ELSE coalesce((SELECT min(indrelid) FROM pg_index WHERE indexrelid = id), id) END
        INTO holder_catalog, holder_id FROM pg_class WHERE oid = id;
    WHEN 'pg_constraint' THEN
        SELECT CASE conrelid WHEN 0 THEN 'pg_type' ELSE 'pg_class' END::regclass, greatest(conrelid, contypid)
        INTO holder_catalog, holder_id FROM pg_constraint WHERE oid = id;
    WHEN 'pg_trigger' THEN holder_id := (SELECT min(tgrelid) FROM pg_trigger WHERE oid = id);
    WHEN 'pg_rewrite' THEN holder_id := (SELECT min(ev_class) FROM pg_rewrite WHERE oid = id);
    WHEN 'pg_policy' THEN holder_id := (SELECT min(polrelid) FROM pg_policy WHERE oid = id);
    WHEN 'pg_statistic_ext' THEN holder_id := (SELECT min(stxrelid) FROM pg_statistic_ext WHERE oid = id);
    WHEN 'pg_type', 'pg_proc', 'pg_namespace', 'pg_extension' THEN
        holder_catalog := catalog;
        holder_id := id;
    ELSE
        holder_id := NULL;
    END CASE;
END $$;

CREATE OR REPLACE FUNCTION tandem.record_command(tag text) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    command     record;
    relations   oid[]   := '{}';
    objects     jsonb[] := '{}';
    unsupported text[]  := '{}';
    found_out   jsonb;
BEGIN
    FOR command IN
        SELECT c.*, h.* FROM pg_event_trigger_ddl_commands() c LEFT JOIN LATERAL tandem.holder(c.classid, c.objid) h ON true
        WHERE NOT c.in_extension AND coalesce(c.schema_name, '') NOT IN ('pg_temp', 'tandem', 'tandem_repository')
    LOOP
        IF command.command_tag IN ('GRANT', 'REVOKE') THEN
            -- The server does not say on which objects.
            relations := relations || ARRAY(
                SELECT oid FROM pg_class WHERE relacl IS NOT NULL AND oid >= 16384 AND tandem.is_ours(xmin)
                UNION SELECT attrelid FROM pg_attribute WHERE command.object_type = 'TABLE' AND attrelid >= 16384
                    AND attnum > 0 AND age(xmin) <= 0 AND tandem.is_ours(xmin));
            objects := objects || ARRAY(
                SELECT tandem.describe(tableoid, oid, false) FROM (
                    SELECT tableoid, oid FROM pg_proc WHERE proacl IS NOT NULL AND oid >= 16384
                    UNION ALL SELECT tableoid, oid FROM pg_type WHERE typacl IS NOT NULL
                    UNION ALL SELECT tableoid, oid FROM pg_namespace) granted
                WHERE command.object_type NOT IN ('TABLE', 'SEQUENCE'));
        ELSIF command.holder_id IS NULL THEN
            IF command.command_tag !~ 'PUBLICATION|SUBSCRIPTION' THEN
                unsupported := unsupported || concat_ws(' ', command.command_tag, command.object_identity);
            END IF;
        ELSIF command.command_tag = 'COMMENT' THEN
            objects := objects || jsonb_build_object('id', tandem.id(command.classid, command.objid, command.objsubid),
                'attributes', jsonb_build_object('comment', (
                    SELECT min(description) FROM pg_description WHERE objoid = command.objid
                        AND classoid = command.classid AND objsubid = command.objsubid AND tandem.is_ours(xmin))));
        ELSIF command.holder_catalog = 'pg_class'::regclass THEN
            relations := relations || command.holder_id;
            IF command.command_tag = 'REFRESH MATERIALIZED VIEW' THEN
                objects := objects || jsonb_build_object('id', tandem.id('pg_class', command.objid),
                    'attributes', jsonb_build_object('refreshed', clock_timestamp()));
            END IF;
        ELSE
            objects := objects || ARRAY(SELECT tandem.describe(command.holder_catalog, command.holder_id, false));
            IF command.command_tag = 'ALTER SCHEMA' THEN -- a new name can change which tables a job selects
                relations := relations || ARRAY(SELECT oid FROM pg_class WHERE relnamespace = command.objid);
            ELSIF command.command_tag = 'CREATE EXTENSION' THEN
                objects := objects || ARRAY(SELECT tandem.describe(tableoid, oid, false) FROM pg_namespace
                                            UNION ALL SELECT tandem.describe(tableoid, oid, false) FROM pg_extension);
            END IF;
        END IF;
    END LOOP;

    -- Our own migrations name the schema. An open session of a role named tandem gets there by its search path.
    IF tag ~ '^(CREATE TABLE|SELECT INTO)' AND coalesce(current_query(), '') !~* '\mtandem"?\.' THEN
        unsupported := unsupported || ARRAY(
            SELECT command_tag || ' ' || object_identity || ' (the search_path has put it into Tandem''s own schema; move it with ALTER TABLE SET SCHEMA)'
            FROM pg_event_trigger_ddl_commands() WHERE schema_name = 'tandem' AND object_type = 'table');
    END IF;
    IF tag = 'ALTER TABLE' AND tandem.statement_text() ~* '\mrename\M' THEN
        objects := objects || ARRAY(SELECT tandem.respelled(relations));
    END IF;
    IF tag = 'ALTER TABLE' THEN
        relations := relations || nullif(current_setting('tandem.withdrawn', true), '')::oid[];
        PERFORM set_config('tandem.withdrawn', '', true);
        IF EXISTS (SELECT FROM pg_partitioned_table WHERE partrelid = ANY (relations)) THEN -- a detached partition
            relations := relations || ARRAY(
                SELECT oid FROM pg_class WHERE relkind IN ('r', 'p') AND age(xmin) <= 0 AND tandem.is_ours(xmin));
        END IF;
        IF tandem.statement_text() ~* 'replica\s+identity\s+full' THEN
            UPDATE tandem.member SET own_identity = NULL, own_index = NULL WHERE table_id = ANY (relations);
        END IF;
    END IF;
    IF relations = '{}' AND objects = '{}' AND unsupported = '{}' THEN
        RETURN;
    END IF;
    found_out := tandem.survey(tandem.reach(relations));
    IF found_out -> 'objects' <> '[]' OR objects <> '{}' OR unsupported <> '{}' THEN
        PERFORM tandem.log(tag, found_out || jsonb_build_object('objects', (found_out -> 'objects') || to_jsonb(objects),
            'unsupported', unsupported, 'last', true,
            'concurrently', tag = 'CREATE INDEX' AND current_query() ~* '\mconcurrently\M'));
    END IF;
END $$;

CREATE OR REPLACE FUNCTION tandem.record_drops(tag text) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    drops       jsonb;
    unsupported jsonb;
    gone        oid[];
    relations   oid[];
BEGIN
    SELECT jsonb_agg(jsonb_build_object('id', tandem.id(classid, objid, objsubid), 'type', object_type,
                                        'names', address_names, 'arguments', address_args)),
           jsonb_agg(tag || ' ' || object_identity) FILTER (WHERE original AND object_type !~
               '^(table|index|sequence|view|materialized|composite|domain|type|default value|function|procedure|aggregate|schema|extension|trigger|rule|policy|statistics|publication|subscription)'),
           array_agg(objid) FILTER (WHERE classid = 'pg_class'::regclass AND objsubid = 0),
           array_agg(DISTINCT to_regclass(format('%I.%I', address_names[1], address_names[2]))::oid)
               FILTER (WHERE object_type IN ('table column', 'table constraint', 'default value'))
    INTO drops, unsupported, gone, relations
    FROM pg_event_trigger_dropped_objects()
    WHERE NOT is_temporary AND coalesce(schema_name, address_names[1], '') !~ '^(pg_temp|pg_toast|tandem$)';
    IF drops IS NULL THEN
        RETURN;
    END IF;
    DELETE FROM tandem.member WHERE table_id = ANY (gone);
    DELETE FROM tandem.sequence_range WHERE sequence_id = ANY (gone);
    IF tag <> 'DROP TABLE' THEN -- a table that lost its key's index; REINDEX CONCURRENTLY may have renumbered it
        relations := relations || ARRAY(
            SELECT table_id FROM tandem.member
            WHERE gone IS NOT NULL AND key_index IS NOT NULL AND NOT EXISTS (SELECT FROM pg_index WHERE indexrelid = key_index));
    END IF;
    PERFORM tandem.log(tag, tandem.survey(coalesce(array_remove(relations, NULL), '{}')) || jsonb_build_object(
        'drops', drops, 'unsupported', unsupported, 'last', tag LIKE 'DROP%',
        'concurrently', tag = 'DROP INDEX' AND current_query() ~* '\mconcurrently\M'));
END $$;

-- A rewrite logs no rows. Reason 2 is a default evaluated per row; reason 4 is a type change.
CREATE OR REPLACE FUNCTION tandem.record_rewrite(tag text) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    id text := tandem.id('pg_class', pg_event_trigger_table_rewrite_oid());
BEGIN
    IF (pg_event_trigger_table_rewrite_reason() & 2 <> 0
        OR (pg_event_trigger_table_rewrite_reason() & 4 <> 0 AND tandem.statement_text() ~* '\musing\M'))
       AND EXISTS (SELECT FROM tandem.member WHERE table_id = pg_event_trigger_table_rewrite_oid()) THEN
        PERFORM tandem.log(tag, jsonb_build_object('recomputed', ARRAY[id], 'objects', ARRAY(
            -- Anything but a plain cast gives values that rows from the other node would not get.
            SELECT jsonb_build_object('id', id, 'attributes', jsonb_build_object('conversion', clock_timestamp()))
            WHERE pg_event_trigger_table_rewrite_reason() & 4 <> 0
              AND tandem.statement_text() ~* '\musing\M(?!\s+"?\w+"?\s*::[\w\s."]+(\([\d,\s]*\))?(\[\])?\s*([,;"]|$|PL/pgSQL))')));
    END IF;
END $$;

-- SET UNLOGGED fails on a published table, and at this point the server does not say which table is meant.
-- Every table that the statement names is withdrawn, and those still logged afterwards are published again.
CREATE OR REPLACE FUNCTION tandem.make_way_for_unlogged() RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    statement text := lower(tandem.statement_text());
    named     oid[];
BEGIN
    IF statement ~ 'set\s+unlogged' THEN
        named := ARRAY(SELECT c.oid FROM tandem.member m JOIN pg_class c ON c.oid = m.table_id
                       WHERE pg_has_role(session_user, c.relowner, 'MEMBER') -- any text can name another's table
                         AND statement ~ ('alter\s+table\s+(if\s+exists\s+)?(only\s+)?(\S+\.)?"?'
                           || regexp_replace(lower(c.relname), '(\W)', '\\\1', 'g') || '"?\s[^;]*set\s+unlogged'));
        PERFORM tandem.publish(id, '{}') FROM unnest(named) id;
        PERFORM set_config('tandem.withdrawn', named::text, true);
    END IF;
END $$;

-- The settings fix how names and values are printed, whatever the application's session uses. The last two are
-- those of tandem.describe.
CREATE OR REPLACE FUNCTION tandem.on_ddl() RETURNS event_trigger LANGUAGE plpgsql SECURITY DEFINER
SET search_path = pg_catalog, pg_temp SET quote_all_identifiers = off SET standard_conforming_strings = on
SET DateStyle = 'ISO, MDY' SET IntervalStyle = postgres SET TimeZone = 'UTC' SET extra_float_digits = 3
SET bytea_output = hex SET lc_monetary = 'C' SET jit = off SET client_min_messages = error
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off
AS $$
BEGIN
    IF current_setting('tandem.quiet', true) <> '' THEN
        IF current_setting('tandem.quiet') = (SELECT value FROM tandem.secret) THEN
            RETURN;
        END IF;
    END IF;
    BEGIN
        CASE tg_event
        WHEN 'ddl_command_start' THEN PERFORM tandem.make_way_for_unlogged();
        WHEN 'table_rewrite' THEN PERFORM tandem.record_rewrite(tg_tag);
        WHEN 'sql_drop' THEN PERFORM tandem.record_drops(tg_tag);
        ELSE PERFORM tandem.record_command(tg_tag);
        END CASE;
    EXCEPTION WHEN OTHERS THEN
        -- Our fault must not fail the application's statement, and must not go unnoticed.
        PERFORM tandem.log(tg_tag, jsonb_build_object('failure', SQLERRM, 'last', true));
    END;
END $$;

REVOKE ALL ON ALL FUNCTIONS IN SCHEMA tandem FROM PUBLIC;

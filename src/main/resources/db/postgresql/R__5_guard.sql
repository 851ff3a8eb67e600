-- Keeps an owner's code from running with the rights of the job's user. SET ROLE does not, since RESET ROLE undoes it.
-- Inside a SECURITY DEFINER function the server refuses both.

CREATE OR REPLACE FUNCTION tandem.is_trusted(owner name) RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT pg_has_role(owner, current_user, 'USAGE')
$$;

-- Whether a stored expression consists of known parts, and only calls functions that run no SQL of their caller's choice.
-- Not every built-in one qualifies: query_to_xml runs a query, set_config changes the role, and to_json looks for casts.
CREATE OR REPLACE FUNCTION tandem.is_inert(tree text) RETURNS boolean LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN tree !~ ('[{](?!(VAR|CONST|OPEXPR|FUNCEXPR|BOOLEXPR|NULLTEST|BOOLEANTEST|SCALARARRAYOPEXPR|ARRAY(EXPR)?|ARRAYCOERCEEXPR'
            '|RELABELTYPE|CASE(EXPR|WHEN|TESTEXPR)?|WHEN|COALESCE(EXPR)?|DISTINCTEXPR|NULLIFEXPR|COLLATE(EXPR)?|SQLVALUEFUNCTION) )')
        AND NOT EXISTS (
            SELECT FROM regexp_matches(tree, ' :(?:op)?funcid ([0-9]+)', 'g') called
            WHERE NOT EXISTS (
                SELECT FROM pg_proc WHERE oid = called[1]::oid AND (oid < 16384 OR prolang = 13) -- built in, or written in C
                  AND (provolatile = 'i' OR proname ~ '^(nextval|now|(clock_|statement_|transaction_)?timestamp(tz)?|gen_random_uuid|uuid_generate_v4|uuidv7)$')));
END $$;

-- Whether a statement on the table can run code that is not the server's own. Even a query can: the planner evaluates
-- the constant parts of index expressions and checks.
CREATE OR REPLACE FUNCTION tandem.runs_code(relation oid, writing boolean) RETURNS boolean LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
DECLARE
    family oid[] := ARRAY(
        WITH RECURSIVE tree (id) AS (SELECT relation UNION SELECT inhrelid FROM tree JOIN pg_inherits ON inhparent = tree.id)
        SELECT id FROM tree);
BEGIN
    RETURN EXISTS (
        SELECT FROM pg_class WHERE oid = ANY (family) AND relkind NOT IN ('r', 'p')
        UNION ALL
        SELECT FROM pg_trigger WHERE writing AND tgrelid = ANY (family) AND tgenabled IN ('A', 'R')
        UNION ALL
        SELECT FROM pg_rewrite WHERE writing AND ev_class = ANY (family) AND ev_enabled IN ('A', 'R')
        UNION ALL
        -- Domains have checks, composites and ranges can hold domains, and an enum's owner can give it casts.
        SELECT FROM pg_attribute a JOIN pg_type t ON t.oid = a.atttypid
        JOIN pg_type e ON e.oid = CASE WHEN t.typtype = 'b' AND t.typelem <> 0 THEN t.typelem ELSE t.oid END
        WHERE a.attrelid = ANY (family) AND a.attnum > 0 AND a.atttypid >= 16384
          AND (e.typtype NOT IN ('b', 'e') OR (e.typtype = 'e' AND EXISTS (
              SELECT FROM pg_cast WHERE castsource IN (t.oid, e.oid) OR casttarget IN (t.oid, e.oid))))
        UNION ALL
        SELECT FROM (
            SELECT conbin::text FROM pg_constraint WHERE conrelid = ANY (family)
            UNION ALL SELECT unnest(ARRAY[indexprs::text, indpred::text]) FROM pg_index WHERE indrelid = ANY (family)
            UNION ALL SELECT stxexprs::text FROM pg_statistic_ext WHERE stxrelid = ANY (family)
            UNION ALL SELECT partexprs::text FROM pg_partitioned_table
                      WHERE partrelid = ANY (family || ARRAY(SELECT pg_partition_ancestors(relation)::oid))
            UNION ALL SELECT adbin::text FROM pg_attrdef JOIN pg_attribute ON attrelid = adrelid AND attnum = adnum
                      WHERE adrelid = ANY (family) AND (writing OR attgenerated = 'v')) AS expressions (tree)
        WHERE tree IS NOT NULL AND NOT tandem.is_inert(tree));
END $$;

-- The owner as whom a statement on the table has to run, or null if the job's user may run it. The lock keeps it so.
CREATE OR REPLACE FUNCTION tandem.guardian(relation regclass, writing boolean) RETURNS name LANGUAGE plpgsql AS $$
DECLARE
    owner name;
BEGIN
    EXECUTE format('LOCK TABLE %s IN %s MODE', relation, CASE WHEN writing THEN 'ROW EXCLUSIVE' ELSE 'ACCESS SHARE' END);
    owner := (SELECT pg_get_userbyid(relowner) FROM pg_class WHERE oid = relation);
    RETURN CASE WHEN tandem.is_trusted(owner) THEN NULL WHEN tandem.runs_code(relation, writing) THEN owner END;
END $$;

-- The name of this session's function that runs a statement as the owner. It is temporary, so no other session can reach it,
-- and it keeps nobody from dropping the role later. The owner's code can change it, so it is checked before each use.
CREATE OR REPLACE FUNCTION tandem.guard_of(owner name) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    owner_id  oid  := quote_ident(owner)::regrole;
    guard     text := 'pg_temp.tandem_as_' || owner_id;
    signature text := guard || '(text, text[], boolean)';
    body      text := $body$
        DECLARE
            answer pg_catalog.text[] := '{}';
            item   pg_catalog.text;
        BEGIN
            IF $3 THEN
                FOR item IN EXECUTE $1 USING $2 LOOP
                    answer := pg_catalog.array_append(answer, item);
                END LOOP;
                RETURN answer;
            END IF;
            EXECUTE $1 USING $2;
            GET DIAGNOSTICS item = ROW_COUNT;
            RETURN ARRAY[item];
        END $body$;
BEGIN
    IF NOT EXISTS (SELECT FROM pg_proc WHERE oid = to_regprocedure(signature) AND proowner = owner_id AND prosecdef
                   AND prosrc = body AND prorettype = 'text[]'::regtype AND NOT proretset AND provolatile = 'v') THEN
        PERFORM tandem.quietly(format(
            'DROP FUNCTION IF EXISTS %1$s; CREATE FUNCTION %1$s RETURNS text[] LANGUAGE plpgsql SECURITY DEFINER AS %L', signature, body));
        -- Default privileges may have let others in.
        PERFORM tandem.quietly(format('REVOKE ALL ON FUNCTION %1$s FROM %s; ALTER FUNCTION %1$s OWNER TO %3$I', signature, concat_ws(', ', 'PUBLIC', (
            SELECT string_agg(grantee::regrole::text, ', ') FROM pg_proc, aclexplode(proacl)
            WHERE oid = to_regprocedure(signature) AND grantee NOT IN (0, proowner))), owner));
    END IF;
    RETURN guard;
END $$;

CREATE OR REPLACE FUNCTION tandem.call_guard(owner name, statement text, arguments text[], is_query boolean) RETURNS text[]
LANGUAGE plpgsql AS $$
DECLARE
    answer text[];
BEGIN
    EXECUTE format('SELECT %s($1, $2, $3)', tandem.guard_of(owner)) INTO answer USING statement, arguments, is_query;
    -- No name may be looked up before this.
    SET search_path = pg_catalog, pg_temp;
    RETURN answer;
END $$;

-- A deferred trigger would fire at our COMMIT, outside the guard. One that fires here can only defer another by writing.
CREATE OR REPLACE FUNCTION tandem.fire_deferred(owner name) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    writers text := 'SELECT count(*) FROM pg_locks WHERE pid = pg_backend_pid() AND locktype = ''transactionid''';
    before  bigint;
    after   bigint;
BEGIN
    PERFORM tandem.call_guard(owner, 'SET CONSTRAINTS ALL IMMEDIATE', NULL, false);
    EXECUTE writers INTO before;
    BEGIN -- a subtransaction, which takes an id of its own at its first write
        PERFORM tandem.call_guard(owner, 'SET CONSTRAINTS ALL IMMEDIATE', NULL, false);
        EXECUTE writers INTO after;
    EXCEPTION WHEN raise_exception THEN
        RAISE;
    END;
    IF after > before THEN
        RAISE insufficient_privilege USING MESSAGE = format('a trigger of role %s keeps deferring its work', owner);
    END IF;
END $$;

-- Runs a statement as the owner, and leaves nothing of the owner's in the session that would act later.
-- The statement has the arguments as $1. The answer is a query's one column, or else the number of rows.
CREATE OR REPLACE FUNCTION tandem.guarded(owner name, statement text, arguments text[], is_query boolean) RETURNS text[]
LANGUAGE plpgsql AS $$
DECLARE
    firing   text  := current_setting('session_replication_role');
    settings jsonb := (SELECT jsonb_object_agg(name, setting) FROM pg_settings WHERE context IN ('user', 'superuser'))
        || jsonb_build_object('tandem.job', current_setting('tandem.job', true), 'tandem.script', current_setting('tandem.script', true));
    answer   text[];
BEGIN
    answer := tandem.call_guard(owner, statement, arguments, is_query);
    IF EXISTS (SELECT FROM pg_trigger WHERE tgdeferrable AND (tgenabled IN ('A', 'R') OR firing <> 'replica')) THEN
        PERFORM tandem.fire_deferred(owner);
    END IF;
    IF current_setting('session_replication_role') <> firing THEN
        RAISE insufficient_privilege USING MESSAGE = format('code of role %s has reset the session''s settings', owner);
    ELSIF EXISTS (SELECT FROM pg_cursors WHERE is_holdable) THEN -- our COMMIT would run its query
        RAISE insufficient_privilege USING MESSAGE = format('code of role %s has left a cursor open', owner);
    END IF;
    -- A setting that looks unchanged may have a SET hidden behind a SET LOCAL. Our own timeouts are often LOCAL, and stay so.
    PERFORM set_config(name, settings ->> name, false) FROM (
        SELECT name FROM pg_settings
        WHERE settings ? name AND (setting <> settings ->> name OR (source = 'session' AND name !~ '_timeout$|^transaction_'))
        UNION ALL VALUES ('tandem.job'), ('tandem.script')) AS touched;
    RETURN answer;
END $$;

-- One number from a query on a table, or null if its owner is barred from it. Since this also runs inside the application's
-- transactions, all that the owner's code did is rolled back.
CREATE OR REPLACE FUNCTION tandem.peek(relation regclass, query text) RETURNS numeric LANGUAGE plpgsql SET row_security = off AS $$
DECLARE
    owner  name;
    answer numeric;
BEGIN
    IF NOT EXISTS (SELECT FROM pg_class WHERE oid = relation AND relkind IN ('r', 'p')) THEN
        RETURN NULL;
    END IF;
    owner := tandem.guardian(relation, false);
    IF owner IS NULL THEN
        EXECUTE query INTO answer;
        RETURN answer;
    END IF;
    PERFORM tandem.guard_of(owner);
    BEGIN
        answer := (tandem.call_guard(owner, query, NULL, true))[1];
        RAISE insufficient_privilege;
    EXCEPTION WHEN insufficient_privilege THEN
        RETURN answer;
    END;
END $$;

REVOKE ALL ON ALL FUNCTIONS IN SCHEMA tandem FROM PUBLIC;

-- The catalog as JSON: one element per object, keyed by catalog, OID and column number.
--
-- With "whole" false, only catalog rows that this transaction wrote are described, because under REPEATABLE READ
-- the others may be out of date. An attribute that is left out is unchanged; one that is null is gone.

CREATE OR REPLACE FUNCTION tandem.id(catalog regclass, id oid, part int DEFAULT 0) RETURNS text
LANGUAGE sql IMMUTABLE AS $$ SELECT catalog::oid::text || ':' || id::text || ':' || part::text $$;

CREATE OR REPLACE FUNCTION tandem.object(catalog regclass, id oid, part int, kind text, parent text, name text,
                                         whole boolean, attributes jsonb) RETURNS jsonb LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN jsonb_build_object('id', tandem.id(catalog, id, part), 'kind', kind, 'parent', parent, 'name', name,
        'attributes', attributes || coalesce((
            SELECT jsonb_build_object('comment', description) FROM pg_description
            WHERE objoid = id AND classoid = catalog AND objsubid = part AND (whole OR tandem.is_ours(xmin))
            LIMIT 1), '{}'));
END $$;

-- Entries read "SELECT alice", "SELECT* alice" with the grant option, and "SELECT " for PUBLIC.
-- They keep the server's order, which pg_dump shows.
CREATE OR REPLACE FUNCTION tandem.grants(acl aclitem[], owner oid) RETURNS text[] LANGUAGE plpgsql STABLE AS $$
BEGIN
    IF coalesce(cardinality(acl), 0) = 0 THEN
        RETURN NULL;
    END IF;
    RETURN ARRAY(
        SELECT privilege_type || CASE WHEN bool_or(is_grantable) THEN '* ' ELSE ' ' END
               || CASE WHEN grantee = 0 THEN '' ELSE pg_get_userbyid(grantee) END
        FROM aclexplode(acl) WITH ORDINALITY WHERE grantee <> owner GROUP BY grantee, privilege_type ORDER BY min(ordinality));
END $$;

CREATE OR REPLACE FUNCTION tandem.ownership(owner oid, acl aclitem[], acl_kind "char") RETURNS jsonb
LANGUAGE sql STABLE AS $$
    SELECT jsonb_build_object('owner', pg_get_userbyid(owner),
        'grants', tandem.grants(coalesce(acl, acldefault(acl_kind, owner)), owner))
$$;

CREATE OR REPLACE FUNCTION tandem.firing(enabled "char") RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT CASE enabled WHEN 'D' THEN 'DISABLE' WHEN 'R' THEN 'ENABLE REPLICA' WHEN 'A' THEN 'ENABLE ALWAYS' ELSE 'ENABLE' END
$$;

CREATE OR REPLACE FUNCTION tandem.constraint_definition(id oid) RETURNS text LANGUAGE sql STABLE AS $$
    SELECT regexp_replace(pg_get_constraintdef(id), ' NOT VALID$', '')
$$;

-- An expression has the empty name.
CREATE OR REPLACE FUNCTION tandem.column_names(relation oid, numbers int2[]) RETURNS text[] LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN ARRAY(
        SELECT CASE WHEN number > 0 THEN (pg_identify_object_as_address('pg_class'::regclass, relation, number)).object_names[3] ELSE '' END
        FROM unnest(numbers) number);
END $$;

-- What follows the table's name in CREATE INDEX.
CREATE OR REPLACE FUNCTION tandem.index_definition(id oid, relation oid) RETURNS text LANGUAGE plpgsql STABLE AS $$
DECLARE
    whole text := pg_get_indexdef(id);
BEGIN
    RETURN substr(whole, strpos(whole, ' ' || relation::regclass::text || ' USING ') + length(relation::regclass::text) + 2);
END $$;

CREATE OR REPLACE FUNCTION tandem.describe_columns(relation oid, parent text, whole boolean) RETURNS SETOF jsonb
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN QUERY
    SELECT tandem.object('pg_class', relation, a.attnum, 'COLUMN', parent, a.attname, whole, jsonb_build_object(
        'position', a.attnum,
        'type', format_type(a.atttypid, a.atttypmod),
        'collation', CASE WHEN a.attcollation <> t.typcollation THEN a.attcollation::regcollation::text END,
        'not_null', a.attnotnull AND coalesce(n.convalidated, true),
        'not_null_name', n.conname,
        'generated', CASE a.attgenerated WHEN 's' THEN 'STORED' WHEN 'v' THEN 'VIRTUAL' END,
        'identity', CASE WHEN s.objid IS NOT NULL THEN CASE a.attidentity WHEN 'a' THEN 'ALWAYS' WHEN 'd' THEN 'BY DEFAULT' END END,
        'identity_sequence', s.objid::regclass::text,
        'storage', CASE WHEN a.attstorage <> t.typstorage THEN
            CASE a.attstorage WHEN 'p' THEN 'PLAIN' WHEN 'e' THEN 'EXTERNAL' WHEN 'm' THEN 'MAIN' ELSE 'EXTENDED' END END,
        'compression', CASE a.attcompression WHEN 'p' THEN 'pglz' WHEN 'l' THEN 'lz4' END,
        'statistics', nullif(a.attstattarget, -1),
        'options', a.attoptions,
        'grants', tandem.grants(a.attacl, 0),
        'inherited', NOT a.attislocal,
        -- A partitioned table has no rows, so its leaves hold the value that older rows were given.
        'fill', coalesce(array_to_string(a.attmissingval, ''), (
            SELECT min(array_to_string(leaf.attmissingval, ''))
            FROM pg_partition_tree(relation) p JOIN pg_attribute leaf ON leaf.attrelid = p.relid AND leaf.attname = a.attname
            WHERE NOT whole AND a.atthasdef)))
        || CASE WHEN whole OR NOT a.atthasdef OR tandem.is_ours(d.xmin) THEN jsonb_build_object(
            'default', CASE WHEN a.atthasdef AND a.attgenerated = '' THEN pg_get_expr(d.adbin, relation) END,
            'generated_as', CASE WHEN a.attgenerated <> '' THEN pg_get_expr(d.adbin, relation) END) ELSE '{}' END)
    FROM pg_attribute a
    CROSS JOIN LATERAL (SELECT typcollation, typstorage FROM pg_type WHERE oid = a.atttypid
                        UNION ALL SELECT a.attcollation, a.attstorage LIMIT 1) t
    LEFT JOIN pg_attrdef d ON d.adrelid = relation AND d.adnum = a.attnum
    LEFT JOIN pg_constraint n ON n.conrelid = relation AND n.contype = 'n' AND n.conkey[1] = a.attnum
    LEFT JOIN pg_depend s ON a.attidentity <> '' AND s.refclassid = 'pg_class'::regclass AND s.refobjid = relation
        AND s.refobjsubid = a.attnum AND s.classid = 'pg_class'::regclass AND s.deptype = 'i'
    WHERE a.attrelid = relation AND a.attnum > 0 AND NOT a.attisdropped
      AND (whole OR tandem.is_ours(a.xmin) OR tandem.is_ours(n.xmin))
    ORDER BY a.attnum;
END $$;

CREATE OR REPLACE FUNCTION tandem.describe_constraints(relation oid, domain oid, parent text, whole boolean)
RETURNS SETOF jsonb LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN QUERY
    SELECT tandem.object('pg_constraint', c.oid, 0,
        CASE c.contype WHEN 'p' THEN 'PRIMARY_KEY' WHEN 'u' THEN 'UNIQUE_KEY' WHEN 'x' THEN 'EXCLUSION'
                       WHEN 'f' THEN 'FOREIGN_KEY' ELSE 'CHECK' END,
        parent, c.conname, whole, jsonb_build_object(
            'definition', tandem.constraint_definition(c.oid),
        'key', CASE WHEN c.contype <> 'c' THEN tandem.column_names(relation, c.conkey) END,
            'not_valid', NOT c.convalidated,
            'inherited', NOT c.conislocal,
            'backing_index', CASE WHEN c.contype IN ('p', 'u') THEN tandem.id('pg_class', c.conindid) END,
            'deferrable', CASE WHEN c.condeferred THEN 'DEFERRABLE INITIALLY DEFERRED' WHEN c.condeferrable THEN 'DEFERRABLE' END,
            'attached_to', (SELECT min(inhparent)::regclass::text FROM pg_inherits WHERE inhrelid = c.conindid AND c.contype <> 'f')))
    FROM pg_constraint c
    WHERE c.conrelid = relation AND c.contypid = domain AND c.contype IN ('p', 'u', 'x', 'f', 'c')
      AND NOT (c.contype = 'f' AND c.conparentid <> 0) AND (whole OR tandem.is_ours(c.xmin))
    ORDER BY c.oid;
END $$;

CREATE OR REPLACE FUNCTION tandem.describe_attachments(relation oid, parent text, whole boolean) RETURNS SETOF jsonb
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN QUERY
    SELECT tandem.object('pg_class', c.oid, 0, 'INDEX', parent, c.relname, whole, jsonb_build_object(
        'unique', i.indisunique,
        'definition', def,
        'key', tandem.column_names(relation, i.indkey[0:i.indnkeyatts - 1]),
        'options', c.reloptions,
        'attached_to', (SELECT min(inhparent)::regclass::text FROM pg_inherits WHERE inhrelid = c.oid)))
    FROM pg_index i JOIN pg_class c ON c.oid = i.indexrelid, tandem.index_definition(i.indexrelid, relation) def
    WHERE i.indrelid = relation AND (i.indisvalid OR c.relkind = 'I') AND def IS NOT NULL
      AND (whole OR tandem.is_ours(i.xmin) OR tandem.is_ours(c.xmin))
      AND NOT EXISTS (SELECT FROM pg_constraint WHERE conrelid = relation AND conindid = c.oid AND contype IN ('p', 'u', 'x'))
    UNION ALL
    SELECT tandem.object('pg_trigger', oid, 0, 'TRIGGER', parent, tgname, whole,
        jsonb_build_object('definition', pg_get_triggerdef(oid), 'firing', tandem.firing(tgenabled)))
    FROM pg_trigger WHERE tgrelid = relation AND NOT tgisinternal AND tgparentid = 0 AND (whole OR tandem.is_ours(xmin))
    UNION ALL
    SELECT tandem.object('pg_rewrite', oid, 0, 'RULE', parent, rulename, whole,
        jsonb_build_object('definition', pg_get_ruledef(oid), 'firing', tandem.firing(ev_enabled)))
    FROM pg_rewrite WHERE ev_class = relation AND rulename <> '_RETURN' AND (whole OR tandem.is_ours(xmin))
    UNION ALL
    SELECT tandem.object('pg_policy', oid, 0, 'POLICY', parent, polname, whole, jsonb_build_object(
        'definition', format('AS %s FOR %s', CASE WHEN polpermissive THEN 'PERMISSIVE' ELSE 'RESTRICTIVE' END,
            CASE polcmd WHEN 'r' THEN 'SELECT' WHEN 'a' THEN 'INSERT' WHEN 'w' THEN 'UPDATE' WHEN 'd' THEN 'DELETE' ELSE 'ALL' END),
        'roles', ARRAY(SELECT pg_get_userbyid(r) FROM unnest(polroles) r WHERE r <> 0),
        'using', pg_get_expr(polqual, relation),
        'with_check', pg_get_expr(polwithcheck, relation)))
    FROM pg_policy WHERE polrelid = relation AND (whole OR tandem.is_ours(xmin))
    UNION ALL
    SELECT tandem.object('pg_statistic_ext', oid, 0, 'STATISTICS', parent, stxname, whole, jsonb_build_object(
        'definition', pg_get_statisticsobjdef(oid), 'schema', stxnamespace::regnamespace::text,
        'owner', pg_get_userbyid(stxowner)))
    FROM pg_statistic_ext WHERE stxrelid = relation AND (whole OR tandem.is_ours(xmin));
END $$;

-- What follows from a table's other objects, and so can change while its own catalog row does not.
CREATE OR REPLACE FUNCTION tandem.describe_capture(relation oid, kind "char") RETURNS jsonb LANGUAGE plpgsql STABLE AS $$
DECLARE
    jobs     text[] := tandem.jobs_of(relation);
    index_id oid    := tandem.key_index(relation);
BEGIN
    RETURN jsonb_build_object(
        'jobs', jobs,
        'unpublished', ARRAY(
            SELECT c.job FROM tandem.capture c JOIN pg_publication p ON p.pubname = c.publication
            WHERE kind = 'r' AND c.job = ANY (jobs)
              AND NOT EXISTS (SELECT FROM pg_publication_rel WHERE prpubid = p.oid AND prrelid = relation)),
        'keyless', index_id IS NULL,
        'key', ARRAY(
            SELECT (pg_identify_object_as_address('pg_class'::regclass, relation, attnum)).object_names[3]
            FROM pg_attribute
            WHERE kind IN ('r', 'p') AND attrelid = relation AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
              AND (index_id IS NULL OR attnum IN (SELECT unnest(indkey[0:indnkeyatts - 1]) FROM pg_index WHERE indexrelid = index_id))
            GROUP BY attnum
            ORDER BY (SELECT min(array_position(indkey::int2[], attnum)) FROM pg_index WHERE indexrelid = index_id), attnum),
        'parents', ARRAY(SELECT inhparent::regclass::text FROM pg_inherits WHERE inhrelid = relation ORDER BY inhseqno),
        'clustered_on', (SELECT min(quote_ident(c.relname)) FROM pg_index i JOIN pg_class c ON c.oid = i.indexrelid
                         WHERE i.indrelid = relation AND i.indisclustered));
END $$;

CREATE OR REPLACE FUNCTION tandem.describe_sequence(class pg_class, whole boolean) RETURNS SETOF jsonb
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN QUERY
    SELECT tandem.object('pg_class', class.oid, 0, 'SEQUENCE', tandem.id('pg_namespace', class.relnamespace), class.relname, whole,
        tandem.ownership(class.relowner, class.relacl, 's') || jsonb_build_object(
            'type', format_type(s.seqtypid, NULL), 'start', s.seqstart::text, 'increment', s.seqincrement::text,
            'minimum', s.seqmin::text, 'maximum', s.seqmax::text, 'cache', s.seqcache::text, 'cycle', s.seqcycle,
            'inherited', d.deptype = 'i',
            'owner_table', tandem.id('pg_class', d.refobjid),
            'owned_by', CASE WHEN d.deptype = 'a' THEN (pg_identify_object(d.refclassid, d.refobjid, d.refobjsubid)).identity END))
    FROM pg_sequence s
    LEFT JOIN pg_depend d ON d.classid = 'pg_class'::regclass AND d.objid = s.seqrelid
        AND d.refclassid = 'pg_class'::regclass AND d.deptype IN ('a', 'i')
    WHERE s.seqrelid = class.oid
    ORDER BY tandem.is_ours(s.xmin) DESC LIMIT 1;
END $$;

CREATE OR REPLACE FUNCTION tandem.describe_relation(relation oid, whole boolean) RETURNS SETOF jsonb
LANGUAGE plpgsql STABLE AS $$
DECLARE
    class   pg_class;
    written boolean;
    id      text := tandem.id('pg_class', relation);
BEGIN
    SELECT * INTO class FROM pg_class
    WHERE oid = relation AND relkind IN ('r', 'p', 'v', 'm', 'S') AND tandem.is_user_schema(relnamespace)
    ORDER BY CASE WHEN NOT whole THEN tandem.is_ours(xmin) END DESC LIMIT 1;
    IF NOT FOUND THEN
        RETURN;
    END IF;
    written := whole OR EXISTS (
        SELECT FROM pg_class WHERE oid = relation AND tandem.is_ours(xmin)
        UNION ALL SELECT FROM pg_rewrite WHERE ev_class = relation AND rulename = '_RETURN' AND tandem.is_ours(xmin)
        UNION ALL SELECT FROM pg_sequence WHERE seqrelid = relation AND tandem.is_ours(xmin));
    IF class.relkind = 'S' THEN
        RETURN QUERY SELECT tandem.describe_sequence(class, whole) WHERE written;
        RETURN;
    END IF;

    IF written THEN
        RETURN NEXT tandem.object('pg_class', relation, 0,
            CASE class.relkind WHEN 'v' THEN 'VIEW' WHEN 'm' THEN 'MATERIALIZED_VIEW' ELSE 'TABLE' END,
            tandem.id('pg_namespace', class.relnamespace), class.relname, whole,
            tandem.ownership(class.relowner, class.relacl, 'r') || tandem.describe_capture(relation, class.relkind)
            || jsonb_build_object(
                'definition', CASE WHEN class.relkind IN ('v', 'm') THEN rtrim(pg_get_viewdef(relation), ';') END,
                'populated', class.relkind = 'm' AND class.relispopulated,
                'unlogged', class.relpersistence = 'u',
                'partition_by', pg_get_partkeydef(relation),
                'partition_bound', pg_get_expr(class.relpartbound, relation),
                'options', class.reloptions || ARRAY(
                    SELECT 'toast.' || unnest(reloptions) FROM pg_class WHERE oid = class.reltoastrelid),
                'row_security', class.relrowsecurity,
                'force_row_security', class.relforcerowsecurity,
                'replica_identity', CASE WHEN class.relkind IN ('r', 'p') THEN coalesce(
                    (SELECT tandem.identity_clause(own_identity, own_index) FROM tandem.member
                     WHERE table_id = relation AND own_identity IS NOT NULL),
                    tandem.identity_clause(class.relreplident,
                        (SELECT min(indexrelid) FROM pg_index WHERE indrelid = relation AND indisreplident))) END));
    ELSE
        RETURN NEXT jsonb_build_object('id', id, 'attributes', tandem.describe_capture(relation, class.relkind));
    END IF;
    RETURN QUERY SELECT tandem.describe_columns(relation, id, whole);
    RETURN QUERY SELECT tandem.describe_constraints(relation, 0, id, whole);
    RETURN QUERY SELECT tandem.describe_attachments(relation, id, whole);
END $$;

CREATE OR REPLACE FUNCTION tandem.describe_type(type_id oid, whole boolean) RETURNS SETOF jsonb
LANGUAGE plpgsql STABLE AS $$
DECLARE
    t  pg_type;
    id text := tandem.id('pg_type', type_id);
BEGIN
    SELECT * INTO t FROM pg_type
    WHERE oid = type_id AND tandem.is_user_schema(typnamespace)
      AND (typtype IN ('e', 'd', 'r') OR EXISTS (SELECT FROM pg_class WHERE oid = typrelid AND relkind = 'c'))
    ORDER BY CASE WHEN NOT whole THEN tandem.is_ours(xmin) END DESC LIMIT 1;
    IF NOT FOUND THEN
        RETURN;
    END IF;
    RETURN QUERY
    SELECT tandem.object('pg_type', type_id, 0,
        CASE t.typtype WHEN 'e' THEN 'ENUM' WHEN 'd' THEN 'DOMAIN' WHEN 'r' THEN 'RANGE' ELSE 'COMPOSITE' END,
        tandem.id('pg_namespace', t.typnamespace), t.typname, whole,
        tandem.ownership(t.typowner, t.typacl, 'T') || jsonb_build_object(
            'not_null', t.typnotnull,
            'default', pg_get_expr(t.typdefaultbin, 0),
            'definition', CASE t.typtype
                WHEN 'd' THEN format_type(t.typbasetype, t.typtypmod) || coalesce((
                    SELECT ' COLLATE ' || t.typcollation::regcollation FROM pg_type base
                    WHERE base.oid = t.typbasetype AND base.typcollation <> t.typcollation LIMIT 1), '')
                WHEN 'r' THEN (
                    SELECT concat_ws(', ', 'subtype = ' || rngsubtype::regtype,
                        'multirange_type_name = ' || rngmultitypid::regtype,
                        'collation = ' || nullif(rngcollation, 0)::regcollation,
                        'subtype_diff = ' || nullif(rngsubdiff::oid, 0)::regproc)
                    FROM pg_range WHERE rngtypid = type_id) END))
    WHERE whole OR EXISTS (SELECT FROM pg_type WHERE oid = type_id AND tandem.is_ours(xmin));
    RETURN QUERY
    SELECT tandem.object('pg_enum', e.oid, 0, 'ENUM_VALUE', id, e.enumlabel, whole,
        jsonb_build_object('position', e.ordinal, 'follows', e.follows, 'precedes', e.precedes))
    FROM (SELECT oid, xmin AS writer, enumlabel, row_number() OVER w AS ordinal,
                 lag(enumlabel) OVER w AS follows, lead(enumlabel) OVER w AS precedes
          FROM pg_enum WHERE enumtypid = type_id WINDOW w AS (ORDER BY enumsortorder)) e
    WHERE whole OR tandem.is_ours(e.writer);
    RETURN QUERY SELECT tandem.describe_columns(t.typrelid, id, whole) WHERE t.typtype = 'c';
    RETURN QUERY SELECT tandem.describe_constraints(0, type_id, id, whole) WHERE t.typtype = 'd';
END $$;

CREATE OR REPLACE FUNCTION tandem.aggregate_definition(p pg_proc) RETURNS text LANGUAGE sql STABLE AS $$
    SELECT format('CREATE OR REPLACE AGGREGATE %s.%I(%s) (%s)', p.pronamespace::regnamespace, p.proname,
        coalesce(nullif(pg_get_function_arguments(p.oid), ''), '*'),
        concat_ws(', ', 'stype = ' || a.aggtranstype::regtype, 'sspace = ' || nullif(a.aggtransspace, 0),
            'initcond = ' || quote_literal(a.agginitval), 'minitcond = ' || quote_literal(a.aggminitval),
            'mstype = ' || nullif(a.aggmtranstype, 0)::regtype, 'msspace = ' || nullif(a.aggmtransspace, 0),
            CASE WHEN a.aggfinalextra THEN 'finalfunc_extra' END, CASE WHEN a.aggmfinalextra THEN 'mfinalfunc_extra' END,
            CASE WHEN a.aggkind = 'h' THEN 'hypothetical' END,
            'finalfunc_modify = ' || CASE a.aggfinalmodify WHEN 'r' THEN 'read_only' WHEN 's' THEN 'shareable' ELSE 'read_write' END,
            'parallel = ' || CASE p.proparallel WHEN 's' THEN 'safe' WHEN 'r' THEN 'restricted' ELSE 'unsafe' END,
            (SELECT format('sortop = OPERATOR(%s.%s)', oprnamespace::regnamespace, oprname) FROM pg_operator WHERE oid = a.aggsortop),
            (SELECT string_agg(f.option || ' = ' || f.routine, ', ')
             FROM (VALUES ('sfunc', a.aggtransfn), ('finalfunc', a.aggfinalfn), ('combinefunc', a.aggcombinefn),
                          ('serialfunc', a.aggserialfn), ('deserialfunc', a.aggdeserialfn), ('msfunc', a.aggmtransfn),
                          ('minvfunc', a.aggminvtransfn), ('mfinalfunc', a.aggmfinalfn)) AS f (option, routine)
             WHERE f.routine::oid <> 0)))
    FROM pg_aggregate a WHERE a.aggfnoid = p.oid
$$;

-- Planning these queries costs more than running them, so each is planned once, and for a catalog that may grow.
CREATE OR REPLACE FUNCTION tandem.describe(catalog regclass, id oid, whole boolean) RETURNS SETOF jsonb
LANGUAGE plpgsql STABLE SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
BEGIN
    IF catalog <> 'pg_namespace'::regclass AND tandem.in_extension(catalog, id) THEN
        RETURN;
    END IF;
    CASE catalog
    WHEN 'pg_class'::regclass THEN
        RETURN QUERY SELECT tandem.describe_relation(id, whole);
    WHEN 'pg_type'::regclass THEN
        RETURN QUERY SELECT tandem.describe_type(id, whole);
    WHEN 'pg_proc'::regclass THEN
        RETURN QUERY
        SELECT tandem.object(catalog, id, 0, CASE p.prokind WHEN 'a' THEN 'AGGREGATE' WHEN 'p' THEN 'PROCEDURE' ELSE 'FUNCTION' END,
            tandem.id('pg_namespace', p.pronamespace), p.proname, whole,
            tandem.ownership(p.proowner, p.proacl, 'f') || jsonb_build_object(
                'arguments', ARRAY(SELECT format_type(t, NULL) FROM unnest(p.proargtypes) t),
                'definition', CASE p.prokind WHEN 'a' THEN tandem.aggregate_definition(p) ELSE pg_get_functiondef(id) END))
        FROM pg_proc p
        WHERE p.oid = id AND tandem.is_user_schema(p.pronamespace) AND (whole OR tandem.is_ours(p.xmin))
          AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = catalog AND objid = id AND deptype = 'i');
    WHEN 'pg_namespace'::regclass THEN
        RETURN QUERY
        SELECT tandem.object(catalog, id, 0, 'SCHEMA', NULL, nspname, whole,
            tandem.ownership(nspowner, nspacl, 'n') || jsonb_build_object('inherited', tandem.in_extension(catalog, id)))
        FROM pg_namespace WHERE oid = id AND tandem.is_user_schema(id) AND (whole OR tandem.is_ours(xmin));
    WHEN 'pg_extension'::regclass THEN
        RETURN QUERY
        SELECT tandem.object(catalog, id, 0, 'EXTENSION', NULL, extname, whole,
            jsonb_build_object('schema', extnamespace::regnamespace::text, 'version', extversion))
        FROM pg_extension WHERE oid = id AND (whole OR tandem.is_ours(xmin));
    ELSE
        RETURN;
    END CASE;
END $$;

CREATE OR REPLACE FUNCTION tandem.describe_all() RETURNS SETOF jsonb LANGUAGE sql STABLE AS $$
    SELECT tandem.describe(tableoid, oid, true)
    FROM (SELECT tableoid, oid FROM pg_namespace
          UNION ALL SELECT tableoid, oid FROM pg_extension
          UNION ALL SELECT tableoid, oid FROM pg_type WHERE typtype IN ('e', 'd', 'r', 'c') AND oid >= 16384
          UNION ALL SELECT tableoid, oid FROM pg_proc WHERE oid >= 16384
          UNION ALL SELECT tableoid, oid FROM pg_class WHERE relkind IN ('r', 'p', 'v', 'm', 'S') AND oid >= 16384
          ORDER BY oid) objects
$$;

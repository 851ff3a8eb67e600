-- Keeps the two nodes' counters in separate halves of a sequence's range. Only the counter is ever set: the bounds
-- stay as their owner made them, so that no setval or ALTER SEQUENCE of the application fails.
-- Values are multiplied by the sign of the step, which makes a descending sequence count upwards here.

CREATE OR REPLACE FUNCTION tandem.columns_fed_by(sequence_id oid) RETURNS TABLE (relation oid, number int2)
LANGUAGE sql STABLE AS $$
    SELECT refobjid, refobjsubid::int2 FROM pg_depend
    WHERE classid = 'pg_class'::regclass AND objid = sequence_id AND refclassid = 'pg_class'::regclass AND refobjsubid > 0
    UNION
    SELECT d.adrelid, d.adnum FROM pg_depend JOIN pg_attrdef d ON d.oid = objid
    WHERE classid = 'pg_attrdef'::regclass AND refclassid = 'pg_class'::regclass AND refobjid = sequence_id
$$;

-- The largest value that fits the columns which take this sequence's numbers, directly or by a foreign key.
CREATE OR REPLACE FUNCTION tandem.column_ceiling(sequence_id oid, base numeric) RETURNS numeric LANGUAGE sql STABLE AS $$
    WITH fed AS (SELECT * FROM tandem.columns_fed_by(sequence_id)),
    holders AS (
        SELECT * FROM fed
        UNION
        SELECT c.conrelid, c.conkey[array_position(c.confkey, fed.number)]
        FROM fed JOIN pg_depend d ON d.refclassid = 'pg_class'::regclass AND d.refobjid = fed.relation
            AND d.refobjsubid = fed.number AND d.classid = 'pg_constraint'::regclass
        JOIN pg_constraint c ON c.oid = d.objid AND c.confrelid = fed.relation)
    SELECT min(ceiling) FROM (
        SELECT 9007199254740991 -- 2^53 - 1: keys stay exact in JavaScript and JSON
        UNION ALL
        SELECT CASE coalesce(nullif(t.typbasetype, 0), t.oid)
            WHEN 'int2'::regtype THEN 32767
            WHEN 'int4'::regtype THEN 2147483647
            WHEN 'numeric'::regtype THEN CASE WHEN a.atttypmod >= 4 THEN
                trunc(10::numeric ^ (((a.atttypmod - 4) >> 16) - ((a.atttypmod - 4) & 1023))) - 1 END END
        FROM holders JOIN pg_attribute a ON a.attrelid = holders.relation AND a.attnum = holders.number
        JOIN pg_type t ON t.oid = a.atttypid) AS c (ceiling)
    WHERE ceiling > base
$$;

-- Moves a counter that has left its half back into it. Returns 'moved', 'exhausted', or null if it was in place.
CREATE OR REPLACE FUNCTION tandem.keep_in_range(id oid) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    r       tandem.sequence_range;
    s       pg_sequence;
    way     int;
    step    numeric;
    ceiling numeric;
    split   numeric;
    lane    tandem.lane;
    width   numeric;
    lowest  numeric;
    highest numeric;
    counter numeric;
    used    numeric;
    fed     record;
BEGIN
    SELECT * INTO r FROM tandem.sequence_range WHERE sequence_id = id;
    SELECT * INTO s FROM pg_sequence WHERE seqrelid = id;
    IF r.sequence_id IS NULL OR s.seqrelid IS NULL OR s.seqcycle THEN
        RETURN NULL;
    END IF;
    way := sign(s.seqincrement);
    step := abs(s.seqincrement);
    ceiling := least(greatest(way * s.seqmax::numeric, way * s.seqmin::numeric), tandem.column_ceiling(id, way * r.base::numeric));
    split := way * r.base::numeric + ceil((ceiling - way * r.base::numeric) / 2 / step) * step;
    SELECT * INTO lane FROM tandem.lane;
    width := floor((ceiling - split) / lane.lanes / step) * step;
    lowest := CASE WHEN r.is_upper THEN split + lane.number * width ELSE least(way * s.seqmax::numeric, way * s.seqmin::numeric) END;
    highest := CASE WHEN NOT r.is_upper THEN split - 1 WHEN lane.number + 1 = lane.lanes THEN ceiling ELSE lowest + width - 1 END;
    UPDATE tandem.sequence_range SET low = lowest, high = highest
    WHERE sequence_id = id AND (low, high) IS DISTINCT FROM (lowest, highest);

    EXECUTE format('SELECT last_value::numeric * $1 FROM %s', id::regclass) INTO counter USING way;
    IF counter BETWEEN lowest AND highest THEN
        RETURN NULL;
    END IF;
    -- Past the middle, the lower node may only go back if a column shows which numbers are free.
    IF NOT r.is_upper AND NOT EXISTS (SELECT FROM tandem.columns_fed_by(id)) THEN
        RETURN 'exhausted';
    END IF;

    counter := CASE WHEN way * r.last_seen::numeric BETWEEN lowest AND highest THEN way * r.last_seen::numeric END;
    FOR fed IN
        SELECT f.relation::regclass AS relation, a.attname FROM tandem.columns_fed_by(id) f
        JOIN pg_attribute a ON a.attrelid = f.relation AND a.attnum = f.number
        WHERE a.atttypid IN ('int2'::regtype, 'int4'::regtype, 'int8'::regtype, 'numeric'::regtype)
    LOOP
        used := way * tandem.peek(fed.relation, format('SELECT %s(%I) FROM %s WHERE %2$I BETWEEN least(%4$s, %5$s) AND greatest(%4$s, %5$s)',
            CASE way WHEN 1 THEN 'max' ELSE 'min' END, fed.attname, fed.relation, (way * lowest)::bigint, (way * highest)::bigint));
        counter := greatest(counter, used);
    END LOOP;
    -- The margin steps over numbers that open transactions hold.
    counter := coalesce(counter + 100 * step, lowest);
    IF counter >= highest THEN
        RETURN 'exhausted';
    END IF;
    PERFORM setval(id::regclass, (way * counter)::bigint);
    RETURN 'moved';
END $$;

-- The sequences whose range a change to these relations can narrow.
CREATE OR REPLACE FUNCTION tandem.sequences_near(relations oid[]) RETURNS SETOF oid LANGUAGE plpgsql STABLE AS $$
DECLARE
    tables oid[] := relations || ARRAY(SELECT confrelid FROM pg_constraint WHERE conrelid = ANY (relations) AND contype = 'f');
BEGIN
    RETURN QUERY
    SELECT sequence_id FROM tandem.sequence_range WHERE sequence_id = ANY (relations || ARRAY(
        SELECT objid FROM pg_depend
        WHERE refclassid = 'pg_class'::regclass AND refobjid = ANY (tables) AND classid = 'pg_class'::regclass
        UNION ALL
        SELECT refobjid FROM pg_depend
        WHERE classid = 'pg_attrdef'::regclass AND objid = ANY (ARRAY(SELECT oid FROM pg_attrdef WHERE adrelid = ANY (tables)))));
END $$;

-- Beside another engine: the counters that feed these tables give the numbers first, first + step and so on, beyond
-- every key that the tables hold. One whose step leaves no room is only moved ahead.
CREATE OR REPLACE FUNCTION tandem.keep_ahead(job text, tables oid[], step bigint, first bigint) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    fed     record;
    used    numeric;
    counter bigint;
BEGIN
    PERFORM set_config('tandem.job', job, true);
    FOR fed IN
        SELECT s.seqrelid::regclass AS sequence, s.seqincrement, s.seqstart, s.seqmax, f.relation::regclass AS relation, a.attname
        FROM pg_sequence s CROSS JOIN tandem.columns_fed_by(s.seqrelid) f
        JOIN pg_attribute a ON a.attrelid = f.relation AND a.attnum = f.number
        WHERE f.relation = ANY (tables) AND s.seqincrement > 0 AND NOT s.seqcycle
          AND a.atttypid IN ('int2'::regtype, 'int4'::regtype, 'int8'::regtype, 'numeric'::regtype)
          -- Without an index, finding the largest key would read the whole table each time.
          AND EXISTS (SELECT FROM pg_index WHERE indrelid = f.relation AND indkey[0] = f.number)
    LOOP
        IF fed.seqincrement % step <> 0 THEN
            EXECUTE format('ALTER SEQUENCE %s INCREMENT %s', fed.sequence, fed.seqincrement * step);
        END IF;
        used := tandem.peek(fed.relation, format('SELECT max(%I) FROM %s', fed.attname, fed.relation));
        counter := pg_sequence_last_value(fed.sequence);
        -- Once the nodes interleave, the peer's keys are never in the way, and setval could undo a concurrent nextval.
        IF counter IS NULL OR (counter - first) % step <> 0 OR (step = 1 AND used > counter) THEN
            used := greatest(used, counter, CASE WHEN step > 1 THEN fed.seqstart END);
            used := used + ((first - used) % step + step) % step;
            IF used BETWEEN fed.seqstart AND fed.seqmax THEN
                PERFORM setval(fed.sequence, used::bigint);
            END IF;
        END IF;
    END LOOP;
END $$;

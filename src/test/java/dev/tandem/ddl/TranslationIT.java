package dev.tandem.ddl;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tandem.model.Dialect;
import dev.tandem.support.Command;
import dev.tandem.support.Corpus;
import dev.tandem.support.Database;
import dev.tandem.support.Servers;
import dev.tandem.support.Tandem;
import java.io.IOException;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code ddl translate} prints, run on a real PostgreSQL. */
class TranslationIT {
    @AutoClose
    private final Database database = Database.create(Servers.EAST);

    @AutoClose
    private final Tandem tandem = new Tandem().configure("");

    /** Returns what is listed as left out. */
    private String runTranslated(String script, Dialect dialect) {
        Command.Result result =
                tandem.piped(script, "ddl", "translate", "--from", dialect.label(), "--to", "postgresql");
        assertThat(result.status()).as(result.err()).isLessThan(2);
        database.run(result.out());
        return result.err();
    }

    @ParameterizedTest
    @EnabledIf(Corpus.IS_THERE)
    @CsvSource({
        "camunda/oracle, 49, 0",
        "camunda/sqlserver, 49, 0",
        "chinook/oracle, 11, 0",
        "chinook/sqlserver, 11, 0",
        "sakila-jooq/oracle, 16, 5",
        "sakila-jooq/sqlserver, 16, 5",
        "quartz/oracle, 11, 0",
        "quartz/sqlserver, 11, 0"
    })
    void oracleAndSqlServerSchemasRunWithNoEventLeftOut(String folder, int tables, int views) throws IOException {
        long indexes = 0;
        for (String script : Corpus.scripts(folder)) {
            assertThat(runTranslated(script, Corpus.dialectOf(folder)))
                    .doesNotContain("has no translation", "expected");
            indexes += Pattern.compile("(?im)^\\s*create\\s+((unique|nonclustered)\\s+)*index")
                            .matcher(script)
                            .results()
                            .count()
                    - Pattern.compile("(?im)^\\s*drop\\s+index")
                            .matcher(script)
                            .results()
                            .count();
        }
        assertThat(database.run("""
                SELECT count(*) FILTER (WHERE relkind = 'r'), count(*) FILTER (WHERE relkind = 'v'),
                       count(*) FILTER (WHERE relkind = 'i' AND oid NOT IN (SELECT conindid FROM pg_constraint WHERE contype IN ('p', 'u')))
                FROM pg_class WHERE relnamespace = 'public'::regnamespace""")).isEqualTo(tables + "|" + views + "|" + indexes);
    }

    @ParameterizedTest
    @EnabledIf(Corpus.IS_THERE)
    @CsvSource({"sakila-mysql/mysql, 16", "camunda/mysql, 49", "temporal/mysql-visibility, 3"})
    void mysqlSchemasRun(String folder, int tables) throws IOException {
        runTranslated(String.join(";\n", Corpus.scripts(folder)), Dialect.MYSQL);
        assertThat(database.number("SELECT count(*) FROM pg_tables WHERE schemaname = 'public'"))
                .isEqualTo(tables);
    }

    @Test
    void oraclesExpressionsKeepTheirMeaning() {
        runTranslated("""
                create sequence s start with 7 maxvalue 9999999999999999999999999999 nocache;
                create table "HR"."T" (id number generated always as identity primary key, n number(5) default s.nextval, half number default 1/2,
                    a varchar2(9 byte) default '', b varchar2(9) default q'[it's]', due date default sysdate + 1, flag char(1) default 1 check (flag in (0, 1)));
                create table child (t_id number references hr.t);
                create view v as select a || b as joined, a || a as nothing, decode(a, null, 'none', 'some') as d, nvl(a, 'x') as x,
                    replace(b, '''', '') as r, substr(b, 50) as s, (select 1 from dual) as one from hr.t with read only;
                create unique index u on hr.t (case when a is null then null else a || b end);
                alter table hr.t modify (half number(3, 1) not null) add c int default 10 + 10""", Dialect.ORACLE);
        assertThat(
                        database.run(
                                "INSERT INTO hr.t DEFAULT VALUES RETURNING id, n, half = 0.5, a, due::date - current_date, flag, c; TABLE v"))
                .isEqualTo("1|7|t|NULL|1|1|20\nit's|NULL|none|x|its|NULL|1");
    }

    @Test
    void sqlServersExpressionsKeepTheirMeaning() {
        runTranslated("""
                CREATE TABLE [dbo].[Line] ([Id] [int] IDENTITY(0,5) PRIMARY KEY, [On] [bit] NOT NULL, A nvarchar(9) DEFAULT N'a', Qty int DEFAULT ((2)),
                    Twice AS Qty * 2, Uid uniqueidentifier DEFAULT newid(), INDEX ix (Qty) WHERE [On] = (1))
                CREATE TABLE Other (Qty int, INDEX ix (Qty))
                ALTER TABLE Line ADD CONSTRAINT df DEFAULT (1) FOR [On]
                DROP INDEX ix ON Other
                EXEC sp_rename 'dbo.Line.A', 'B', 'COLUMN'
                GO
                CREATE VIEW v AS SELECT B + B + '!' AS s, Qty = Qty + Qty, LEN('x ') AS l, CAST(2.7 AS int) AS c, ISNULL([On], 0) AS o FROM dbo.Line WHERE [On] = 1""", Dialect.SQLSERVER);
        assertThat(
                        database.run(
                                "INSERT INTO line DEFAULT VALUES RETURNING id, \"on\", twice; TABLE v; SELECT tablename FROM pg_indexes WHERE indexname LIKE '%ix'"))
                .isEqualTo("0|t|4\naa!|4|1|2|t\nline");
    }

    @Test
    void namesAndStringsStayText() {
        runTranslated(
                "create table `a\"; drop table x; --` (`b'c` varchar(9) default 'd\\'); --' comment '\\\\''', c text collate `x\ndrop table y`)",
                Dialect.MYSQL);
        assertThat(
                        database.run(
                                "INSERT INTO \"a\"\"; drop table x; --\" DEFAULT VALUES RETURNING \"b'c\", col_description(tableoid, 1)"))
                .isEqualTo("d'); --|\\'");
    }
}

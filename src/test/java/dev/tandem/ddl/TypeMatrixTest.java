package dev.tandem.ddl;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tandem.ddl.translate.MySqlTypes;
import dev.tandem.ddl.translate.Types;
import dev.tandem.model.Dialect;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** docs/types.md has the mapping that the code makes. With the property {@code types.write}, the page is rewritten. */
class TypeMatrixTest {
    private static final Path PAGE = Path.of("docs/types.md");
    private static final String MYSQL = """
            tinyint; tinyint(1); tinyint unsigned; smallint; smallint unsigned; mediumint; mediumint unsigned; int; int unsigned; bigint; bigint unsigned; \
            decimal(12,2); float; double; bit(9); year; char(9); varchar(9); text; longtext; enum('a','b'); set('a','b'); binary(9); varbinary(9); blob; \
            json; date; time(3); datetime(3); timestamp(3); geometry; uuid; inet6""";
    private static final String POSTGRESQL = """
            boolean; smallint; integer; bigint; numeric(12,2); numeric; numeric(70,40); real; double precision; bit(9); character(9); character varying(9); \
            text; bytea; uuid; json; jsonb; xml; date; time(3) without time zone; time with time zone; timestamp without time zone; \
            timestamp with time zone; interval; integer[]; inet""";

    private static String table(String types, String heading, UnaryOperator<String> mapping) {
        return heading + "\n|---|---|\n"
                + Stream.of(types.split("; "))
                        .map(type -> "| `" + type + "` | `" + mapping.apply(type) + "` |\n")
                        .collect(joining());
    }

    @Test
    void thePageHasWhatTheCodeDoes() throws IOException {
        String page = Files.readString(PAGE);
        String generated = page;
        for (String table : List.of(
                table(
                        MYSQL,
                        "| Made in MySQL or MariaDB | Becomes in PostgreSQL |",
                        type -> Types.postgresql(Types.of(type, Dialect.MYSQL))),
                table(
                        POSTGRESQL,
                        "| Made in PostgreSQL | Becomes in MySQL or MariaDB |",
                        type -> MySqlTypes.of(Types.of(type, Dialect.POSTGRESQL))))) {
            generated = generated.replaceFirst(
                    Pattern.quote(table.lines().findFirst().orElseThrow()) + "\n(\\|.*\n)*",
                    Matcher.quoteReplacement(table));
            assertThat(generated).contains(table);
        }
        if (Boolean.getBoolean("types.write")) {
            Files.writeString(PAGE, generated);
        }
        assertThat(Files.readString(PAGE)).as("run the test with -Dtypes.write").isEqualTo(generated);
    }
}

package dev.tandem.ddl.parse;

import dev.tandem.ddl.text.SqlType;
import dev.tandem.model.Dialect;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Spells a type as the engine's own catalog would, so that two spellings of one type are equal. */
public final class TypeSpelling {
    private static final Map<String, String> POSTGRESQL = aliases("""
            integer: int, int4
            smallint: int2
            bigint: int8
            serial: serial4
            smallserial: serial2
            bigserial: serial8
            numeric: decimal, dec
            real: float4
            double precision: float8, float
            boolean: bool
            character varying: varchar, char varying, national character varying, national char varying, nchar varying
            character: char, nchar, national character, national char
            bit varying: varbit""");
    private static final Map<String, String> MYSQL = aliases("""
            int: integer, int4
            tinyint: int1
            smallint: int2
            mediumint: int3, middleint
            bigint: int8
            decimal: numeric, dec, fixed
            float: float4
            double: double precision, real, float8
            char: character, nchar, national char, national character
            varchar: character varying, char varying, varcharacter, nvarchar, national varchar, nchar varchar, nchar varying
            varchar: national character varying, national char varying
            mediumtext: long, long varchar
            mediumblob: long varbinary
            geomcollection: geometrycollection""");
    private static final int SINGLE_PRECISION_BITS = 24;

    private TypeSpelling() {}

    private static Map<String, String> aliases(String table) {
        Map<String, String> aliases = new HashMap<>();
        table.lines()
                .map(line -> line.split(": |, ", -1))
                .forEach(names -> Stream.of(names).forEach(name -> aliases.put(name, names[0])));
        return Map.copyOf(aliases);
    }

    public static SqlType of(SqlType type, Dialect dialect) {
        return switch (dialect) {
            case POSTGRESQL -> postgresql(type);
            case MYSQL -> mysql(type);
            default -> type;
        };
    }

    private static SqlType postgresql(SqlType type) {
        String name =
                type.name().startsWith("pg_catalog.") ? type.name().substring("pg_catalog.".length()) : type.name();
        List<String> arguments = type.arguments();
        String suffix = type.suffix();
        if (name.equals("float") && !arguments.isEmpty()) {
            name = isSingle(arguments) ? "real" : name;
            arguments = List.of();
        }
        name = POSTGRESQL.getOrDefault(name, name);
        switch (name) {
            case "timestamp", "time" -> suffix = suffix.isEmpty() ? "without time zone" : suffix;
            case "timestamptz", "timetz" -> {
                name = name.substring(0, name.length() - "tz".length());
                suffix = "with time zone";
            }
            case "character", "bit" -> arguments = arguments.isEmpty() ? List.of("1") : arguments;
            case "numeric" -> arguments = arguments.size() == 1 ? List.of(arguments.get(0), "0") : arguments;
            default -> {}
        }
        return new SqlType(name, arguments, suffix, Math.min(1, type.dimensions()));
    }

    private static boolean isSingle(List<String> bits) {
        return bits.get(0).matches("\\d{1,2}") && Integer.parseInt(bits.get(0)) <= SINGLE_PRECISION_BITS;
    }

    private static SqlType mysql(SqlType type) {
        String name = MYSQL.getOrDefault(type.name(), type.name());
        List<String> arguments = type.arguments();
        boolean zeroFill = type.suffix().contains("zerofill");
        String suffix = zeroFill ? "unsigned zerofill" : type.suffix().contains("unsigned") ? "unsigned" : "";
        switch (name) {
            case "bool", "boolean" -> {
                name = "tinyint";
                arguments = List.of("1");
            }
            case "tinyint", "smallint", "mediumint", "int", "bigint", "year" -> {
                boolean flag = name.equals("tinyint") && arguments.equals(List.of("1")) && suffix.isEmpty();
                arguments = zeroFill || flag ? arguments : List.of();
            }
            case "decimal" ->
                arguments =
                        arguments.size() == 2 ? arguments : List.of(arguments.isEmpty() ? "10" : arguments.get(0), "0");
            case "char", "binary", "bit" -> arguments = arguments.isEmpty() ? List.of("1") : arguments;
            case "datetime", "timestamp", "time" -> arguments = arguments.equals(List.of("0")) ? List.of() : arguments;
            case "float" -> {
                name = arguments.size() == 1 && !isSingle(arguments) ? "double" : name;
                arguments = arguments.size() == 1 ? List.of() : arguments;
            }
            default -> {}
        }
        return new SqlType(name, arguments, suffix, 0);
    }
}

package dev.tandem.ddl.parse;

import dev.tandem.ddl.parse.Reading.Target;
import dev.tandem.ddl.text.SyntaxException;
import dev.tandem.ddl.text.Tokens;
import dev.tandem.model.Dialect;
import dev.tandem.model.ObjectKind;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Reads sp_rename, which is how SQL Server renames anything. */
final class ProcedureCallParser {
    private static final List<String> PARAMETERS = List.of("@OBJNAME", "@NEWNAME", "@OBJTYPE");

    private final Reading reading;
    private final Tokens in;

    ProcedureCallParser(Reading reading) {
        this.reading = reading;
        this.in = reading.tokens();
    }

    /** False for another procedure, and for a call whose arguments are only known when it runs. */
    boolean rename(int start) {
        in.moveTo(in.peek(start - in.place()).is("SP_RENAME") ? start : start + 1);
        if (!in.peek().isName() || !last(in.path()).equalsIgnoreCase("sp_rename")) {
            return false;
        }
        int offset = in.peek().offset();
        String[] arguments = {"", "", "OBJECT"};
        for (int i = 0; i == 0 || (i < arguments.length && in.accept(",")); i++) {
            int place = in.peek(1).is("=") ? PARAMETERS.indexOf(in.next().key()) : i;
            in.accept("=");
            if (place < 0 || in.atEnd() || in.peek().key().startsWith("@")) {
                return false;
            }
            arguments[place] = in.next().value();
        }
        List<String> path = path(arguments[0], offset);
        String type = arguments[2].toUpperCase(Locale.ROOT);
        if (arguments[1].isEmpty() || !Set.of("OBJECT", "COLUMN", "INDEX").contains(type)) {
            return false;
        } else if (type.equals("OBJECT") && path.size() < 3) {
            Target old = reading.target(ObjectKind.TABLE, path);
            reading.rename(old, new Target(old.schema(), new Draft(ObjectKind.TABLE, arguments[1])));
        } else if (path.size() > 1) {
            reading.rename(
                    reading.target(ObjectKind.TABLE, path.subList(0, path.size() - 1)),
                    type.equals("INDEX") ? ObjectKind.INDEX : ObjectKind.COLUMN,
                    last(path),
                    arguments[1]);
        }
        return !reading.isEmpty();
    }

    private static List<String> path(String name, int offset) {
        try {
            Tokens parts = Tokens.of(name, Dialect.SQLSERVER);
            List<String> path = parts.path();
            return parts.atEnd() ? path : List.of(name.split("\\.", -1));
        } catch (SyntaxException e) {
            throw new SyntaxException(offset, "the first argument of sp_rename is no name");
        }
    }

    private static String last(List<String> path) {
        return path.get(path.size() - 1);
    }
}

package dev.tandem.copy;

import static java.util.Objects.requireNonNullElse;

import dev.tandem.config.LoadMethod;
import dev.tandem.config.ObjectSettings;
import dev.tandem.ddl.translate.MySqlParts;
import dev.tandem.model.Dialect;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.TableName;
import dev.tandem.model.TandemException;

/** What a job must keep to before anything is written. */
final class Rules {
    private Rules() {}

    private static TandemException refusal(String code, Choice.Item item, String problem) {
        return TandemException.refused(code, item.own() + " " + problem);
    }

    static void check(Choice choice, Choice.Item item, boolean sameDatabase) {
        ObjectSettings settings = item.settings();
        Dialect target = choice.target.dialect();
        String node = choice.target.name();
        if (sameDatabase
                && choice.ofAllShares.stream()
                        .anyMatch(other ->
                                other.own().topName().equals(item.renamed().topName()))) {
            throw refusal(
                    "SAME_DATABASE",
                    item,
                    "would be written over a table that the job reads; correct the URLs, or rename it");
        } else if (target == Dialect.MYSQL && !item.renamed().schema().equals(TableName.USUAL_SCHEMA)) {
            throw refusal(
                    "UNKNOWN_SCHEMA",
                    item,
                    "would go to schema %s, but %s is one database; set schemas.%s.rename to public, or exclude it"
                            .formatted(item.renamed().schema(), node, item.own().schema()));
        } else if (target == Dialect.POSTGRESQL
                && !MySqlParts.fitted(item.renamed().object().name())
                        .equals(item.renamed().object().name())) {
            throw refusal(
                    "BAD_CONFIGURATION", item, "would have a name of more than 63 bytes on " + node + "; rename it");
        } else if (!settings.colocate().isEmpty() || (!settings.map().isEmpty() && target == Dialect.HIVE)) {
            throw refusal(
                    "NO_COUNTERPART",
                    item,
                    "has " + (settings.colocate().isEmpty() ? "map" : "colocate") + ", for which " + node
                            + " has no counterpart; remove it");
        } else if (target != Dialect.HIVE && !settings.layout().equals(ObjectSettings.HiveLayout.PLAIN)) {
            throw refusal(
                    "NO_COUNTERPART",
                    item,
                    "has path, partitioned-by or clustered-by, which are for Hive; remove them");
        } else if (item.own().kind() == ObjectKind.TABLE && !settings.toTable().isEmpty()) {
            throw refusal("BAD_CONFIGURATION", item, "is a table, and to-table is for a view; use rename");
        } else if (!item.hasRows() && !settings.where().isEmpty()) {
            throw refusal(
                    "BAD_CONFIGURATION", item, "is a view with a where condition; set copy-data: true, or remove that");
        }
    }

    /** Data Mover's rules for {@code force_utility}. */
    static LoadMethod method(Choice.Item item, Dialect target, boolean isNew) {
        LoadMethod given = requireNonNullElse(item.settings().loadMethod(), LoadMethod.AUTO);
        boolean isView = item.own().kind() != ObjectKind.TABLE;
        if (given == LoadMethod.T2H && target != Dialect.HIVE) {
            throw refusal(
                    "LOAD_METHOD",
                    item,
                    "is to be copied with T2H, which needs a Hive node as its foreign server; make one the target, or remove the method");
        } else if (isView && target == Dialect.HIVE && given != LoadMethod.T2H && given != LoadMethod.AUTO) {
            throw refusal(
                    "LOAD_METHOD",
                    item,
                    "is a view, whose rows only go to Hive with T2H; use that in the place of " + given);
        } else if (isView && given == LoadMethod.TPTAPI_LOAD) {
            throw refusal(
                    "LOAD_METHOD",
                    item,
                    "is a view, whose rows cannot be copied with TPTAPI_LOAD; use TPTAPI_UPDATE, TPTAPI_STREAM or JDBC");
        } else if (isView
                && given.meaning() == LoadMethod.BULK
                && !item.settings().stagesOnSource()) {
            throw refusal(
                    "LOAD_METHOD",
                    item,
                    "is a view, whose rows need a source staging table for " + given
                            + "; set source-staging: true, or use TPTAPI_UPDATE");
        }
        LoadMethod method = given.meaning() != LoadMethod.AUTO
                ? given.meaning()
                : isView && target != Dialect.HIVE ? LoadMethod.STAGED : LoadMethod.BULK;
        // Nothing is loaded straight into a table that people use.
        return method == LoadMethod.BULK && !isNew ? LoadMethod.STAGED : method;
    }
}

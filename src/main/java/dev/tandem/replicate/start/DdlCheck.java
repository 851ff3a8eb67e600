package dev.tandem.replicate.start;

import static java.util.stream.Collectors.joining;

import dev.tandem.info.InfoCode;
import dev.tandem.model.TandemException;
import dev.tandem.replicate.apply.Route;
import dev.tandem.schema.Catalog;
import dev.tandem.schema.DdlComparison;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Compares the tables' definitions before a job starts. */
public final class DdlCheck {
    private DdlCheck() {}

    /** Tables that the target lacks are no mismatch: they are about to be created. */
    public static void beforeFirstStart(Route route, Catalog source, Catalog target) {
        refuse(
                route,
                compare(route, source, target).stream()
                        .filter(difference -> !difference.isMissingTable())
                        .toList());
    }

    /**
     * DDL that waits in a log shows as a difference between some of the catalogs only, so a mismatch has to be there
     * whichever of a node's two catalogs is taken: today's, or the one at its checkpoint.
     *
     * @param excused whether DDL that is known not to have been applied explains a difference
     */
    public static void beforeRestart(
            Route route,
            Catalog storedSource,
            Optional<Catalog> storedTarget,
            Predicate<DdlComparison.Difference> excused) {
        Catalog source = new Catalog(route.job().name(), route.source().catalog());
        Catalog target = new Catalog(route.job().name(), route.target().catalog());
        List<DdlComparison.Difference> differences = new ArrayList<>(compare(route, source, target));
        keepCommon(route, differences, storedSource, target);
        storedTarget.ifPresent(stored -> {
            keepCommon(route, differences, source, stored);
            keepCommon(route, differences, storedSource, stored);
        });
        differences.stream()
                .filter(excused)
                .forEach(difference -> route.info().write(InfoCode.DDL_DIFFERS, describe(route, difference)));
        refuse(route, differences.stream().filter(excused.negate()).toList());
    }

    private static List<DdlComparison.Difference> compare(Route route, Catalog source, Catalog target) {
        return DdlComparison.between(
                        source,
                        target,
                        route.ofSource().product().equals(route.ofTarget().product())
                                ? List.of()
                                : List.of(
                                        route.source().traits().dialect(),
                                        route.target().traits().dialect()))
                .stream()
                .filter(difference -> !isAskedFor(route, difference))
                .toList();
    }

    private static boolean isAskedFor(Route route, DdlComparison.Difference difference) {
        Matcher column = Pattern.compile("column (.*) type").matcher(difference.aspect());
        return route.crossesEngines()
                && column.matches()
                && Stream.of(route.source(), route.target())
                        .anyMatch(node -> route.job()
                                .values()
                                .typeOn(node.name(), difference.table().name(), column.group(1))
                                .isPresent());
    }

    private static void keepCommon(
            Route route, List<DdlComparison.Difference> differences, Catalog source, Catalog target) {
        if (!differences.isEmpty()) {
            List<DdlComparison.Difference> others = compare(route, source, target);
            differences.removeIf(difference -> others.stream().noneMatch(difference::isAbout));
        }
    }

    private static String describe(Route route, DdlComparison.Difference difference) {
        return difference.describe(route.source().name(), route.target().name());
    }

    private static void refuse(Route route, List<DdlComparison.Difference> differences) {
        if (!differences.isEmpty()) {
            throw new TandemException(
                    TandemException.Nature.FINDING,
                    "DDL_MISMATCH",
                    differences.stream()
                                    .map(difference -> describe(route, difference))
                                    .collect(joining("; ")) + "; make the tables alike and run 'tandem job start "
                            + route.job().name() + "', or set compare-ddl: false",
                    null);
        }
    }
}

package dev.tandem.replicate.start;

import static java.util.Objects.requireNonNull;

import dev.tandem.config.SchemaHandling;
import dev.tandem.ddl.translate.Types;
import dev.tandem.info.InfoCode;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.Dialect;
import dev.tandem.model.Located;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.replicate.apply.Route;
import dev.tandem.replicate.mapping.Mapping;
import dev.tandem.scan.RangeRunner;
import dev.tandem.schema.Catalog;
import dev.tandem.schema.compare.Alterations;
import dev.tandem.schema.compare.DdlComparison;
import dev.tandem.schema.compare.DdlReport;
import dev.tandem.schema.compare.Difference;
import dev.tandem.schema.compare.Side;
import dev.tandem.spi.Inspection;
import dev.tandem.spi.Node;
import dev.tandem.spi.Site;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compares the tables' definitions before a job starts. */
public final class DdlCheck {
    /** Between two products, forwarded DDL may have left out anything else, and has said so at the time. */
    private static final Set<Difference.Sort> ESSENTIAL = EnumSet.of(
            Difference.Sort.TABLE, Difference.Sort.COLUMN, Difference.Sort.TYPE, Difference.Sort.PRIMARY_KEY);

    private final Route route;
    private final Catalog source;
    private final Catalog target;
    private final DdlComparison comparison;
    private final Mapping mapping;

    DdlCheck(Route route, Catalog source, Catalog target) {
        this.route = route;
        this.source = source;
        this.target = target;
        this.mapping = new Mapping(route.job());
        this.comparison = new DdlComparison(
                side(route.source(), route.ofSource(), source),
                side(route.target(), route.ofTarget(), target),
                route.job().values());
    }

    /** Of a database that only Debezium reads, as little is known as of one behind any other driver. */
    private static Side side(Node node, Inspection inspection, Catalog catalog) {
        return new Side(
                node.name(),
                node.traits().dialect(),
                node.keepsState() ? inspection.product() : Site.ANY_JDBC,
                catalog);
    }

    private Stream<Located> tables() {
        return source.selected().stream().filter(table -> table.kind() == ObjectKind.TABLE);
    }

    private Optional<List<Difference>> differences(Located table) {
        return target.find(table.topName())
                .map(other -> comparison.between(table, other, mapping.settingsOf(table.topName()), true));
    }

    private List<Difference> compare(SchemaHandling handling, boolean expectsTables) {
        tables().filter(table -> route.job().comparesDdl(mapping.onSource(table.topName())))
                .forEach(table -> differences(table).ifPresentOrElse(found -> comparison.add(found, handling), () -> {
                    if (expectsTables) {
                        comparison.addMissing(table.topName());
                    }
                }));
        return comparison.differences();
    }

    /** Tables that the target lacks are no mismatch: they are about to be created. */
    void beforeFirstStart() {
        compare(route.job().schemaHandling(), false);
        comparison.report().requireAlike();
    }

    /** The events, in the target's dialect, by which dynamic schema handling prepares the tables that the target has. */
    List<DdlEvent> preparation() {
        SchemaHandling handling = route.job().schemaHandling();
        if (handling != SchemaHandling.ALTER_AND_APPLY && handling != SchemaHandling.DROP_AND_RECREATE) {
            return List.of();
        }
        return tables().flatMap(table -> differences(table).filter(found -> !found.isEmpty()).stream()
                        .flatMap(found -> handling == SchemaHandling.DROP_AND_RECREATE
                                ? target.find(table.topName()).map(DdlEvent::drop).stream()
                                : Alterations.of(
                                        found,
                                        route.target().traits().dialect(),
                                        note -> route.info().write(InfoCode.DDL_DIFFERS, note))
                                        .stream()))
                .toList();
    }

    /**
     * DDL that waits in a log shows as a difference between some of the catalogs only, so a mismatch has to be there
     * whichever of a node's two catalogs is taken: today's, or the one at its checkpoint.
     *
     * @param explained whether DDL that is known not to have been applied explains a difference
     */
    public static void beforeRestart(
            Route route, Catalog storedSource, Optional<Catalog> storedTarget, Predicate<Difference> explained) {
        if (storedSource.tables().stream()
                .noneMatch(table -> route.job().comparesDdl(new Mapping(route.job()).onSource(table.topName())))) {
            return;
        }
        CompletableFuture<List<SchemaObject>> described = CompletableFuture.supplyAsync(
                route.target()::catalog, task -> new Thread(task, route.job().name() + " catalog").start());
        Catalog source = new Catalog(route.job().name(), route.source().catalog());
        Catalog target = new Catalog(route.job().name(), RangeRunner.resultOf(described));
        DdlCheck today = new DdlCheck(route, source, target);
        List<Difference> differences = new ArrayList<>(today.onRestart());
        new DdlCheck(route, storedSource, target).keepCommon(differences);
        storedTarget.ifPresent(stored -> {
            new DdlCheck(route, source, stored).keepCommon(differences);
            new DdlCheck(route, storedSource, stored).keepCommon(differences);
        });
        boolean sameProduct = route.ofSource().product().equals(route.ofTarget().product());
        Map<Boolean, List<Difference>> excused = differences.stream()
                .collect(Collectors.partitioningBy(explained.or(difference ->
                        !sameProduct && (!ESSENTIAL.contains(difference.sort()) || today.isTextOnMySql(difference)))));
        DdlReport known = today.comparison.report(requireNonNull(excused.get(true)));
        known.differences().forEach(entry -> route.info().write(InfoCode.DDL_DIFFERS, known.describe(entry)));
        today.comparison.report(requireNonNull(excused.get(false))).requireAlike();
    }

    /** A type that MySQL lacks is text there, and stays what it is at home when that text gets another size. */
    private boolean isTextOnMySql(Difference difference) {
        Dialect from = route.source().traits().dialect();
        Dialect to = route.target().traits().dialect();
        return difference.sort() == Difference.Sort.TYPE
                && (from == Dialect.MYSQL) != (to == Dialect.MYSQL)
                && Stream.of(Types.of(difference.onSource(), from), Types.of(difference.onTarget(), to))
                        .allMatch(
                                type -> Types.in(Dialect.MYSQL, type).orElse("").matches(".*(char|text).*"));
    }

    /** Only a change on the source makes a table anew. */
    private List<Difference> onRestart() {
        SchemaHandling handling = route.job().schemaHandling();
        return compare(handling == SchemaHandling.DROP_AND_RECREATE ? SchemaHandling.FORWARD : handling, true);
    }

    private void keepCommon(List<Difference> differences) {
        if (!differences.isEmpty()) {
            List<Difference> others = onRestart();
            differences.removeIf(difference -> others.stream().noneMatch(difference::isAbout));
        }
    }
}

package dev.tandem.replicate.conflict;

import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.Dialect;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.Row;
import dev.tandem.model.RowChange;
import dev.tandem.model.TableName;
import dev.tandem.model.TableShape;
import dev.tandem.schema.Renaming;
import dev.tandem.state.DdlStep;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The target's own DDL that the source had not seen at some point of its log, and has not run itself. It says what the
 * source's rows and events mean on the target as that is now.
 */
public final class Rivals {
    /**
     * What has become of a table.
     *
     * @param shape under the names that the target has now
     * @param places of the columns that are left, if some are gone
     * @param converted the columns whose values have been through an expression
     */
    @SuppressWarnings("ArrayRecordComponent") // Fates are never compared.
    public record Fate(TableShape shape, int @Nullable [] places, boolean dropped, List<String> converted) {
        public RowChange of(RowChange change) {
            return shape == change.table()
                    ? change
                    : new RowChange(shape, change.operation(), kept(change.before()), kept(change.after()));
        }

        private @Nullable Row kept(@Nullable Row row) {
            return row == null || places == null ? row : row.project(places);
        }
    }

    /** {@code event} has the target's names. A twin has had its effect there; a contradiction must not have it unasked. */
    public record Meeting(
            DdlEvent event, boolean twin, @Nullable DdlStep contradiction) {}

    private final List<DdlStep> steps;
    private final boolean sameProduct;
    private final IdentityHashMap<TableShape, Fate> fates = new IdentityHashMap<>();

    /** {@code own} are the source's earlier steps, and {@code unseen} tells whether a rival's author had not seen one. */
    Rivals(List<DdlStep> rivals, List<DdlStep> own, BiPredicate<DdlStep, DdlStep> unseen, boolean sameProduct) {
        this.steps = new ArrayList<>(rivals);
        this.sameProduct = sameProduct;
        // Most steps have no rival on their table, and a backlog may hold thousands on each side.
        Set<TableName> tables = rivals.stream().map(DdlStep::table).collect(Collectors.toCollection(HashSet::new));
        for (DdlStep step : own) {
            if (tables.contains(step.table())) {
                tables.add(step.newTable());
                pass(step, rival -> unseen.test(step, rival));
            }
        }
    }

    public boolean isEmpty() {
        return steps.isEmpty();
    }

    /** Returns whether the step had a twin. */
    private boolean pass(DdlStep own, Predicate<DdlStep> concurrent) {
        fates.clear();
        Optional<DdlStep> twin = steps.stream()
                .filter(rival -> concurrent.test(rival) && rival.isTwinOf(own, sameProduct))
                .findFirst();
        twin.ifPresent(steps::remove);
        if (twin.isEmpty() && !own.echo() && own.action() == DdlEvent.Action.RENAME) {
            steps.replaceAll(rival -> concurrent.test(rival) ? rival.after(own) : rival);
        }
        return twin.isPresent();
    }

    /** Call once for each of the source's events, in their order. */
    public Meeting meet(DdlEvent event, DdlStep step, Dialect dialect) {
        List<DdlStep> before = List.copyOf(steps);
        if (pass(step, rival -> true) || step.echo()) {
            return new Meeting(event, true, null);
        }
        DdlStep now = step;
        DdlStep lastRename = null;
        for (DdlStep rival : before) {
            if (contradict(now, rival)) {
                return new Meeting(under(now, event, dialect), false, rival);
            }
            if (rival.action() == DdlEvent.Action.RENAME
                    && !(now.action() == DdlEvent.Action.CREATE && isSameObject(now, rival))
                    && !tradesWith(rival, lastRename)) {
                DdlStep moved = now.after(rival);
                lastRename = moved.equals(now) ? lastRename : rival;
                now = moved;
            }
        }
        return new Meeting(now.equals(step) ? event : under(now, event, dialect), false, null);
    }

    /** All of a statement's renames go by the names before it. */
    private static boolean tradesWith(DdlStep rename, @Nullable DdlStep earlier) {
        return earlier != null
                && earlier.position() == rename.position()
                && earlier.statement() == rename.statement()
                && earlier.kind() == rename.kind();
    }

    private static DdlEvent under(DdlStep names, DdlEvent event, Dialect dialect) {
        TableName old = event.before().topName();
        DdlEvent moved = old.equals(names.table())
                ? event
                : new Renaming(dialect, UnaryOperator.identity(), name -> name.equals(old) ? names.table() : name)
                        .of(event);
        return event.subject().holder() == null
                ? moved
                : new DdlEvent(
                        moved.action(),
                        moved.subject().with(moved.object().renamed(names.newPart())),
                        moved.before().with(moved.before().object().renamed(names.part())),
                        moved.members());
    }

    private static boolean isSameObject(DdlStep one, DdlStep other) {
        return one.table().equals(other.table())
                && one.part().equals(other.part())
                && (one.isWhole() || one.kind() == other.kind());
    }

    private static boolean contradict(DdlStep one, DdlStep other) {
        if (destroys(one, other) || destroys(other, one)) {
            return true;
        } else if (claimsName(one)
                && claimsName(other)
                && one.newTable().equals(other.newTable())
                && one.newPart().equals(other.newPart())
                && one.kind() == other.kind()) {
            return true;
        }
        return isSameObject(one, other)
                && one.action() == other.action()
                && (one.action() == DdlEvent.Action.RENAME
                        || one.changed().stream()
                                .anyMatch(attribute -> attribute != Attribute.GRANTS
                                        && attribute != Attribute.REFRESHED
                                        && other.changed().contains(attribute)));
    }

    private static boolean claimsName(DdlStep step) {
        return step.action() == DdlEvent.Action.CREATE || step.action() == DdlEvent.Action.RENAME;
    }

    /** Whether it drops what the other has changed or added to. */
    private static boolean destroys(DdlStep drop, DdlStep other) {
        return drop.action() == DdlEvent.Action.DROP
                && other.action() != DdlEvent.Action.DROP
                && drop.table().equals(other.table())
                && (isSameObject(drop, other) ? other.action() != DdlEvent.Action.CREATE : drop.isWhole());
    }

    public Fate of(TableShape table) {
        return fates.computeIfAbsent(table, this::follow);
    }

    private Fate follow(TableShape table) {
        TableName name = table.name();
        List<@Nullable String> columns = new ArrayList<>(table.columnNames());
        @Nullable DdlStep[] renamedBy = new DdlStep[columns.size() + 1];
        List<String> converted = new ArrayList<>();
        for (DdlStep step : steps) {
            DdlStep ofTable = renamedBy[columns.size()];
            boolean here = step.table().equals(name)
                    || (ofTable != null
                            && step.position() == ofTable.position()
                            && step.table().equals(ofTable.table())
                            && !step.isWhole());
            if (step.kind() == ObjectKind.SCHEMA
                    && step.action() == DdlEvent.Action.RENAME
                    && step.table().name().equals(name.schema())) {
                name = new TableName(step.newTable().name(), name.name());
            } else if (here && step.kind() == ObjectKind.TABLE && step.action() == DdlEvent.Action.DROP) {
                return new Fate(table, null, true, List.of());
            } else if (here
                    && step.kind() == ObjectKind.TABLE
                    && step.action() == DdlEvent.Action.RENAME
                    && !tradesWith(step, ofTable)) {
                name = step.newTable();
                renamedBy[columns.size()] = step;
            } else if (here && step.kind() == ObjectKind.COLUMN) {
                IntStream.range(0, columns.size())
                        .filter(place -> step.part().equals(columns.get(place))
                                && (step.action() != DdlEvent.Action.RENAME || !tradesWith(step, renamedBy[place])))
                        .findFirst()
                        .ifPresent(place -> {
                            columns.set(place, step.action() == DdlEvent.Action.DROP ? null : step.newPart());
                            renamedBy[place] = step.action() == DdlEvent.Action.RENAME ? step : renamedBy[place];
                            converted.addAll(step.converts() ? List.of(step.part()) : List.of());
                        });
            }
        }
        // Without a column of their key, the rows do not fit, and are left as they are to say so.
        boolean losesKey = !table.isKeyless()
                && Arrays.stream(table.placesOf(table.keyNames())).anyMatch(place -> columns.get(place) == null);
        if (losesKey || (name.equals(table.name()) && columns.equals(table.columnNames()))) {
            return new Fate(table, null, false, converted);
        }
        int[] places = IntStream.range(0, columns.size())
                .filter(place -> columns.get(place) != null)
                .toArray();
        return new Fate(
                table.renamed(name, columns), places.length == columns.size() ? null : places, false, converted);
    }
}

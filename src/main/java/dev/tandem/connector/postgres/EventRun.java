package dev.tandem.connector.postgres;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.tandem.model.Attribute;
import dev.tandem.model.DdlEvent;
import dev.tandem.model.Located;
import dev.tandem.model.ObjectKind;
import dev.tandem.model.SchemaObject;
import dev.tandem.spi.DatabaseException;
import dev.tandem.spi.DdlWriter;
import dev.tandem.spi.DdlWriter.Failure;
import dev.tandem.spi.DdlWriter.Mode;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Brings one object from its live state to the state that an event asks for. Each step starts from what is there, so
 * it can be run again, and effects that another statement had on the side (on a partition, say) are not repeated.
 */
final class EventRun {
    /** What an event needs to know of the others that it came with. */
    record Siblings(List<Located> droppedTables, Set<String> subjects) {
        Siblings(List<DdlEvent> events) {
            this(
                    events.stream()
                            .filter(event -> event.action() == DdlEvent.Action.DROP && event.kind() == ObjectKind.TABLE)
                            .map(DdlEvent::subject)
                            .toList(),
                    events.stream().map(event -> event.subject().toString()).collect(Collectors.toSet()));
        }

        boolean names(Located object) {
            return subjects.contains(object.toString());
        }
    }

    private static final Set<Attribute> STRUCTURAL =
            EnumSet.of(Attribute.TYPE, Attribute.GENERATED_AS, Attribute.PARENTS);
    /** A new object gets these from its CREATE statement, in this server's own words. */
    private static final Set<Attribute> INNATE = EnumSet.of(Attribute.DEFINITION, Attribute.VERSION);

    private static final Pattern CAST_LIST = Pattern.compile(
            "\\((%1$s|ARRAY\\[(?:%1$s(?:, )?+)++])\\)::text(?:\\[])?".formatted("(?:'[^']*+')++::character varying"));
    private static final Set<String> NO_CAST = Set.of("42804", "42846");
    private static final Pattern SESSION_DEPENDENT_TYPE = Pattern.compile("time|date|interval|money|real|double|bytea");

    private final PostgresSession session;
    private final LiveCatalog catalog;
    private final int serverVersion;
    private final DdlEvent event;
    private final Located subject;
    private final Mode mode;
    private final Siblings statement;
    private final DdlRights rights;

    private boolean changed;
    private boolean created;
    private boolean converted;
    private boolean emptied;
    private boolean failedNow;
    private @Nullable Failure failure;

    EventRun(
            PostgresSession session,
            LiveCatalog catalog,
            int serverVersion,
            DdlEvent event,
            Mode mode,
            Siblings statement) {
        this.session = session;
        this.catalog = catalog;
        this.serverVersion = serverVersion;
        this.event = event;
        this.subject = event.subject();
        this.mode = mode;
        this.statement = statement;
        this.rights = new DdlRights(session, event);
    }

    DdlWriter.Outcome outcome() {
        return new DdlWriter.Outcome(event, changed, converted || castDependsOnSession(), emptied, failure);
    }

    /** Such a cast gives values that depend on the time zone or the styles of the session that ran it. */
    private boolean castDependsOnSession() {
        String from = event.before().object().text(Attribute.TYPE).replaceAll("\\(.*\\)", "");
        String to = event.object().text(Attribute.TYPE).replaceAll("\\(.*\\)", "");
        return event.kind() == ObjectKind.COLUMN
                && !from.equals(to)
                && SESSION_DEPENDENT_TYPE.matcher(from + to).find();
    }

    void forgetFailure() {
        failure = null;
    }

    boolean succeeds(Runnable work) {
        failedNow = false;
        work.run();
        return !failedNow;
    }

    private void fail(String reason, boolean structural, boolean byData) {
        failedNow = true;
        if (failure == null || (structural && !failure.structural())) {
            failure = new Failure(reason, structural, byData);
        }
    }

    void main() {
        switch (event.action()) {
            case CREATE -> create();
            case DROP -> drop();
            case RENAME -> rename();
            case TRUNCATE -> throw new IllegalArgumentException("a TRUNCATE is written with the rows");
            case ALTER ->
                event.changes().stream()
                        .filter(attribute -> attribute.role() == Attribute.Role.SETTING)
                        .forEach(this::change);
        }
    }

    boolean needsLink(Attribute attribute) {
        return attribute.role() == Attribute.Role.LINK
                && (event.action() == DdlEvent.Action.CREATE
                        ? event.object().has(attribute)
                        : event.action() == DdlEvent.Action.ALTER
                                && event.changes().contains(attribute));
    }

    void link(Attribute attribute) {
        boolean keepsOwn = mode == Mode.FILL_IN
                && !created
                && catalog.find(subject)
                        .map(live -> live.object().has(attribute))
                        .orElse(true);
        if (!keepsOwn) {
            change(attribute);
        }
    }

    private void create() {
        Optional<Located> live = catalog.find(subject);
        if (live.isEmpty()
                && subject.kind() == ObjectKind.SEQUENCE
                && event.object().has(Attribute.INHERITED)) {
            fail("its identity column does not exist", true, false);
        } else if (live.isEmpty()) {
            if (mode != Mode.FILL_IN || !existsUnderAnotherName()) {
                created = run(List.of(CreateSql.of(subject, event.members())), as(maker()), true);
            }
        } else if (!created
                && !(sameAs(live.get()) && (mode == Mode.FILL_IN || rights.mayChange(catalog.owner(subject))))) {
            fail(
                    "another "
                            + live.get().kind().name().toLowerCase(Locale.ROOT).replace('_', ' ')
                            + " of that name exists",
                    true,
                    false);
            return;
        }
        boolean cameWithAnother = event.object().has(Attribute.INHERITED);
        if (created || (!failedNow && (mode != Mode.FILL_IN || cameWithAnother))) {
            settleAll(subject);
            event.members().stream()
                    .filter(member -> member.kind() == ObjectKind.COLUMN)
                    .forEach(member -> settleAll(subject.part(member)));
        }
    }

    private boolean existsUnderAnotherName() {
        return (subject.kind() == ObjectKind.INDEX || subject.kind().isConstraint())
                && catalog.family(subject).stream()
                        .anyMatch(part -> part.kind() == subject.kind()
                                && sameText(part)
                                && !statement.names(subject.part(part)));
    }

    private boolean sameText(SchemaObject live) {
        return evenlyCast(live).equals(evenlyCast(event.object())) && !live.differs(Attribute.UNIQUE, event.object());
    }

    /** A varchar's IN list prints with one cast of the array, and once made from that text, with a cast of each element. */
    private static String evenlyCast(SchemaObject object) {
        return CAST_LIST.matcher(object.text(Attribute.DEFINITION)).replaceAll("$1");
    }

    private boolean sameAs(Located live) {
        if (live.kind() != subject.kind()) {
            return false;
        }
        if (subject.kind() == ObjectKind.COLUMN) {
            return mode == Mode.FILL_IN || !live.object().differs(Attribute.TYPE, event.object());
        }
        if (subject.kind() == ObjectKind.TABLE && mode == Mode.FILL_IN) {
            return true;
        }
        return sameText(live.object())
                && event.members().stream()
                        .filter(member -> member.kind().isMember())
                        .allMatch(member -> catalog.find(subject.part(member))
                                .filter(found -> !found.object().differs(Attribute.TYPE, member))
                                .isPresent());
    }

    private void settleAll(Located wanted) {
        for (Attribute attribute : Attribute.values()) {
            boolean needsRows = attribute == Attribute.POPULATED || attribute == Attribute.REFRESHED;
            if (attribute.role() == Attribute.Role.SETTING
                    && !INNATE.contains(attribute)
                    && !(needsRows && mode == Mode.FILL_IN)) {
                catalog.find(wanted).ifPresent(live -> settle(wanted, live, attribute));
            }
        }
    }

    private void change(Attribute attribute) {
        Optional<Located> found = catalog.find(subject);
        if (found.isEmpty()) {
            fail("it does not exist on " + session.node(), STRUCTURAL.contains(attribute), false);
            return;
        }
        SchemaObject live = found.get().object();
        SchemaObject before = event.before().object();
        if (attribute == Attribute.GRANTS) {
            // Only the statement's own grants and revocations, so that a role that one node lacks spoils nothing else.
            Set<String> grants = new LinkedHashSet<>(live.list(attribute));
            AlterSql.without(before.list(attribute), event.object().list(attribute))
                    .forEach(grants::remove);
            grants.addAll(AlterSql.without(event.object().list(attribute), before.list(attribute)));
            settle(subject.with(event.object().with(attribute, List.copyOf(grants))), found.get(), attribute);
        } else if (mode == Mode.CONTESTED
                && event.action() == DdlEvent.Action.ALTER
                && attribute != Attribute.REFRESHED
                && live.differs(attribute, before)
                && live.differs(attribute, event.object())) {
            fail("its " + attribute.key() + " was changed on both nodes", STRUCTURAL.contains(attribute), false);
        } else {
            settle(subject, found.get(), attribute);
            if (attribute == Attribute.TYPE && converted) {
                change(Attribute.DEFAULT);
            }
        }
    }

    private void settle(Located wanted, Located live, Attribute attribute) {
        if (wanted.object().differs(attribute, live.object())) {
            String owner = live.top().text(Attribute.OWNER);
            Consumer<String> runner = attribute == Attribute.OWNER ? sql -> rights.changeOwner(owner, sql) : as(owner);
            for (AlterSql.Step step : new AlterSql(wanted, live.object(), serverVersion).steps(attribute)) {
                run(step.ways(), runner, STRUCTURAL.contains(attribute));
            }
        }
    }

    private void drop() {
        catalog.find(subject).ifPresent(live -> {
            if (live.kind() != subject.kind()) {
                fail("it is another kind of object on " + session.node(), true, false);
            } else if (subject.kind() == ObjectKind.TABLE
                    && statement.droppedTables().size() > 1) {
                // Tables that refer to each other can only go together.
                String together = statement.droppedTables().stream()
                        .map(ObjectSql::top)
                        .collect(joining(", ", "DROP TABLE IF EXISTS ", ""));
                run(List.of(ObjectSql.drop(subject), together), as(live.top().text(Attribute.OWNER)), true);
            } else {
                run(List.of(ObjectSql.drop(subject)), as(live.top().text(Attribute.OWNER)), true);
            }
        });
    }

    private void rename() {
        Optional<Located> old = catalog.find(event.before());
        if (old.isPresent()) {
            run(
                    List.of(ObjectSql.rename(old.get(), subject)),
                    as(old.get().top().text(Attribute.OWNER)),
                    true);
        } else if (catalog.find(subject).isEmpty()) {
            fail("it does not exist on " + session.node(), true, false);
        }
    }

    /** The role that makes a new object: its owner, or that of the table which it is part of. */
    private String maker() {
        return subject.holder() == null ? event.object().text(Attribute.OWNER) : catalog.owner(subject);
    }

    private Consumer<String> as(String owner) {
        return sql -> rights.run(owner, sql);
    }

    /** Tries each way in turn. */
    private boolean run(List<String> ways, Consumer<String> runner, boolean structural) {
        DatabaseException first = null;
        for (String sql : ways) {
            try {
                runner.accept(sql);
                changed = true;
                converted |= first != null && event.kind() == ObjectKind.COLUMN;
                emptied |= sql.startsWith(AlterSql.EMPTYING);
                catalog.forget();
                return true;
            } catch (DatabaseException e) {
                if (!e.isRejection()) {
                    throw e;
                }
                first = requireNonNullElse(first, e);
                if (event.kind() == ObjectKind.COLUMN
                        && e.kind() != DatabaseException.Kind.DATA
                        && !NO_CAST.contains(e.sqlState())) {
                    break;
                }
            }
        }
        DatabaseException error = requireNonNull(first);
        fail(
                error.reason(),
                structural,
                error.kind() == DatabaseException.Kind.DATA && !error.sqlState().equals(Errors.BAD_PARAMETER));
        return false;
    }
}

package dev.tandem.model;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * One discrete change to one object.
 *
 * @param subject the object after the change, or as it was when it was dropped
 * @param before the object before the change; the subject again for a creation or a drop
 * @param members the columns or enum values that a new object is created with, or the index that a new key takes over
 */
public record DdlEvent(Action action, Located subject, Located before, List<SchemaObject> members) {
    public enum Action {
        DROP,
        RENAME,
        CREATE,
        ALTER,
        TRUNCATE
    }

    private static final List<String> UNKNOWN = List.of("\0");

    public static DdlEvent create(Located subject, List<SchemaObject> members) {
        return new DdlEvent(Action.CREATE, subject, subject, members);
    }

    public static DdlEvent drop(Located subject) {
        return new DdlEvent(Action.DROP, subject, subject, List.of());
    }

    public static DdlEvent rename(Located before, Located after) {
        return new DdlEvent(Action.RENAME, after, before, List.of());
    }

    public static DdlEvent alter(Located before, Located after) {
        return new DdlEvent(Action.ALTER, after, before, List.of());
    }

    /** A script's change, which does not say what the values were before. An empty list removes a value. */
    public static DdlEvent alter(Located subject, Map<Attribute, List<String>> stated) {
        Map<Attribute, List<String>> unknown = new EnumMap<>(Attribute.class);
        stated.keySet().forEach(attribute -> unknown.put(attribute, UNKNOWN));
        return alter(
                subject.with(subject.object().with(unknown)),
                subject.with(subject.object().with(stated)));
    }

    /** Whether it is known what an attribute was before the change. */
    public boolean knowsOld(Attribute attribute) {
        return !before.object().list(attribute).equals(UNKNOWN);
    }

    public static DdlEvent truncate(Located table) {
        return new DdlEvent(Action.TRUNCATE, table, table, List.of());
    }

    public boolean destroysData() {
        return action == Action.TRUNCATE
                || (action == Action.DROP && (kind() == ObjectKind.TABLE || kind() == ObjectKind.COLUMN));
    }

    public ObjectKind kind() {
        return subject.kind();
    }

    public SchemaObject object() {
        return subject.object();
    }

    /** The name that users see, such as CREATE_TABLE, ADD_PRIMARY_KEY or MODIFY_COLUMN. */
    public String type() {
        return type(action, kind());
    }

    public static String type(Action action, ObjectKind kind) {
        boolean inline = kind.isMember() || kind.isConstraint();
        String verb = switch (action) {
            case CREATE -> inline ? "ADD" : "CREATE";
            case ALTER -> inline ? "MODIFY" : "ALTER";
            case RENAME, DROP, TRUNCATE -> action.name();
        };
        return verb + "_" + kind;
    }

    public List<Attribute> changes() {
        // The text of an index or a constraint only changes when something that it names is renamed.
        boolean fixedText = kind() == ObjectKind.INDEX || kind() == ObjectKind.STATISTICS || kind().isConstraint();
        return Arrays.stream(Attribute.values())
                .filter(attribute ->
                        attribute.role() != Attribute.Role.FACT && attribute.role() != Attribute.Role.STATED)
                .filter(attribute -> !(fixedText && attribute == Attribute.DEFINITION))
                .filter(attribute -> object().differs(attribute, before.object()))
                .toList();
    }

    @Override
    public String toString() {
        return type() + " "
                + switch (action) {
                    case CREATE, DROP, TRUNCATE -> subject.toString();
                    case RENAME -> before + " to " + subject;
                    case ALTER ->
                        subject + changes().stream().map(Attribute::key).collect(joining(", ", " (", ")"));
                };
    }
}

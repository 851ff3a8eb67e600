package dev.tandem.model;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.List;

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
        ALTER
    }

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

    public ObjectKind kind() {
        return subject.kind();
    }

    public SchemaObject object() {
        return subject.object();
    }

    /** The name that users see, such as CREATE_TABLE, ADD_PRIMARY_KEY or MODIFY_COLUMN. */
    public String type() {
        boolean inline = kind().isMember() || kind().isConstraint();
        String verb = switch (action) {
            case CREATE -> inline ? "ADD" : "CREATE";
            case ALTER -> inline ? "MODIFY" : "ALTER";
            case RENAME, DROP -> action.name();
        };
        return verb + "_" + kind();
    }

    public List<Attribute> changes() {
        // The text of an index or a constraint only changes when something that it names is renamed.
        boolean fixedText = kind() == ObjectKind.INDEX || kind() == ObjectKind.STATISTICS || kind().isConstraint();
        return Arrays.stream(Attribute.values())
                .filter(attribute -> attribute.role() != Attribute.Role.FACT)
                .filter(attribute -> !(fixedText && attribute == Attribute.DEFINITION))
                .filter(attribute -> object().differs(attribute, before.object()))
                .toList();
    }

    @Override
    public String toString() {
        return type() + " "
                + switch (action) {
                    case CREATE, DROP -> subject.toString();
                    case RENAME -> before + " to " + subject;
                    case ALTER ->
                        subject + changes().stream().map(Attribute::key).collect(joining(", ", " (", ")"));
                };
    }
}

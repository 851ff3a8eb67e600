package dev.tandem.model;

/** One entry of {@link Attribute#GRANTS}. The empty role is PUBLIC. */
public record Grant(String privilege, boolean grantable, String role) {
    public static Grant parse(String entry) {
        int space = entry.indexOf(' ');
        boolean grantable = entry.charAt(space - 1) == '*';
        return new Grant(entry.substring(0, grantable ? space - 1 : space), grantable, entry.substring(space + 1));
    }

    public Grant to(String otherRole) {
        return new Grant(privilege, grantable, otherRole);
    }

    public String entry() {
        return privilege + (grantable ? "* " : " ") + role;
    }
}

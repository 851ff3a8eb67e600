package dev.tandem.job;

import static java.util.Objects.requireNonNullElse;

/** This build's version, from the jar's manifest. */
public final class Version {
    private Version() {}

    public static String current() {
        return requireNonNullElse(Version.class.getPackage().getImplementationVersion(), "unpackaged");
    }
}

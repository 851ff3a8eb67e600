package dev.tandem.job;

/** Who has asked for what this thread is doing. */
public final class Caller {
    private static final ThreadLocal<String> NAME =
            ThreadLocal.withInitial(() -> "local user " + System.getProperty("user.name"));

    private Caller() {}

    public static String name() {
        return NAME.get();
    }

    public static void become(String name) {
        NAME.set(name);
    }

    public static void forget() {
        NAME.remove();
    }
}

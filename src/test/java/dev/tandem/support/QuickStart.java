package dev.tandem.support;

import java.nio.file.Path;
import java.util.List;

/** The packaged jar, unpacked and with its classes archived, which halves the time that each test's daemon takes to start. */
final class QuickStart {
    static final List<String> ARGUMENTS = prepare();

    private QuickStart() {}

    private static List<String> prepare() {
        Command.run(List.of(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Djarmode=tools",
                        "-jar",
                        "target/tandem.jar",
                        "extract",
                        "--force",
                        "--destination",
                        "target/unpacked"))
                .orThrow();
        try (TwoDatabases nodes = TwoDatabases.create()) {
            nodes.east().run("CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1)");
            nodes.tandem().launch(arguments("-XX:ArchiveClassesAtExit"));
            nodes.startTwoWay().stop();
        }
        return arguments("-XX:SharedArchiveFile");
    }

    /** The time zone is one that would show in a value that went through it. */
    private static List<String> arguments(String archiving) {
        return List.of(
                archiving + "=target/unpacked/classes.jsa",
                "-Xlog:disable",
                "-XX:TieredStopAtLevel=1",
                // Most of what a start would compile never runs again.
                "-XX:Tier3InvocationThreshold=1500",
                "-XX:Tier3MinInvocationThreshold=800",
                "-XX:Tier3CompileThreshold=10000",
                "-XX:+UseSerialGC",
                "-Duser.timezone=Europe/Berlin",
                "-jar",
                "target/unpacked/tandem.jar");
    }
}

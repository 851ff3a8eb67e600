package dev.tandem.scenario;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Much of a scenario is waiting, so they run two at a time. */
@Execution(ExecutionMode.CONCURRENT)
class ScenariosIT {
    /** A scenario that changes a whole server has the servers to itself. */
    private static final ReentrantReadWriteLock SERVERS = new ReentrantReadWriteLock(true);

    /** The property {@code scenario} narrows the run to those whose "file: title" matches a regular expression. */
    static List<Scenario> scenarios() throws IOException {
        Pattern wanted = Pattern.compile(System.getProperty("scenario", ""));
        List<Scenario> scenarios = new ArrayList<>();
        try (Stream<Path> files = Files.list(Path.of("src/test/resources/scenarios"))) {
            for (Path file : files.sorted().toList()) {
                Scenario.read(file).stream()
                        .filter(scenario -> wanted.matcher(file.getFileName() + ": " + scenario)
                                .find())
                        .forEach(scenarios::add);
            }
        }
        return scenarios;
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("scenarios")
    void holds(Scenario scenario) throws SQLException {
        Lock turn = scenario.alone() ? SERVERS.writeLock() : SERVERS.readLock();
        turn.lock();
        try (ScenarioRun run = new ScenarioRun(scenario.east(), scenario.west())) {
            run.run(scenario);
        } finally {
            turn.unlock();
        }
    }
}

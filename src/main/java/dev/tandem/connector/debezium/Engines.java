package dev.tandem.connector.debezium;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.tandem.config.DebeziumSettings;
import dev.tandem.config.NodeSettings;
import dev.tandem.jdbc.Plugins;
import dev.tandem.model.TandemException;
import dev.tandem.spi.Finding;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.kafka.connect.source.SourceConnector;
import org.jspecify.annotations.Nullable;

/** Sets up Debezium's engines for one node, and can stop them all. */
final class Engines implements AutoCloseable {
    /** What Debezium names its topics and its offsets' partition after. */
    static final String PREFIX = "tandem";

    /**
     * A barrier waits for up to two poll intervals. A poll that gets no full batch spins through its last millisecond with the
     * queue locked, so the interval is no shorter, and a backlog fills a batch within it. A queue of large rows must fit into the heap.
     */
    private static final Map<String, String> TUNED = Map.of(
            "poll.interval.ms", "10",
            "max.batch.size", "256",
            "max.queue.size", "8192",
            "max.queue.size.in.bytes", Integer.toString(64 << 20),
            "record.processing.threads", "1",
            "offset.flush.interval.ms", "1000",
            "extended.headers.enabled", "false",
            "statistics.metrics.enabled", "false");

    /** Each of these keeps Debezium from dropping, cutting or replacing something, or from going on by itself. */
    private static final Map<String, String> FIXED = Map.ofEntries(
            Map.entry("name", PREFIX),
            Map.entry("topic.prefix", PREFIX),
            Map.entry("offset.storage", GivenOffset.NAME),
            Map.entry("schema.history.internal", GivenHistory.class.getName()),
            Map.entry("internal.schema.history.internal.ddl.filter", "(?!)"),
            Map.entry("snapshot.mode", "no_data"),
            Map.entry("include.schema.changes", "true"),
            Map.entry("provide.transaction.metadata", "true"),
            Map.entry("tombstones.on.delete", "false"),
            Map.entry("skipped.operations", "none"),
            Map.entry("skip.messages.without.change", "false"),
            Map.entry("event.converting.failure.handling.mode", "fail"),
            Map.entry("event.processing.failure.handling.mode", "fail"),
            Map.entry("event.deserialization.failure.handling.mode", "fail"),
            Map.entry("inconsistent.schema.handling.mode", "fail"),
            Map.entry("bigint.unsigned.handling.mode", "precise"),
            Map.entry("decimal.handling.mode", "precise"),
            Map.entry("binary.handling.mode", "bytes"),
            Map.entry("enable.time.adjuster", "false"),
            Map.entry("connect.keep.alive", "false"),
            Map.entry("errors.max.retries", "0"));

    /** With the fixed ones, what decides which changes arrive, from where and in what form. */
    private static final Pattern RESERVED = Pattern.compile(
            "(transforms|predicates|converters|cells|post\\.processors|column|table|schema|field|message|topic|signal|notification|heartbeat|gtid|internal"
                    + "|offset\\.(?!flush\\.)\\w+|publication|publish|plugin|lsn|flush|replica|sourceinfo|transaction|tasks|time|include\\.unknown|unavailable|interval|lob|binlog\\.buffer"
                    + "|slot\\.(name|drop|stream)|database\\.(include|exclude|tandem|connection\\.factory))(\\..*)?");

    private static final Pattern SECRET = Pattern.compile("(?i).*(password|secret|token|credential|jaas|key|url).*");

    private final NodeSettings node;
    private final DebeziumSettings settings;
    private final List<Engine> started = new ArrayList<>();
    private @Nullable ClassLoader loader;
    private boolean closed;

    Engines(NodeSettings node) {
        this.node = node;
        this.settings = requireNonNull(node.debezium());
    }

    NodeSettings node() {
        return node;
    }

    /** A name in one of Debezium's comma-separated lists of patterns. */
    static String literal(String name) {
        return name.codePoints()
                .mapToObj(letter -> "\\x{" + Integer.toHexString(letter) + "}")
                .collect(joining());
    }

    synchronized ClassLoader loader() {
        if (loader == null) {
            loader = Plugins.load(node.name(), node.plugins());
        }
        return loader;
    }

    /** Names properties, and never their values. */
    List<Finding> check(String connectorClass) {
        List<Finding> findings = new ArrayList<>();
        settings.properties().keySet().stream()
                .filter(key -> FIXED.containsKey(key) || RESERVED.matcher(key).matches())
                .sorted()
                .forEach(key -> findings.add(
                        finding(key, "could make Debezium lose or alter changes, so Tandem decides it", "remove it")));
        try {
            Class.forName(connectorClass, true, loader())
                    .asSubclass(SourceConnector.class)
                    .getConstructor()
                    .newInstance()
                    .config()
                    .validate(settings.properties())
                    .stream()
                    .filter(value -> !value.errorMessages().isEmpty()
                            && settings.properties().containsKey(value.name()))
                    .forEach(value -> findings.add(
                            finding(value.name(), "has a value that the connector does not take", "correct it")));
        } catch (ReflectiveOperationException | ClassCastException | LinkageError e) {
            findings.add(finding(
                    "connector.class",
                    "names no connector that can be loaded (" + e.getClass().getSimpleName() + ")",
                    "put its jars into the folder that nodes." + node + ".plugin-dir names"));
        }
        return findings;
    }

    private Finding finding(String key, String problem, String fix) {
        return new Finding(
                node.name(), "BAD_CONFIGURATION", "nodes." + node + ".debezium." + key + " " + problem, fix, List.of());
    }

    /** {@code derived} are the properties that follow from the node; the user's own overrule them. */
    synchronized Engine start(Map<String, String> derived) {
        if (closed) {
            throw TandemException.temporary("STOPPING", "the job is stopping");
        }
        Properties properties = new Properties();
        properties.putAll(TUNED);
        Optional.ofNullable(node.user()).ifPresent(user -> properties.put("database.user", user));
        Optional.ofNullable(node.password()).ifPresent(password -> properties.put("database.password", password));
        // A connector waits for as long as another one's metrics have the same name.
        properties.put("custom.metric.tags", "run=" + UUID.randomUUID());
        properties.putAll(derived);
        properties.putAll(settings.properties());
        properties.putAll(FIXED);
        Engine engine = new Engine(properties, loader(), this::explain);
        started.add(engine);
        return engine;
    }

    private TandemException explain(Throwable failure) {
        return TandemException.temporary(
                "DEBEZIUM",
                node + ": Debezium has stopped ("
                        + withoutSecrets(ExceptionUtils.getThrowableList(failure).stream()
                                .map(cause -> requireNonNullElse(
                                                cause.getMessage(),
                                                cause.getClass().getSimpleName())
                                        .lines()
                                        .findFirst()
                                        .orElse(""))
                                .distinct()
                                .collect(joining(": ")))
                        + "); if it stops at the same place again, 'tandem resync' starts afresh");
    }

    String withoutSecrets(String text) {
        return Stream.concat(
                        Stream.of(node.url(), requireNonNullElse(node.password(), "")),
                        settings.properties().entrySet().stream()
                                .filter(entry -> SECRET.matcher(entry.getKey()).matches())
                                .map(Map.Entry::getValue))
                .filter(secret -> !secret.isEmpty())
                .reduce(text, (shown, secret) -> shown.replace(secret, "***"));
    }

    @Override
    public synchronized void close() {
        closed = true;
        started.forEach(Engine::close);
    }
}

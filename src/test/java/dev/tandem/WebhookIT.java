package dev.tandem;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import dev.tandem.support.PostgresServer;
import dev.tandem.support.Tandem;
import dev.tandem.support.TwoDatabases;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class WebhookIT {
    @AutoClose
    private final TwoDatabases nodes = TwoDatabases.create();

    @AutoClose("shutdownNow")
    private final ExecutorService threads = Executors.newCachedThreadPool();

    private final List<JsonNode> calls = new CopyOnWriteArrayList<>();
    private final List<String> headers = new CopyOnWriteArrayList<>();
    private volatile Function<JsonNode, String> answer = event -> "";
    private HttpServer server;

    private Tandem start(String timeout) throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setExecutor(threads);
        server.createContext("/", exchange -> {
            JsonNode event = JsonMapper.shared().readTree(exchange.getRequestBody());
            headers.add(exchange.getRequestHeaders().getFirst("Authorization") + " "
                    + exchange.getRequestHeaders().getFirst("Idempotency-Key"));
            calls.add(event);
            String text = answer.apply(event);
            exchange.sendResponseHeaders(text.equals("fail") ? 500 : 200, 0);
            exchange.getResponseBody().write(text.getBytes(UTF_8));
            exchange.close();
        });
        server.start();
        nodes.east().run("CREATE TABLE t (id int PRIMARY KEY)");
        nodes.tandem()
                .configure(
                        nodes.east(),
                        nodes.west(),
                        PostgresServer.SUPERUSER,
                        List.of(
                                "bidirectional: true",
                                "exits: [{ url: 'http://127.0.0.1:%d/secret-path', token: secret-token, timeout: %s }]"
                                        .formatted(server.getAddress().getPort(), timeout)))
                .start()
                .catchUp();
        return nodes.tandem();
    }

    @AfterEach
    void stopServer() {
        server.stop(0);
    }

    @Test
    void aCallThatACrashRepeatsHasTheSameId() throws IOException {
        Tandem tandem = start("1m");
        CompletableFuture<String> afterTheKill = new CompletableFuture<>();
        answer = event -> afterTheKill.join();
        nodes.east().run("ALTER TABLE t ADD a int");
        await().until(() -> calls.size() == 1);
        assertThat(nodes.west()
                        .number("SELECT count(*) FROM pg_attribute WHERE attrelid = 't'::regclass AND attname = 'a'"))
                .isZero();
        tandem.kill();
        afterTheKill.complete("");
        tandem.start().catchUp();

        assertThat(calls).hasSize(2).containsOnly(calls.get(0));
        assertThat(headers)
                .containsOnly("Bearer secret-token " + calls.get(0).path("id").asString());
        nodes.assertSame();
    }

    @Test
    void anEventIsHeldUntilItsWebhookAnswersClearly() throws IOException {
        Tandem tandem = start("500ms");
        CompletableFuture<String> never = new CompletableFuture<>();
        answer = event -> never.join();
        nodes.east().run("ALTER TABLE t ADD a int; INSERT INTO t VALUES (1, 2)");
        assertThat(tandem.cli("wait", Tandem.JOB).status()).isOne();
        never.complete("");
        assertThat(tandem.cli("ddl", "list").out()).contains("held, exit 1 (127.0.0.1) did not answer within 500 ms");

        for (String unclear :
                List.of("fail", "OK", "{\"action\": \"acept\"}", "{\"acton\": \"skip\"}", "{\"action\": null}")) {
            answer = event -> unclear;
            assertThat(tandem.cli("ddl", "retry", Tandem.JOB, "--all").out())
                    .containsPattern("held, .*(HTTP status 500|not a JSON object)");
        }
        answer = event -> "{\"action\": \"accept\"}";
        assertThat(tandem.cli("ddl", "retry", Tandem.JOB, "--all").orThrow()).contains("applied");
        tandem.catchUp();
        nodes.assertSame();
        assertThat(tandem.log() + tandem.info()).doesNotContain("secret");
    }
}

package dev.tandem.deploy;

import static org.awaitility.Awaitility.await;

import dev.tandem.support.Command;
import dev.tandem.support.LocalServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Base64;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A real API server on loopback, and clients that know no other. No kubelet runs, so no pod starts. */
final class Cluster implements AutoCloseable {
    private static final String PREREQUISITES = "--filename=src/test/resources/deploy/cluster.yaml";

    private final Path directory;
    private final String kubeconfig;
    private final Deque<Process> servers = new ArrayDeque<>();

    Cluster(Path directory) {
        this.directory = directory;
        this.kubeconfig = "--kubeconfig=" + directory.resolve("kubeconfig");
    }

    void start() throws IOException, GeneralSecurityException {
        String etcd = "http://127.0.0.1:" + LocalServer.freePort();
        spawn(
                Program.ETCD,
                "--listen-client-urls=" + etcd,
                "--advertise-client-urls=" + etcd,
                "--listen-peer-urls=http://127.0.0.1:" + LocalServer.freePort(),
                "--unsafe-no-fsync");
        int port = LocalServer.freePort();
        writeCredentials(port);
        Process api = spawn(
                Program.API_SERVER,
                "--etcd-servers=" + etcd,
                "--bind-address=127.0.0.1",
                "--advertise-address=127.0.0.1",
                "--secure-port=" + port,
                "--endpoint-reconciler-type=none",
                "--cert-dir=certs",
                "--token-auth-file=tokens.csv",
                "--authorization-mode=RBAC",
                "--service-account-key-file=accounts.key",
                "--service-account-signing-key-file=accounts.key",
                "--service-account-issuer=https://127.0.0.1:" + port,
                "--service-cluster-ip-range=10.0.0.0/24");
        await().atMost(Duration.ofSeconds(90))
                .pollInterval(Duration.ofMillis(500))
                .failFast(() -> {
                    if (!api.isAlive()) {
                        throw new AssertionError(Files.readString(log(Program.API_SERVER)));
                    }
                })
                .until(() -> kubectl("", "get", "--raw=/readyz").status() == 0);
        kubectl("", "create", PREREQUISITES).orThrow();
        kubectl("", "wait", "--for=condition=Established", "crd", "--all").orThrow();
    }

    private void writeCredentials(int port) throws IOException, GeneralSecurityException {
        KeyPairGenerator keys = KeyPairGenerator.getInstance("RSA");
        keys.initialize(2048);
        Files.writeString(
                directory.resolve("accounts.key"),
                "-----BEGIN PRIVATE KEY-----\n%s\n-----END PRIVATE KEY-----\n"
                        .formatted(Base64.getMimeEncoder()
                                .encodeToString(
                                        keys.generateKeyPair().getPrivate().getEncoded())));
        UUID token = UUID.randomUUID();
        Files.writeString(directory.resolve("tokens.csv"), token + ",admin,admin,system:masters\n");
        Files.writeString(directory.resolve("kubeconfig"), """
                apiVersion: v1
                kind: Config
                current-context: test
                contexts: [{ name: test, context: { cluster: test, user: admin, namespace: data } }]
                clusters: [{ name: test, cluster: { server: "https://127.0.0.1:%d", certificate-authority: certs/apiserver.crt } }]
                users: [{ name: admin, user: { token: "%s" } }]
                """.formatted(port, token));
    }

    void startControllers(String names) throws IOException {
        spawn(Program.CONTROLLERS, kubeconfig, "--controllers=" + names, "--leader-elect=false", "--secure-port=0");
    }

    private Process spawn(Program program, String... arguments) throws IOException {
        servers.push(program.with(List.of(arguments))
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log(program).toFile())
                .start());
        return servers.element();
    }

    private Path log(Program program) {
        return directory.resolve(program + ".log");
    }

    private Command.Result client(Program program, String input, String... arguments) {
        ProcessBuilder client = program.with(
                Stream.concat(Stream.of(kubeconfig), Stream.of(arguments)).toList());
        client.environment().keySet().removeIf(name -> name.startsWith("HELM_") || name.startsWith("KUBE"));
        client.environment().put("HOME", directory.toString());
        return Command.run(client, input);
    }

    Command.Result kubectl(String input, String... arguments) {
        return client(Program.KUBECTL, input, arguments);
    }

    String helm(String... arguments) {
        return client(Program.HELM, "", arguments).orThrow();
    }

    JsonNode get(String what) {
        return Documents.tree(kubectl("", "get", what, "--output=json").orThrow());
    }

    @Override
    public void close() {
        servers.forEach(server -> server.destroyForcibly().onExit().join());
    }
}

package dev.tandem.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.tandem.config.DdlSettings;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;

/** Hands an event to an exit procedure, and returns its answer. */
final class ExitCall {
    private static final int MOST_BYTES = 1 << 20;
    private static final int LONGEST_COMPLAINT = 200;

    /** The exit gave no answer. */
    static final class Failure extends Exception {
        private static final long serialVersionUID = 1L;

        Failure(String what) {
            super(what);
        }
    }

    private static final class Web {
        static final HttpClient CLIENT =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    }

    private ExitCall() {}

    static String call(DdlSettings.Exit exit, String id, String event) throws Failure {
        try {
            byte[] answer = exit.endpoint() instanceof DdlSettings.Webhook webhook
                    ? post(webhook, id, event, exit.timeout())
                    : run((DdlSettings.Program) exit.endpoint(), event, exit.timeout());
            if (answer.length > MOST_BYTES) {
                throw new Failure("answered with more than 1 MB");
            }
            return new String(answer, UTF_8);
        } catch (TimeoutException e) {
            throw new Failure("did not answer within " + exit.timeout().toMillis() + " ms");
        } catch (IOException e) {
            throw new Failure("could not be run (" + e.getMessage() + ")");
        } catch (ExecutionException e) {
            throw new Failure("could not be reached ("
                    + requireNonNullElse(e.getCause(), e).getClass().getSimpleName() + ")");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Failure("was interrupted");
        }
    }

    /** Files stand in for pipes, which would block on a program that does not read, or that leaves a child behind. */
    private static byte[] run(DdlSettings.Program program, String event, Duration timeout)
            throws IOException, InterruptedException, TimeoutException, Failure {
        Path files = Files.createTempDirectory("tandem-exit");
        try {
            ProcessBuilder builder = new ProcessBuilder(program.command())
                    .directory(program.directory().toFile())
                    .redirectInput(
                            Files.writeString(files.resolve("in"), event + "\n").toFile())
                    .redirectOutput(files.resolve("out").toFile())
                    .redirectError(files.resolve("err").toFile());
            builder.environment().clear();
            builder.environment().putAll(program.environment());
            Process process = builder.start();
            if (!process.waitFor(timeout.toMillis(), TimeUnit.MILLISECONDS)) {
                Stream.concat(Stream.of(process.toHandle()), process.descendants())
                        .toList()
                        .forEach(ProcessHandle::destroyForcibly);
                throw new TimeoutException();
            } else if (process.exitValue() != 0) {
                String complaint = new String(head(files.resolve("err"), LONGEST_COMPLAINT), UTF_8).strip();
                throw new Failure("ended with status " + process.exitValue()
                        + (complaint.isEmpty() ? "" : " (" + complaint + ")"));
            }
            return head(files.resolve("out"), MOST_BYTES + 1);
        } finally {
            FileSystemUtils.deleteRecursively(files);
        }
    }

    private static byte[] head(Path file, int length) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return in.readNBytes(length);
        }
    }

    private static byte[] post(DdlSettings.Webhook webhook, String id, String event, Duration timeout)
            throws ExecutionException, InterruptedException, TimeoutException, Failure {
        HttpRequest.Builder request = HttpRequest.newBuilder(webhook.url())
                .header("Content-Type", "application/json")
                .header("Idempotency-Key", id)
                .POST(HttpRequest.BodyPublishers.ofString(event));
        if (webhook.token() != null) {
            request.header("Authorization", "Bearer " + webhook.token());
        }
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        CompletableFuture<HttpResponse<Void>> reply = Web.CLIENT.sendAsync(
                request.build(),
                HttpResponse.BodyHandlers.ofByteArrayConsumer(chunk ->
                        chunk.filter(bytes -> body.size() <= MOST_BYTES).ifPresent(body::writeBytes)));
        try {
            int status = reply.get(timeout.toMillis(), TimeUnit.MILLISECONDS).statusCode();
            if (status / 100 != 2) {
                throw new Failure("answered with HTTP status " + status);
            }
            return body.toByteArray();
        } finally {
            reply.cancel(true);
        }
    }
}

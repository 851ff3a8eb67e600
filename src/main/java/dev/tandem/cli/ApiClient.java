package dev.tandem.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tandem.job.Check;
import dev.tandem.job.ConflictOperations;
import dev.tandem.job.DataOperations;
import dev.tandem.job.DdlOperations;
import dev.tandem.job.JobOperations;
import dev.tandem.job.JobStatus;
import dev.tandem.job.Operations;
import dev.tandem.job.Problem;
import dev.tandem.job.Recovery;
import dev.tandem.job.Reloaded;
import dev.tandem.job.Teardown;
import dev.tandem.job.WaitResult;
import dev.tandem.model.TandemException;
import dev.tandem.replicate.Resync;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpRetryException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** {@link Operations} on a daemon. */
final class ApiClient implements Operations {

    private static final int CONNECT_MILLIS = 5000;

    private final Server server;

    ApiClient(Server server) {
        this.server = server;
    }

    @Override
    public List<JobStatus> status() {
        return List.of(call("GET", "/jobs", JobStatus[].class));
    }

    @Override
    public JobStatus status(String job) {
        return call("GET", path(job), JobStatus.class);
    }

    @Override
    public WaitResult await(String job, Duration timeout) {
        return call("POST", path(job) + "/wait?timeout=" + time(timeout), WaitResult.class);
    }

    static String time(Duration time) {
        return time.toSeconds() < 100 ? time.toMillis() + "ms" : Math.min(time.toSeconds(), 999_999) + "s";
    }

    @Override
    public ConflictOperations conflicts() {
        return new ConflictClient(this);
    }

    @Override
    public Recovery recovery() {
        return new RecoveryClient(this);
    }

    @Override
    public JobStatus start(String job) {
        return call("POST", path(job) + "/start", JobStatus.class);
    }

    @Override
    public JobStatus restart(String job) {
        return call("POST", path(job) + "/restart", JobStatus.class);
    }

    @Override
    public JobOperations jobs() {
        return new JobClient(this);
    }

    @Override
    public JobStatus stop(String job) {
        return call("POST", path(job) + "/stop", JobStatus.class);
    }

    @Override
    public Resync.Started resync(String job, @Nullable String table, @Nullable String from) {
        return call(
                "POST",
                path(job) + "/resync?" + parameter("table", table) + parameter("from", from),
                Resync.Started.class);
    }

    @Override
    public List<Teardown.Step> teardown(@Nullable String job, boolean execute) {
        return List.of(
                call("POST", "/teardown?" + parameter("job", job) + "execute=" + execute, Teardown.Step[].class));
    }

    @Override
    public DdlOperations ddl() {
        return new DdlClient(this);
    }

    @Override
    public DataOperations data() {
        return new DataClient(this);
    }

    static String path(String job) {
        if (!job.matches("[\\w-]+")) {
            throw TandemException.refused(
                    "UNKNOWN_JOB", "there is no job named " + job + "; 'tandem status' lists the jobs");
        }
        return "/jobs/" + job;
    }

    static String parameter(String name, @Nullable String value) {
        return value == null ? "" : name + "=" + URLEncoder.encode(value, UTF_8) + "&";
    }

    <T> T call(String method, String path, Class<T> type) {
        return call(method, path, new byte[0], type);
    }

    <T> T call(String method, String path, byte[] bytes, Class<T> type) {
        return exchange(method, path, bytes, in -> JsonMapper.shared().readValue(in, type));
    }

    /** Reads a successful reply. */
    interface Reply<T> {
        T read(InputStream in) throws IOException;
    }

    /** The JDK's older client starts in a fraction of the newer one's time, which is most of a command's. */
    <T> T exchange(String method, String path, byte[] bytes, Reply<T> reply) {
        URI api = server.address();
        try {
            HttpURLConnection connection = (HttpURLConnection)
                    URI.create(api + "/api/v1" + path).toURL().openConnection(Proxy.NO_PROXY);
            connection.setRequestMethod(method);
            connection.setConnectTimeout(CONNECT_MILLIS);
            connection.setInstanceFollowRedirects(false);
            connection.setRequestProperty("Authorization", "Bearer " + server.token());
            connection.setRequestProperty(
                    "Tandem-Caller", System.getProperty("user.name").replaceAll("[^\\w.@-]", "_"));
            connection.setRequestProperty("Accept", "application/json");
            if (method.equals("POST")) {
                // With a fixed length, the client never sends a request a second time by itself.

                connection.setDoOutput(true);
                connection.setFixedLengthStreamingMode(bytes.length);
                connection.setRequestProperty("Content-Type", "text/plain");
                connection.getOutputStream().write(bytes);
            }
            int status = connection.getResponseCode();
            if (status == HttpURLConnection.HTTP_OK) {
                return reply.read(connection.getInputStream());
            }
            if (status == HttpURLConnection.HTTP_UNAUTHORIZED) {
                throw server.wrongToken();
            }
            InputStream body = connection.getErrorStream();
            JsonNode problem = JsonMapper.shared()
                    .readTree(
                            body == null
                                            || !String.valueOf(connection.getContentType())
                                                    .contains("json")
                                    ? InputStream.nullInputStream()
                                    : body);
            if (problem.has("nature")) {
                throw JsonMapper.shared().treeToValue(problem, Problem.class).toException();
            }
            throw status == HttpURLConnection.HTTP_INTERNAL_ERROR
                    ? TandemException.refused(
                            "API_ERROR", api + " answered with HTTP status " + status + "; see the daemon's log")
                    : server.silent("HTTP status " + status);
        } catch (HttpRetryException e) {
            throw e.responseCode() == HttpURLConnection.HTTP_UNAUTHORIZED
                    ? server.wrongToken()
                    : server.silent("HTTP status " + e.responseCode());
        } catch (IOException e) {
            throw server.silent(e.toString());
        } catch (JacksonException e) {
            throw server.silent("the reply is not Tandem's, or was cut off");
        }
    }

    @Override
    public JobStatus pause(String job, @Nullable String from, boolean paused) {
        return call("POST", path(job) + (paused ? "/pause?" : "/resume?") + parameter("from", from), JobStatus.class);
    }

    @Override
    public Reloaded reload() {
        return call("POST", "/reload", Reloaded.class);
    }

    @Override
    public Check.Report check() {
        return call("GET", "/check", Check.Report.class);
    }
}

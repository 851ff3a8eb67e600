package dev.tandem.web;

import static java.util.Objects.requireNonNull;

import dev.tandem.job.Caller;
import dev.tandem.job.JobStatus;
import dev.tandem.job.Peers;
import dev.tandem.model.TandemException;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.springframework.http.HttpHeaders;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.filter.OncePerRequestFilter;
import tools.jackson.databind.json.JsonMapper;

/** Has a request served in its user's name, here or by the daemon that has its job. */
public final class Relay extends OncePerRequestFilter {
    private static final Duration PATIENCE = Duration.ofSeconds(2);
    private static final Duration POLL = Duration.ofMillis(200);

    private final Peers peers;
    private final Supplier<HttpClient> client = SingletonSupplier.of(() -> HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .connectTimeout(PATIENCE)
            .build());

    public Relay(Peers peers) {
        this.peers = peers;
    }

    private static Authentication user() {
        return requireNonNull(SecurityContextHolder.getContext().getAuthentication());
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        Caller.become(user().getName());
        try {
            Optional<String> job = JobOfRequest.job(request).filter(name -> !asksForStatus(request, name));
            if (!request.getMethod().equals("GET") && !request.getServletPath().endsWith("/wait")) {
                job.ifPresent(peers::confirm);
            }
            Optional<Peers.Elsewhere> elsewhere = job.flatMap(peers::elsewhere);
            if (elsewhere.isEmpty()) {
                chain.doFilter(request, response);
            } else if (elsewhere.get().call().isEmpty() || Callers.has(user(), Callers.PEER)) {
                Problems.send(response, elsewhere.get().refusal());
            } else {
                pass(job.get(), elsewhere.get().call().get(), request, response);
            }
        } finally {
            Caller.forget();
        }
    }

    /** That has an answer even when the owner gives none. */
    private static boolean asksForStatus(HttpServletRequest request, String job) {
        return request.getMethod().equals("GET") && request.getServletPath().equals("/api/v1/jobs/" + job);
    }

    private static HttpRequest.Builder request(Peers.Call call, String path) {
        return HttpRequest.newBuilder(URI.create(call.address() + path))
                .header(HttpHeaders.AUTHORIZATION, "Bearer " + call.key())
                .header(HttpHeaders.ACCEPT, "application/json")
                .header(Callers.CALLER_HEADER, Caller.name());
    }

    private void pass(String job, Peers.Call call, HttpServletRequest request, HttpServletResponse response)
            throws IOException {
        InputStream body = request.getInputStream();
        HttpRequest.Builder onward;
        try {
            onward = request(
                    call,
                    request.getRequestURI() + (request.getQueryString() == null ? "" : "?" + request.getQueryString()));
        } catch (IllegalArgumentException e) {
            Problems.send(
                    response,
                    TandemException.refused("BAD_REQUEST", "the URL has a character that must be percent-encoded"));
            return;
        }
        onward.method(
                request.getMethod(),
                request.getMethod().equals("POST")
                        ? HttpRequest.BodyPublishers.ofInputStream(() -> body)
                        : HttpRequest.BodyPublishers.noBody());
        Optional.ofNullable(request.getContentType()).ifPresent(type -> onward.header(HttpHeaders.CONTENT_TYPE, type));
        CompletableFuture<HttpResponse<InputStream>> pending =
                client.get().sendAsync(onward.build(), HttpResponse.BodyHandlers.ofInputStream());
        // No time limit suits every request, but an owner that is frozen soon loses the job.
        while (!pending.handle((reply, failure) -> true)
                .completeOnTimeout(false, POLL.toMillis(), TimeUnit.MILLISECONDS)
                .join()) {
            if (peers.elsewhere(job)
                    .flatMap(Peers.Elsewhere::call)
                    .filter(call::equals)
                    .isEmpty()) {
                pending.cancel(true);
            }
        }
        if (pending.isCompletedExceptionally()) {
            Problems.send(response, unanswered(job, call));
            return;
        }
        HttpResponse<InputStream> reply = pending.join();
        try (InputStream in = reply.body()) {
            if (reply.statusCode() == HttpServletResponse.SC_UNAUTHORIZED) {
                Problems.send(response, unanswered(job, call));
                return;
            }
            response.setStatus(reply.statusCode());
            reply.headers().firstValue(HttpHeaders.CONTENT_TYPE).ifPresent(response::setContentType);
            in.transferTo(response.getOutputStream());
        }
    }

    private static TandemException unanswered(String job, Peers.Call call) {
        return TandemException.temporary(
                "JOB_ELSEWHERE",
                "job %s belongs to the daemon at %s, which gave no answer; look at the job's status before you ask again. If this lasts, check its http.advertise, and that both have the same passwords"
                        .formatted(job, call.address()));
    }

    /** Each job as the daemon that has it sees it. */
    List<JobStatus> fromOwners(List<JobStatus> own) {
        return Callers.has(user(), Callers.PEER)
                ? own
                : own.stream().map(this::fromOwner).toList().stream()
                        .map(CompletableFuture::join)
                        .toList();
    }

    private CompletableFuture<JobStatus> fromOwner(JobStatus own) {
        Optional<Peers.Elsewhere> elsewhere = own.daemon() == null ? Optional.empty() : peers.elsewhere(own.name());
        return elsewhere
                .flatMap(Peers.Elsewhere::call)
                .map(call -> client.get()
                        .sendAsync(
                                request(call, "/api/v1/jobs/" + own.name()).build(),
                                HttpResponse.BodyHandlers.ofString())
                        .orTimeout(PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
                        .thenApply(reply -> reply.statusCode() == HttpServletResponse.SC_OK
                                ? JsonMapper.shared()
                                        .readValue(reply.body(), JobStatus.class)
                                        .on(own.daemon())
                                : own.unanswered(unanswered(own.name(), call)))
                        .exceptionally(failure -> own.unanswered(unanswered(own.name(), call))))
                .orElseGet(() -> CompletableFuture.completedFuture(elsewhere
                        .map(Peers.Elsewhere::refusal)
                        .map(own::unanswered)
                        .orElse(own)));
    }
}

package dev.tandem.web;

import dev.tandem.ddl.text.ScriptText;
import dev.tandem.job.ScriptPrinter;
import dev.tandem.model.DefaultRule;
import dev.tandem.model.Dialect;
import dev.tandem.spi.Connector;
import io.swagger.v3.oas.annotations.Operation;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.json.JsonMapper;

/** The verbs that only read a script. */
@RestController
@RequestMapping(
        path = "/api/v1/ddl",
        consumes = {"text/plain", "application/sql", "application/octet-stream"})
public final class ScriptsController {
    /** {@code lines} are what the verb prints with --json, and {@code remarks} what it prints to standard error. */
    public record Printed(List<Object> lines, List<String> remarks, boolean clean) {}

    @Operation(summary = "Split a script into its events")
    @PostMapping("/split")
    public Printed split(
            InputStream body,
            @RequestParam String dialect,
            @RequestParam(name = DefaultRule.PARAMETER, required = false) @Nullable String defaults) {
        return printed(
                printer -> printer.split(ScriptText.read(body, "the request"), Dialect.named(dialect), rule(defaults)));
    }

    @Operation(summary = "Translate a script into another dialect")
    @PostMapping("/translate")
    public Printed translate(
            InputStream body,
            @RequestParam String from,
            @RequestParam String to,
            @RequestParam(name = DefaultRule.PARAMETER, required = false) @Nullable String defaults) {
        return printed(printer -> printer.translate(
                ScriptText.read(body, "the request"),
                Dialect.named(from),
                Connector.of(Dialect.named(to)),
                rule(defaults)));
    }

    private static DefaultRule rule(@Nullable String given) {
        return given == null ? DefaultRule.WHOLE_EXPRESSION : DefaultRule.of(given);
    }

    private static Printed printed(Predicate<ScriptPrinter> verb) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        boolean clean = verb.test(new ScriptPrinter(new PrintWriter(out), new PrintWriter(err), true));
        return new Printed(
                out.toString()
                        .lines()
                        .<Object>map(JsonMapper.shared()::readTree)
                        .toList(),
                err.toString().lines().toList(),
                clean);
    }
}

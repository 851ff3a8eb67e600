package dev.tandem.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tandem.config.SettingsFile;
import dev.tandem.job.Jobs;
import dev.tandem.job.Problem;
import io.swagger.v3.core.converter.ModelConverters;
import io.swagger.v3.oas.models.Components;
import io.swagger.v3.oas.models.OpenAPI;
import io.swagger.v3.oas.models.info.Info;
import io.swagger.v3.oas.models.media.Content;
import io.swagger.v3.oas.models.media.MediaType;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.oas.models.media.StringSchema;
import io.swagger.v3.oas.models.parameters.RequestBody;
import io.swagger.v3.oas.models.responses.ApiResponse;
import io.swagger.v3.oas.models.security.SecurityRequirement;
import io.swagger.v3.oas.models.security.SecurityScheme;
import io.swagger.v3.oas.models.servers.Server;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springdoc.core.configuration.SpringDocConfiguration;
import org.springdoc.core.customizers.OpenApiCustomizer;
import org.springdoc.core.customizers.OperationCustomizer;
import org.springdoc.core.properties.SpringDocConfigProperties;
import org.springdoc.webmvc.core.configuration.SpringDocWebMvcConfiguration;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.web.bind.annotation.RequestMapping;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The description in the jar is the one that springdoc makes of the controllers. -Dopenapi.write=true writes it anew. */
class OpenApiTest {
    private static final Path FILE = Path.of("src/main/resources/openapi.json");
    private static final Pattern VERBS = Pattern.compile("\\{verb:([\\w|]+)}");

    @ImportAutoConfiguration({
        SpringDocConfiguration.class,
        SpringDocConfigProperties.class,
        SpringDocWebMvcConfiguration.class
    })
    static class Describing {
        @Bean
        OpenAPI frame() {
            return new OpenAPI()
                    .info(
                            new Info()
                                    .title("Tandem")
                                    .version("v1")
                                    .description(
                                            "A viewer's token may GET, wait, split and translate. All else takes an operator's."))
                    .servers(List.of(new Server().url("/")))
                    .components(new Components()
                            .addSecuritySchemes(
                                    "token",
                                    new SecurityScheme()
                                            .type(SecurityScheme.Type.HTTP)
                                            .scheme("bearer")))
                    .addSecurityItem(new SecurityRequirement().addList("token"));
        }

        @Bean
        OpenApiCustomizer problems() {
            return api ->
                    ModelConverters.getInstance(true).readAll(Problem.class).forEach(api.getComponents()::addSchemas);
        }

        @Bean
        OperationCustomizer details() {
            return (operation, handler) -> {
                String group = handler.getBeanType()
                        .getSimpleName()
                        .replace("Controller", "")
                        .toLowerCase(Locale.ROOT);
                operation
                        .operationId(group + "-" + handler.getMethod().getName())
                        .tags(List.of(group));
                Matcher verbs = VERBS.matcher(String.join(
                        " ",
                        AnnotatedElementUtils.findMergedAnnotation(handler.getMethod(), RequestMapping.class)
                                .path()));
                if (verbs.find()) {
                    operation.getParameters().stream()
                            .filter(parameter -> parameter.getName().equals("verb"))
                            .forEach(parameter -> parameter.schema(new StringSchema()
                                    ._enum(List.of(verbs.group(1).split("\\|")))));
                }
                if (List.of(handler.getMethod().getParameterTypes()).contains(InputStream.class)) {
                    operation.requestBody(new RequestBody()
                            .content(new Content()
                                    .addMediaType("text/plain", new MediaType().schema(new StringSchema()))));
                }
                operation
                        .getResponses()
                        .addApiResponse(
                                "default",
                                new ApiResponse()
                                        .description("A failure, with its cause and its fix")
                                        .content(new Content()
                                                .addMediaType(
                                                        "application/json",
                                                        new MediaType()
                                                                .schema(new Schema<>()
                                                                        .$ref("#/components/schemas/Problem")))));
                return operation;
            };
        }
    }

    @Test
    void describesEveryRequest(@TempDir Path folder) throws IOException, InterruptedException {
        Map.of(
                        "use-fqn",
                        "true",
                        "writer-with-order-by-keys",
                        "true",
                        "default-produces-media-type",
                        "application/json")
                .forEach((key, value) -> System.setProperty("springdoc." + key, value));
        Path file = Files.writeString(
                folder.resolve("tandem.yml"), "http: { port: 0 }\nnodes: { east: { url: 'postgres://db/shop' } }");
        try (Jobs jobs = new Jobs(new SettingsFile(file, Map.of()).settings());
                ConfigurableApplicationContext server = HttpServer.start(jobs, "token", Describing.class)) {
            String made = HttpClient.newHttpClient()
                    .send(
                            HttpRequest.newBuilder(URI.create("http://127.0.0.1:"
                                            + server.getEnvironment().getProperty("local.server.port")
                                            + "/v3/api-docs"))
                                    .header("Authorization", "Bearer token")
                                    .build(),
                            HttpResponse.BodyHandlers.ofString())
                    .body();
            JsonNode description = JsonMapper.shared()
                    .readTree(made.replaceAll("dev\\.tandem\\.([a-z]+\\.)+", "").replaceAll("(?<=\\w)\\$", "."));

            assertThat(description.path("paths").valueStream().flatMap(JsonNode::valueStream))
                    .as(made)
                    .isNotEmpty()
                    .allSatisfy(operation ->
                            assertThat(operation.path("summary").asString("")).isNotEmpty());
            assertThat(description.findValuesAsString("$ref"))
                    .allSatisfy(
                            name -> assertThat(description.at(name.substring(1)).isObject())
                                    .as(name)
                                    .isTrue());
            if (Boolean.getBoolean("openapi.write")) {
                Files.writeString(FILE, description.toPrettyString() + "\n");
            }
            assertThat(JsonMapper.shared().readTree(FILE).equals(description))
                    .as("run this test with -Dopenapi.write=true")
                    .isTrue();
        }
    }
}

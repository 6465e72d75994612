package dev.semel.admin;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.common.Json;
import io.micronaut.core.naming.NameUtils;
import io.micronaut.http.MediaType;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * The OpenAPI description that the build generates from the controllers, with what the generator cannot tell from their
 * types. It writes OpenAPI 3.0, as its 3.1 mode gets nullable types wrong.
 */
final class ApiDescription {
    private static final String GENERATED = "/META-INF/swagger/openapi.json";

    private ApiDescription() {}

    static JsonNode load() {
        try (InputStream generated =
                requireNonNull(ApiDescription.class.getResourceAsStream(GENERATED), GENERATED + " was not built")) {
            ObjectNode document =
                    Json.read(generated.readAllBytes(), ObjectNode.class).put("openapi", "3.1.0");
            document.path("paths").forEach(path -> path.forEach(route -> describeRoute((ObjectNode) route)));
            ObjectNode schemas = document.withObject("/components/schemas");
            schemas.putObject("RawJson").put("description", "Any JSON");
            schemas.forEach(schema -> describeSchema((ObjectNode) schema));
            return document;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void describeRoute(ObjectNode route) {
        for (JsonNode parameter : route.path("parameters")) {
            String place = parameter.path("in").asText();
            ObjectNode schema = parameter.withObject("schema");
            // A query parameter that is not nullable has a default, so each may be left out.
            ((ObjectNode) parameter).put("required", !place.equals("query"));
            schema.remove("nullable");
            if (place.equals("header")) {
                schema.put("type", "string");
            } else {
                ((ObjectNode) parameter)
                        .put(
                                "name",
                                NameUtils.underscoreSeparate(
                                        parameter.path("name").asText(), true));
            }
        }
        // The routes accept every media type, so that no header can get a request refused, but they speak JSON.
        for (JsonNode message : route.findParents("content")) {
            ObjectNode content = message.withObject("content");
            JsonNode body = content.remove(MediaType.ALL);
            if (body != null && body.at("/schema/format").asText().equals("byte")) {
                content.withObject(MediaType.APPLICATION_OCTET_STREAM)
                        .putObject("schema")
                        .put("type", "string")
                        .put("format", "binary");
            } else if (body != null) {
                content.set(MediaType.APPLICATION_JSON, body);
            }
        }
        route.withObject("/responses/default").put("description", "An error");
        route.path("responses").forEachEntry((status, response) -> {
            if (!status.startsWith("2")) {
                ((ObjectNode) response)
                        .putObject("content")
                        .putObject(MediaType.APPLICATION_JSON_PROBLEM)
                        .putObject("schema")
                        .put("$ref", "#/components/schemas/Problem");
            }
        });
    }

    private static void describeSchema(ObjectNode schema) {
        // This marks an enum with a @JsonValue, and each of those writes its constants in lower case.
        if (schema.remove("x-type") != null) {
            List<String> names = schema.remove("enum")
                    .valueStream()
                    .map(name -> name.asText().toLowerCase(Locale.ROOT))
                    .toList();
            schema.set("enum", Json.tree(names));
        }
        // Generated clients take an object without properties for an empty one, and would drop next_action.
        if (schema.path("type").asText().equals("object")
                && Stream.of("properties", "additionalProperties", "anyOf").noneMatch(schema::has)) {
            schema.put("additionalProperties", true);
        }
        if (schema.remove("nullable") != null) {
            allowNull(schema);
        }
        schema.path("properties").forEach(property -> describeSchema((ObjectNode) property));
        if (schema.has("required")) {
            schema.withArray("required")
                    .removeIf(name ->
                            schema.path("properties").path(name.asText()).has("default"));
        }
    }

    private static void allowNull(ObjectNode schema) {
        JsonNode reference = schema.remove("allOf");
        if (reference != null && !schema.has("type")) {
            schema.putArray("anyOf").add(reference.get(0)).addObject().put("type", "null");
        } else {
            schema.set("type", Json.tree(List.of(schema.path("type"), "null")));
        }
    }
}

package io.aggkit.camel;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.camel.catalog.CamelCatalog;
import org.apache.camel.catalog.DefaultCamelCatalog;
import org.apache.commons.io.IOUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class CatalogTest {
    private static final Path ROOT = Path.of("..");

    private final String json =
            IOUtils.resourceToString("/META-INF/io/aggkit/camel/aggkit.json", StandardCharsets.UTF_8);
    private final JsonNode schema = new ObjectMapper().readTree(json);
    private final CamelCatalog catalog = new DefaultCamelCatalog();

    CatalogTest() throws IOException {
        catalog.addComponent("aggkit", AggkitComponent.class.getName(), json);
    }

    @Test
    void everyOptionAndHeaderIsDescribed() throws Exception {
        for (String part : List.of("componentProperties", "properties", "headers")) {
            schema.get(part).forEachEntry((name, entry) -> {
                assertThat(entry.path("description").asText()).as(name).isNotBlank();
                assertThat(entry.path("javaType").asText()).as(name).isNotBlank();
            });
        }
        for (Field header : AggkitHeaders.class.getFields()) {
            assertThat(schema.get("headers").fieldNames()).toIterable().contains((String) header.get(null));
        }
    }

    @Test
    void camelAcceptsEveryPublishedUri() throws IOException {
        assertThat(PublishedUris.under(ROOT))
                .anyMatch(uri -> uri.startsWith("aggkit:pivot?"))
                .anyMatch(uri -> uri.matches("aggkit:stream:.*\\?.*"))
                .allSatisfy(uri -> assertThat(
                                catalog.validateEndpointProperties(uri).summaryErrorMessage(true))
                        .isNull());
    }

    @ParameterizedTest
    @ValueSource(strings = {"grup", "group?selct=a", "distinct?keep=both", "stream:a?batchSize=many"})
    void camelRefusesAWrongUri(String uri) {
        assertThat(catalog.validateEndpointProperties("aggkit:" + uri).hasErrors())
                .isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "flush:a",
                "merge:a?definition=#bean",
                "stream:a?messageDb=#db&id=sku&type='T'&consumerId=c&batchSize=5&delay=5"
            })
    void camelKnowsFlushesMergesAndStreams(String uri) {
        assertThat(catalog.validateEndpointProperties("aggkit:" + uri).summaryErrorMessage(true))
                .isNull();
    }

    @Test
    void theOptionReferenceIsCurrent() throws IOException {
        assertCurrent("docs/options.md", OptionReference.of(schema));
    }

    @Test
    void theMetadataForSpringBootIsCurrent() throws IOException {
        assertCurrent(
                "camel-aggkit/src/main/resources/META-INF/spring-configuration-metadata.json", BootMetadata.of(schema));
    }

    private static void assertCurrent(String file, String content) throws IOException {
        if (Boolean.getBoolean("regenerate")) {
            Files.writeString(ROOT.resolve(file), content);
        }
        assertThat(ROOT.resolve(file))
                .as("%s is stale. Run: mvn -pl camel-aggkit test -Dtest=CatalogTest -Dregenerate=true", file)
                .usingCharset(StandardCharsets.UTF_8)
                .hasContent(content);
    }
}

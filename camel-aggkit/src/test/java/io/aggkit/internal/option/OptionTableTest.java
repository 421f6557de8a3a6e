package io.aggkit.internal.option;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.aggkit.Aggkit;
import io.aggkit.internal.object.Json;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The table of options, Camel's catalog and the builder say the same. */
final class OptionTableTest {
    private static final Set<String> NO_OPTIONS =
            Set.of("processor", "strategy", "live", "apply", "of", "column", "fold", "toString");

    @Test
    void theCatalogHasEachOptionsTypeAndDefault() throws IOException {
        JsonNode catalog = Json.MAPPER
                .readTree(getClass().getResourceAsStream("/META-INF/io/aggkit/camel/aggkit.json"))
                .get("properties");
        for (Option option : Option.values()) {
            JsonNode entry = catalog.get(option.toString());
            assertThat(entry.get("javaType").asText())
                    .as("%s", option)
                    .isEqualTo(option.type().javaType().getName());
            assertThat(entry.path("defaultValue").asText(null)).as("%s", option).isEqualTo(option.usual());
            assertThat(entry.path("enum").valueStream().map(JsonNode::asText).toList())
                    .as("%s", option)
                    .isEqualTo(
                            option.type().choices().contains(",")
                                    ? List.of()
                                    : option.type().choices());
        }
    }

    @Test
    void theBuilderHasAMethodForEachOptionAndNoOther() {
        assertThat(Stream.of(Aggkit.class.getMethods())
                        .filter(method ->
                                method.getDeclaringClass() != Object.class && !Modifier.isStatic(method.getModifiers()))
                        .map(Method::getName)
                        .filter(name -> !NO_OPTIONS.contains(name))
                        .distinct())
                .containsExactlyInAnyOrderElementsOf(
                        Stream.of(Option.values()).map(Option::toString).toList());
    }

    @ParameterizedTest
    @EnumSource(Option.class)
    void theBuildersMethodSetsItsOption(Option option) throws ReflectiveOperationException {
        Operation operation =
                Stream.of(Operation.values()).filter(option::fits).findFirst().orElseThrow();
        String text = option.type().choices().stream().findFirst().orElse("x");
        Map<Class<?>, Object> samples = option.type() == OptionType.FLAG
                ? Map.of(boolean.class, true)
                : option.type().description().contains("a time such")
                                || option.type().description().contains("a length such")
                        ? Map.of(Duration.class, Duration.ofSeconds(1))
                        : option.type().javaType() == Integer.class
                                ? Map.of(int.class, 1)
                                : Map.of(
                                        String.class,
                                        text,
                                        String[].class,
                                        new String[] {text},
                                        char.class,
                                        text.charAt(0),
                                        Class.class,
                                        String.class);
        Method method = Stream.of(Aggkit.class.getMethods())
                .filter(own -> own.getName().equals(option.toString())
                        && own.getParameterCount() == 1
                        && samples.containsKey(own.getParameterTypes()[0]))
                .findAny()
                .orElseThrow();
        Object built = method.invoke(Aggkit.parse(operation.toString()), samples.get(method.getParameterTypes()[0]));
        assertThat(Definition.parse(built.toString()).options()).containsOnlyKeys(option);
    }

    @Test
    void theOptionsThatShapeStateKeepTheOrderInWhichTheyWereStored() {
        assertThat(Stream.of(Option.values()).filter(Option::shapesState).map(Option::toString))
                .containsSubsequence("""
                where sortInput by partitionBy on select keep fill keys columns others nameColumn valueColumn size startWhen
                endWhen sorted having orderBy limit blankIsMissing missing decimalMark dateFormat timeZone completionSize
                completionPredicate""".split("\\s+"));
    }
}

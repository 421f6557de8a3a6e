package io.aggkit.internal.option;

import io.aggkit.internal.object.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs in the build: writes a class for each topic of {@link Option}, from which Camel makes its catalog. */
public final class ConfigurationWriter {
    private static final Pattern ENTRY =
            Pattern.compile("/\\*\\*((?:(?!\\*/).)*?)\\*/\\s*([A-Z_]+)\\(", Pattern.DOTALL);
    private static final String HEAD = """
            package io.aggkit.internal.camel.live;

            import io.aggkit.internal.camel.component.ComponentServices;
            import io.aggkit.internal.option.*;
            import java.util.function.BiConsumer;
            import org.apache.camel.spi.*;
            import org.jspecify.annotations.Nullable;

            """;
    private static final String CLASS = """

            /** Generated from {@link Option}. */
            @UriParams
            public final class %1$s {
                private final BiConsumer<Option, String> define;

                public %1$s(BiConsumer<Option, String> define) { this.define = define; }
            %2$s}
            """;
    private static final String PROPERTY = """

                @UriParam(label = "%s", enums = "%s", defaultValue = %s, description = %s)
                private %5$s %6$s;

                public %5$s get%7$s() { return %6$s; }

                public void set%7$s(%5$s value) { define.accept(Option.%8$s, value.toString()); %6$s = value; }
            """;

    private static final String ENDPOINT = """
            /** Generated from {@link Option}. */
            public abstract class ConfiguredEndpoint extends OperationEndpoint {
                protected ConfiguredEndpoint(String uri, ComponentServices services, String operation, @Nullable String name) {
                    super(uri, services, operation, name);
                }
            %s}
            """;
    private static final String TOPIC = """

                @UriParam
                private final %1$sConfiguration %2$sOptions = new %1$sConfiguration(this::define);

                public %1$sConfiguration get%1$sOptions() { return %2$sOptions; }
            """;

    private ConfigurationWriter() {}

    /** @param paths the source of {@link Option}, and the folder to write to */
    public static void main(String[] paths) throws IOException {
        Map<String, String> descriptions = ENTRY.matcher(Files.readString(Path.of(paths[0])))
                .results()
                .collect(Collectors.toMap(
                        entry -> entry.group(2),
                        entry -> entry.group(1)
                                .replaceAll("\\s*\n\\s*\\*?\\s*", " ")
                                .strip()));
        Path folder = Files.createDirectories(Path.of(paths[1], "io/aggkit/internal/camel/live"));
        StringBuilder topics = new StringBuilder();
        for (Option.Topic topic : Option.Topic.values()) {
            String lowerCase = topic.name().toLowerCase(Locale.ROOT);
            String label = topic == Option.Topic.OPERATION ? "common" : lowerCase;
            String name = capitalized(lowerCase) + "Configuration";
            String source = CLASS.formatted(
                    name,
                    Stream.of(Option.values())
                            .filter(option -> option.topic() == topic)
                            .map(option -> property(option, label, descriptions.getOrDefault(option.name(), "")))
                            .collect(Collectors.joining()));
            write(folder.resolve(name + ".java"), HEAD + source);
            topics.append(TOPIC.formatted(capitalized(lowerCase), lowerCase));
        }
        write(folder.resolve("ConfiguredEndpoint.java"), HEAD + ENDPOINT.formatted(topics));
    }

    /** A new time stamp alone would have everything compiled again. */
    private static void write(Path file, String source) throws IOException {
        if (!Files.exists(file) || !Files.readString(file).equals(source)) {
            Files.writeString(file, source);
        }
    }

    private static String property(Option option, String label, String description) {
        // The catalog separates choices by commas.
        List<String> choices = option.type().choices().contains(",")
                ? List.of()
                : option.type().choices();
        return PROPERTY.formatted(
                label,
                String.join(",", choices),
                Json.write(Objects.toString(option.usual(), "")),
                Json.write(description),
                option.type().javaType().getSimpleName(),
                option,
                capitalized(option.toString()),
                option.name());
    }

    private static String capitalized(String word) {
        return Character.toUpperCase(word.charAt(0)) + word.substring(1);
    }
}

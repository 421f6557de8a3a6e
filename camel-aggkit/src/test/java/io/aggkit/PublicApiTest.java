package io.aggkit;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.lang.reflect.Executable;
import java.lang.reflect.Member;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Lists all that users can call, so that a change to it is deliberate. */
final class PublicApiTest {
    private static final Path LIST = Path.of("src/test/resources/io/aggkit/public-api.txt");

    @Test
    void theListIsCurrent() throws IOException {
        List<String> api = new ClassFileImporter()
                .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS).importPackages("io.aggkit").stream()
                        .filter(type -> !type.getPackageName().startsWith("io.aggkit.internal"))
                        .<Class<?>>map(JavaClass::reflect)
                        .filter(type -> Modifier.isPublic(type.getModifiers())
                                && !type.getName().matches(".*(Configurer|UriFactory)"))
                        .sorted(Comparator.comparing(Class::getName))
                        .flatMap(PublicApiTest::linesOf)
                        .toList();
        if (Boolean.getBoolean("regenerate")) {
            Files.write(LIST, api);
        }
        assertThat(api)
                .as("If that is intended, run this test with -Dregenerate=true")
                .isEqualTo(Files.readAllLines(LIST));
        assertThat(api).noneMatch(line -> line.contains("io.aggkit.internal"));
    }

    private static Stream<String> linesOf(Class<?> type) {
        Class<?> parent = Objects.requireNonNullElse(type.getSuperclass(), Object.class);
        boolean isHidden = !Modifier.isPublic(parent.getModifiers());
        Stream<String> members = Stream.<Member[]>of(
                        type.getDeclaredConstructors(),
                        type.getDeclaredMethods(),
                        type.getDeclaredFields(),
                        isHidden ? parent.getDeclaredMethods() : new Member[0])
                .flatMap(Arrays::stream)
                .filter(member -> Modifier.isPublic(member.getModifiers()) && !member.isSynthetic())
                .map(member -> member instanceof Executable code ? code.toGenericString() : member.toString())
                .map(line -> "    "
                        + line.replace(type.getName() + ".", "")
                                .replace(parent.getName() + ".", "")
                                .replaceAll("public |\\b(java|javax|org)\\.([a-z]+\\.)+", ""))
                .sorted();
        return Stream.concat(Stream.of(type.getName()), members);
    }
}

package io.aggkit;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.lang.ArchRule;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

final class ArchitectureTest {
    /** Each layer may use only those before it. */
    private static final List<String> LAYERS = List.of(
            "io.aggkit.value..",
            "io.aggkit.expr..",
            "io.aggkit.aggregate..",
            "io.aggkit.operator..",
            "io.aggkit.rows..",
            "io.aggkit.store..",
            "io.aggkit.identity..",
            "io.aggkit.live..",
            "io.aggkit.stream..",
            "io.aggkit.kafka..",
            "io.aggkit.lineage..",
            "io.aggkit.camel..",
            "io.aggkit");

    private static final String[] ENGINE = layers(0, 4);

    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("io.aggkit");

    @Test
    void everyClassIsInALayer() {
        check(classes().should().resideInAnyPackage(layers(0, LAYERS.size())));
    }

    @Test
    void aLayerUsesOnlyThoseBeforeIt() {
        for (int layer = 0; layer < LAYERS.size() - 1; layer++) {
            check(noClasses()
                    .that()
                    .resideInAPackage(LAYERS.get(layer))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(layers(layer + 1, LAYERS.size())));
        }
    }

    @Test
    void theEngineKnowsNeitherCamelNorJdbc() {
        check(noClasses()
                .that()
                .resideInAnyPackage(ENGINE)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.apache.camel..", "javax.sql..")
                .orShould()
                .dependOnClassesThat()
                // Dates and times are values that rows from a database hold.
                .haveNameMatching("java\\.sql\\.(?!(Date|Time|Timestamp)$).*"));
    }

    @Test
    void theEngineUsesNoThreads() {
        check(noClasses()
                .that()
                .resideInAnyPackage(ENGINE)
                .should()
                .dependOnClassesThat()
                .haveNameMatching("java\\.util\\.(Timer|concurrent\\.\\w*(Executor|ForkJoin|Future|Thread)\\w*)")
                .orShould()
                // Asking for the context class loader is no use of threads.
                .accessTargetWhere(targetMatches("java\\.lang\\.Thread\\.(?!currentThread|getContextClassLoader).*"
                        + "|java\\..*\\.parallel\\w*\\(.*")));
    }

    @Test
    void theEngineReadsNoClock() {
        check(noClasses()
                .that()
                .resideInAnyPackage(ENGINE)
                .should()
                .dependOnClassesThat()
                .haveNameMatching("java\\.time\\.(Clock|InstantSource)")
                .orShould()
                .accessTargetWhere(targetMatches("java\\.time\\.\\w+\\.now\\(.*"
                        + "|java\\.lang\\.System\\.(currentTimeMillis|nanoTime)\\(\\)"
                        + "|java\\.util\\.Date\\.<init>\\(\\)")));
    }

    private static DescribedPredicate<JavaAccess<?>> targetMatches(String regex) {
        Pattern pattern = Pattern.compile(regex);
        return DescribedPredicate.describe(
                "the target matches " + regex,
                access -> pattern.matcher(access.getTarget().getFullName()).matches());
    }

    private static String[] layers(int from, int to) {
        return LAYERS.subList(from, to).toArray(String[]::new);
    }

    private static void check(ArchRule rule) {
        rule.allowEmptyShould(true).check(CLASSES);
    }
}

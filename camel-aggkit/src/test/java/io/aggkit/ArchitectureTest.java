package io.aggkit;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.lang.ArchRule;
import io.aggkit.camel.AggkitHeaders;
import io.aggkit.camel.MergeConsumer;
import io.aggkit.camel.MergeStatus;
import io.aggkit.stream.DuplicateEventException;
import io.aggkit.stream.WrongVersionException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

final class ArchitectureTest {
    /** Each layer may use only those before it. */
    private static final List<String> LAYERS = Stream.concat(
                    Stream.of("""
                    object value column key codec spill input expr sql aggregate option window operator stage plan
                    exec format format.csv format.json format.xlsx format.xml result body
                    state store store.pages identity live live.local live.replica live.kafka event
                    camel.lineage camel.message camel.component camel.step camel.strategy
                    camel.idempotent camel.live camel.stream camel.rejected camel.merge
                    """.split("\\s+")).map(name -> "io.aggkit.internal." + name),
                    Stream.of("io.aggkit.stream", "io.aggkit.camel", "io.aggkit", "io.aggkit.internal.boot"))
            .toList();

    /** What users catch or look at. These use nothing internal, so that every layer may use them. */
    private static final DescribedPredicate<JavaClass> LEAVES = belongToAnyOf(
            AggkitException.class,
            WrongVersionException.class,
            DuplicateEventException.class,
            AggkitHeaders.class,
            MergeConsumer.class,
            MergeStatus.class);

    private static final String[] ENGINE = layers(0, LAYERS.indexOf("io.aggkit.internal.exec"));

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
                    .dependOnClassesThat(
                            resideInAnyPackage(layers(layer + 1, LAYERS.size())).and(DescribedPredicate.not(LEAVES))));
        }
        check(noClasses().that(LEAVES).should().dependOnClassesThat().resideInAPackage("io.aggkit.internal.."));
    }

    @Test
    void onlyTheCamelLayersKnowCamel() {
        check(noClasses()
                .that()
                .resideInAnyPackage(layers(0, LAYERS.indexOf("io.aggkit.internal.camel.lineage")))
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache.camel.."));
    }

    @Test
    void noNameStandsTwice() {
        assertThat(CLASSES.stream().filter(JavaClass::isTopLevelClass).map(JavaClass::getSimpleName))
                .filteredOn(name -> !name.equals("package-info"))
                .doesNotHaveDuplicates();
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

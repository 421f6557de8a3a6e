package io.aggkit.examples.boot;

import static org.assertj.core.api.Assertions.assertThat;

import io.aggkit.camel.AggkitComponent;
import io.aggkit.internal.boot.AggkitAutoConfiguration;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import javax.sql.DataSource;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.util.FileSystemUtils;

final class AutoConfigurationTest {
    private static final String PREFIX = "camel.component.aggkit.";
    private static final Path USUAL = Path.of("aggkit-data");

    private final DataSource reports = new DriverManagerDataSource();
    private final ApplicationContextRunner application = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(AggkitAutoConfiguration.class))
            .withBean("reports", DataSource.class, () -> reports);

    @AfterEach
    void deleteStore() throws IOException {
        FileSystemUtils.deleteRecursively(USUAL);
    }

    private ApplicationContextRunner withVariables(Map<String, Object> variables) {
        return application.withInitializer(context -> context.getEnvironment()
                .getPropertySources()
                .addFirst(new SystemEnvironmentPropertySource("test-systemEnvironment", variables)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"#bean:reports", "#reports", "reports", "#autowired", "#type:javax.sql.DataSource"})
    void theDataSourceBindsHoweverItIsNamed(String reference) {
        application
                .withPropertyValues(PREFIX + "dataSource=" + reference)
                .run(context -> assertThat(
                                context.getBean(AggkitComponent.class).getDataSource())
                        .isSameAs(reports));
    }

    @Test
    void noDataSourceIsTakenUnasked() {
        application.run(
                context -> assertThat(context.getBean(AggkitComponent.class).getDataSource())
                        .isNull());
    }

    @Test
    void kafkasSettingsKeepTheirDots() {
        application
                .withPropertyValues(
                        PREFIX + "kafka-properties.security.protocol=SSL",
                        PREFIX + "kafkaProperties[linger.ms]=${linger}",
                        "linger=5")
                .run(context -> assertThat(
                                context.getBean(AggkitComponent.class).getKafkaProperties())
                        .isEqualTo(Map.of("security.protocol", "SSL", "linger.ms", "5")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"CAMEL_COMPONENT_AGGKIT_DATASOURCE", "CAMEL_COMPONENT_AGGKIT_DATA_SOURCE"})
    void anEnvironmentVariableBinds(String name) {
        withVariables(Map.of(name, "reports"))
                .run(context -> assertThat(
                                context.getBean(AggkitComponent.class).getDataSource())
                        .isSameAs(reports));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "data-sorce=reports",
                "data-source=",
                "data-source=#nothing",
                "data-source.url=x",
                "max-memory=much"
            })
    void aWrongPropertyStopsTheStart(String property) {
        application
                .withPropertyValues(PREFIX + property)
                .run(context ->
                        assertThat(context).getFailure().hasStackTraceContaining(PREFIX + property.split("=", -1)[0]));
    }

    @Test
    void aValueThatTheComponentRefusesStopsTheStart() {
        application
                .withPropertyValues(PREFIX + "max-memory=-1")
                .run(context -> assertThat(context).getFailure().hasStackTraceContaining("Option maxMemory takes"));
    }

    @Test
    void aMisspeltEnvironmentVariableStopsTheStart() {
        withVariables(Map.of("CAMEL_COMPONENT_AGGKIT_DATASORCE", "reports"))
                .run(context ->
                        assertThat(context).getFailure().hasStackTraceContaining("AGGKIT_DATASORCE names no option"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"KAFKAPROPERTIES", "KAFKA_PROPERTIES"})
    void kafkasSettingsBindFromVariables(String name) {
        withVariables(Map.of("CAMEL_COMPONENT_AGGKIT_" + name + "_SECURITY_PROTOCOL", "SSL"))
                .withPropertyValues(
                        PREFIX + "kafka-properties.security.protocol=PLAINTEXT",
                        PREFIX + "kafka-properties.linger.ms=5")
                .run(context -> assertThat(
                                context.getBean(AggkitComponent.class).getKafkaProperties())
                        .isEqualTo(Map.of("security.protocol", "SSL", "linger.ms", "5")));
    }

    @Test
    void aTestsFreshStoreAppliesToAnOwnBeanToo() {
        application
                .withBean("aggkit", AggkitComponent.class, AggkitComponent::new)
                .withPropertyValues(PREFIX + "temporary=true")
                .run(context -> assertThat(
                                context.getBean(AggkitComponent.class).isTemporary())
                        .isTrue());
    }

    @Test
    void anApplicationsOwnBeanWins() {
        AggkitComponent own = new AggkitComponent();

        application
                .withBean("aggkit", AggkitComponent.class, () -> own)
                .withPropertyValues(PREFIX + "scan-threads=3")
                .run(context -> {
                    assertThat(context.getBean(AggkitComponent.class)).isSameAs(own);
                    assertThat(own.getScanThreads()).isZero();
                });
    }

    @ParameterizedTest
    @ValueSource(strings = {"data-source=reports", "data-directory=elsewhere"})
    void settingsThatLeaveGroupsBehindAreRefusedUntilThoseAreOut(String property) throws Exception {
        sendWithoutSettings("direct:in");

        application
                .withPropertyValues(PREFIX + property)
                .run(context ->
                        assertThat(context).getFailure().hasStackTraceContaining("still holds groups of totals"));
        application
                .withPropertyValues(PREFIX + "data-directory=./aggkit-data")
                .run(context -> assertThat(context).hasNotFailed());
        application
                .withPropertyValues(PREFIX + property, PREFIX + "temporary=true")
                .run(context -> assertThat(context).hasNotFailed());

        sendWithoutSettings("aggkit:flush:totals");
        application
                .withPropertyValues(PREFIX + property)
                .run(context -> assertThat(context).hasNotFailed());
    }

    private static void sendWithoutSettings(String uri) throws Exception {
        try (CamelContext camel = new DefaultCamelContext()) {
            RouteBuilder.addRoutes(camel, routes -> {
                routes.from("direct:in")
                        .to("aggkit:group:totals?by=shop&select=count(*)&having=count(*) > 5&maxAge=1h");
                routes.from("aggkit:group:totals").to("mock:out");
            });
            camel.start();
            camel.createProducerTemplate().sendBody(uri, Map.of("shop", "north"));
        }
    }
}

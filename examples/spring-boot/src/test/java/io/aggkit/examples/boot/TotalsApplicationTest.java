package io.aggkit.examples.boot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.contentOf;
import static org.awaitility.Awaitility.await;

import io.aggkit.camel.AggkitComponent;
import io.aggkit.testing.PostgresDatabase;
import io.aggkit.testing.PostgresServer;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.camel.CamelContext;
import org.apache.camel.ProducerTemplate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;

final class TotalsApplicationTest {
    private final PostgresDatabase database = PostgresServer.shared().newDatabase();

    @TempDir
    Path folder;

    @Test
    void openGroupsSurviveARestartInTheApplicationsDatabase() throws IOException {
        try (ConfigurableApplicationContext application = start()) {
            AggkitComponent component =
                    application.getBean(CamelContext.class).getComponent("aggkit", AggkitComponent.class);
            assertThat(component.getScanThreads()).isEqualTo(1);
            deliver("monday.csv", "shop,amount\nnorth,0.1\nsouth,5\n");
            assertThat(application
                            .getBean(MeterRegistry.class)
                            .get("aggkit.live.open.groups")
                            .tag("name", "totals")
                            .gauge()
                            .value())
                    .isEqualTo(2);
        }
        assertThat(new JdbcTemplate(database.dataSource())
                        .queryForList("select tablename from pg_tables where tablename like 'aggkit%'", String.class))
                .isNotEmpty();

        try (ConfigurableApplicationContext application = start()) {
            deliver("tuesday.csv", "shop,amount\nnorth,0.2\n");
            application.getBean(ProducerTemplate.class).sendBody("aggkit:flush:totals", null);
        }
        assertThat(folder.resolve("out").toFile().listFiles())
                .extracting(file -> contentOf(file).strip())
                .containsExactlyInAnyOrder("{\"shop\":\"north\",\"total\":0.3}", "{\"shop\":\"south\",\"total\":5}");
    }

    @Test
    void aMisspeltOptionStopsTheStart() {
        assertThatThrownBy(() -> start("camel.component.aggkit.scan-treads=2"))
                .rootCause()
                .hasMessageContaining("camel.component.aggkit.scan-treads");
    }

    private ConfigurableApplicationContext start(String... properties) {
        return new SpringApplicationBuilder(TotalsApplication.class)
                .properties(properties)
                .run(
                        "--spring.datasource.url=" + database.url(),
                        "--spring.main.banner-mode=off",
                        "--logging.level.root=off",
                        "--totals.in=" + folder.resolve("in"),
                        "--totals.out=" + folder.resolve("out"),
                        "--totals.idle=1h");
    }

    private void deliver(String name, String orders) throws IOException {
        Path in = Files.createDirectories(folder.resolve("in"));
        Files.move(Files.writeString(folder.resolve(name), orders), in.resolve(name));
        await().atMost(Duration.ofMinutes(1)).until(() -> Files.notExists(in.resolve(name)));
    }
}

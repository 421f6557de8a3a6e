package io.aggkit.examples.boot;

import io.aggkit.camel.AggkitComponent;
import javax.sql.DataSource;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.context.annotation.Bean;

/** Keeps aggkit's open groups in the application's own database. */
@SpringBootApplication(proxyBeanMethods = false)
public final class TotalsApplication {
    public static void main(String[] arguments) {
        SpringApplication.run(TotalsApplication.class, arguments);
    }

    /** Spring Boot binds a component's properties only through its starter. This bean takes the place of one. */
    @Bean
    @ConfigurationProperties(prefix = "camel.component.aggkit", ignoreUnknownFields = false)
    AggkitComponent aggkit(DataSource dataSource) {
        AggkitComponent component = new AggkitComponent();
        component.setDataSource(dataSource);
        return component;
    }
}

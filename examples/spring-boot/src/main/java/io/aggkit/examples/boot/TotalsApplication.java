package io.aggkit.examples.boot;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

/** Keeps aggkit's open groups in the application's own database. */
@SpringBootApplication(proxyBeanMethods = false)
public final class TotalsApplication {
    public static void main(String[] arguments) {
        SpringApplication.run(TotalsApplication.class, arguments);
    }
}

package io.aggkit.runner;

import java.util.Objects;
import org.apache.camel.spi.CamelEvent;
import org.apache.camel.spi.CamelEvent.ExchangeFailedEvent;
import org.apache.camel.support.EventNotifierSupport;

/** Reports each exchange whose failure no error handler has handled. Camel Main alone would exit with 0. */
final class FailedExchanges extends EventNotifierSupport {
    private final Console console;

    FailedExchanges(Console console) {
        this.console = console;
    }

    @Override
    public void notify(CamelEvent event) {
        if (event instanceof ExchangeFailedEvent failed) {
            console.fail(Objects.requireNonNullElseGet(
                    failed.getCause(),
                    () -> new IllegalStateException(
                            "an exchange of route " + failed.getExchange().getFromRouteId() + " was rolled back")));
        }
    }
}

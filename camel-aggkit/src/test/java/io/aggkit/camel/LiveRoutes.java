package io.aggkit.camel;

import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.camel.Exchange;
import org.apache.camel.builder.LambdaRouteBuilder;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Contexts that follow each other on one store, with a clock that the test moves. */
@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class LiveRoutes {
    static final String SUM = "aggkit:group:sum?select=sum(value) as total&completionManual=true";

    @TempDir
    Path folder;

    Routes routes = new Routes();
    final List<String> results = new CopyOnWriteArrayList<>();
    private final AtomicLong now = new AtomicLong(1_000_000);

    void start(LambdaRouteBuilder builder) throws Exception {
        stop();
        routes = new Routes();
        AggkitComponent component = routes.context().getComponent("aggkit", AggkitComponent.class);
        component.setDataDirectory(folder.resolve("store").toString());
        component.setClock(new Clock() {
            @Override
            public Instant instant() {
                return Instant.ofEpochMilli(now.get());
            }

            @Override
            public ZoneId getZone() {
                return ZoneOffset.UTC;
            }

            @Override
            public Clock withZone(ZoneId zone) {
                throw new UnsupportedOperationException();
            }
        });
        routes.start(builder);
    }

    @AfterEach
    void stop() {
        routes.context().stop();
    }

    void pass(Duration time) {
        now.addAndGet(time.toMillis());
    }

    void collect(Exchange group) throws Exception {
        results.add(Routes.json(group));
    }

    void flush(String name) throws Exception {
        routes.ask("aggkit:flush:" + name, null);
    }

    void sendAs(String messageId, Object body) throws Exception {
        Routes.json(routes.send("direct:in", body, Map.of(AggkitHeaders.MESSAGE_ID, messageId)));
    }
}

package io.aggkit.camel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.aggkit.camel.StreamRig.Kind;
import io.aggkit.stream.WrongVersionException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.camel.Exchange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

final class StreamEndpointTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource
    void writesAtTheExpectedVersionOnly(Kind kind) throws Exception {
        try (StreamRig rig = new StreamRig(kind, folder)) {
            rig.start(routes -> {});
            String uri = rig.uri("order", "id=n + 1", "type='Placed'");
            Exchange first = rig.send(uri, "{\"n\":6}", Map.of(AggkitHeaders.EXPECTED_VERSION, -1));
            Exchange stale = rig.send(uri, Map.of("n", 6), Map.of(AggkitHeaders.EXPECTED_VERSION, -1));
            Exchange second = rig.send(uri, Map.of("n", 6), Map.of(AggkitHeaders.EXPECTED_VERSION, 0));

            assertThat(first.getException()).isNull();
            assertThat(stale.getException())
                    .isInstanceOf(WrongVersionException.class)
                    .hasMessageContaining("order-7");
            assertThat(second.getMessage().getHeader(AggkitHeaders.POSITION)).isEqualTo(1L);
            assertThat(rig.summary("order")).containsExactly("order-7 Placed", "order-7 Placed");
        }
    }

    @ParameterizedTest
    @EnumSource
    void retriesInOrderAndGoesOnFromItsPosition(Kind kind) throws Exception {
        try (StreamRig rig = new StreamRig(kind, folder)) {
            List<String> seen = new CopyOnWriteArrayList<>();
            AtomicBoolean failing = new AtomicBoolean(true);
            StreamRig.Definitions reader =
                    routes -> routes.from(rig.uri("order", "delay=10")).process(exchange -> {
                        String type = exchange.getMessage().getHeader(AggkitHeaders.TYPE, String.class);
                        if (type.equals("B") && failing.getAndSet(false)) {
                            throw new IllegalStateException("not yet");
                        }
                        seen.add(exchange.getMessage().getHeader(AggkitHeaders.STREAM_ID) + " " + type);
                    });
            rig.start(routes -> {});
            List.of("A", "B", "C").forEach(type -> rig.write("order-1-x", type, "{}", null));
            rig.start(reader);
            await().until(() -> seen.size() == 3);
            rig.start(reader);
            rig.write("order", "D", null, null);
            await().untilAsserted(() -> assertThat(seen).containsExactly("1-x A", "1-x B", "1-x C", "null D"));
        }
    }

    @Test
    void namesWhatIsWrong() throws Exception {
        try (StreamRig rig = new StreamRig(Kind.SQLITE, folder)) {
            rig.start(routes -> {});
            assertThat(rig.send("aggkit:stream:a?id=1&type='T'", "{} x", Map.of())
                            .getException())
                    .hasMessageContaining("JSON");
            assertThat(rig.send("aggkit:stream:a?id=1&type=T", "{}", Map.of()).getException())
                    .hasMessageContaining("'quotes'");
            assertThat(rig.send("aggkit:stream:a?id=1&type='T'", List.of("\0"), Map.of())
                            .getException())
                    .hasMessageContaining("U+0000");
            assertThat(rig.send("aggkit:stream:a?id=1&type='T'", List.of("\\" + "u0000"), Map.of())
                            .getException())
                    .isNull();
            assertThatThrownBy(() ->
                            rig.start(routes -> routes.from("aggkit:stream:a-1").log("a")))
                    .hasStackTraceContaining("hyphen");
            assertThatThrownBy(() -> rig.start(routes -> {
                        routes.from("aggkit:stream:a").log("a");
                        routes.from("aggkit:stream:a?delay=5").log("a");
                    }))
                    .hasStackTraceContaining("consumerId");
        }
    }
}

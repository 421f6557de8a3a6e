package io.aggkit.camel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.aggkit.Aggkit;
import io.aggkit.camel.StreamRig.Kind;
import io.aggkit.internal.event.Event;
import io.aggkit.internal.event.EventJson;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

final class MergeStreamsTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource
    void renamesBySourceDropsAndReadsNothingTwice(Kind kind) throws Exception {
        try (StreamRig rig = new StreamRig(kind, folder)) {
            AtomicInteger calls = new AtomicInteger();
            StreamRig.Definitions merge = routes -> Aggkit.merge("product")
                    .from(rig.uri("catalog"), rig.uri("pricing"))
                    .transform((message, source) -> {
                        calls.incrementAndGet();
                        Object type = message.getHeader(AggkitHeaders.TYPE);
                        message.setHeader(AggkitHeaders.TYPE, source + type);
                        return !type.equals("Viewed");
                    })
                    .to(rig.uri("product"), routes);
            rig.start(merge);
            String data = "{\"Unit_Price\":12345678901234567890.10,\"none\":null}";
            rig.write("catalog-a+b-c", "Added", data, "{\"schemaVersion\":\"2\",\"x_Y\":[1]}");
            await().until(() -> rig.status("product").copied() == 1);
            rig.write("pricing", "Added", null, null);
            rig.write("pricing-1", "Viewed", "{}", null);
            await().until(() -> rig.status("product").dropped() == 1);
            rig.start(merge);
            rig.write("pricing-1", "Cut", "\"text\"", null);
            await().until(() -> rig.status("product").copied() == 1);

            assertThat(calls).hasValue(4);
            assertThat(rig.summary("product"))
                    .containsExactly("product-a+b-c catalogAdded", "product pricingAdded", "product-1 pricingCut");
            List<Event> copies = rig.events("product");
            assertThat(copies)
                    .extracting(copy -> EventJson.value(copy.data()))
                    .containsExactly(EventJson.value(data), null, EventJson.value("\"text\""));
            assertThat(EventJson.value(copies.get(0).metadata()))
                    .isEqualTo(Map.of(
                            "schemaVersion",
                            "2",
                            "x_Y",
                            List.of(1),
                            "causationMessageStreamName",
                            "catalog-a+b-c",
                            "causationMessagePosition",
                            0,
                            "causationMessageGlobalPosition",
                            1));
        }
    }

    @ParameterizedTest
    @EnumSource
    void copiesEachMessageIdOnce(Kind kind) throws Exception {
        try (StreamRig rig = new StreamRig(kind, folder)) {
            rig.start(routes -> {});
            List.of(1, 2, 1, 3, 2).forEach(n -> rig.write("in-1", "T" + n, "{\"n\":" + n + "}", null));
            rig.start(routes ->
                    Aggkit.merge("m").from(rig.uri("in")).messageId("n").to(rig.uri("out"), routes));
            await().until(() -> rig.status("m").duplicates() == 2);
            assertThat(rig.summary("out")).containsExactly("out-1 T1", "out-1 T2", "out-1 T3");
        }
    }

    @Test
    void aFailingTransformHoldsUpOnlyItsOwnSource() throws Exception {
        try (StreamRig rig = new StreamRig(Kind.SQLITE, folder)) {
            AtomicBoolean failing = new AtomicBoolean(true);
            rig.start(routes -> Aggkit.merge("m")
                    .from(rig.uri("a"), rig.uri("b"))
                    .transform((message, source) -> {
                        if (message.getHeader(AggkitHeaders.TYPE).equals("Hard") && failing.get()) {
                            throw new IllegalStateException("not yet");
                        }
                        return message;
                    })
                    .to(rig.uri("out"), routes));
            List.of("First", "Hard", "Last").forEach(type -> rig.write("a-1", type, "{}", null));
            await().until(() -> rig.status("m").sourcesDown().equals(List.of("a")));
            rig.write("b-1", "Other", "{}", null);
            await().until(() -> rig.status("m").copied() == 2);
            assertThat(rig.status("m").lag()).isPositive();
            failing.set(false);
            await().until(() -> rig.status("m").equals(new MergeStatus("m", 4, 0, 0, Duration.ZERO, List.of())));
            assertThat(rig.summary("out")).containsExactly("out-1 First", "out-1 Other", "out-1 Hard", "out-1 Last");
        }
    }

    @Test
    void aHandledFailureLetsTheSourceGoOn() throws Exception {
        try (StreamRig rig = new StreamRig(Kind.SQLITE, folder)) {
            rig.start(routes -> {
                routes.errorHandler(routes.deadLetterChannel(rig.uri("dead")));
                Aggkit.merge("m").from(rig.uri("a")).where("n + 1 > 0").to(rig.uri("out"), routes);
            });
            rig.write("a-1", "Bad", "{\"n\":\"one\"}", null);
            rig.write("a-1", "Good", "{\"n\":1}", null);
            await().untilAsserted(() -> assertThat(rig.summary("out")).containsExactly("out-1 Good"));
            assertThat(rig.summary("dead")).containsExactly("dead-1 Bad");
        }
    }

    @Test
    void refusesItsTargetAsASource() {
        try (StreamRig rig = new StreamRig(Kind.SQLITE, folder)) {
            assertThatThrownBy(() -> rig.start(routes -> Aggkit.merge("m")
                            .from("aggkit:stream:a", "aggkit:stream:b?delay=5")
                            .to("aggkit:stream:b", routes)))
                    .hasStackTraceContaining("among its sources");
            assertThatThrownBy(() -> rig.start(
                            routes -> Aggkit.merge("m").from("seda:a?size=5").to("seda://a", routes)))
                    .hasStackTraceContaining("among its sources");
        }
    }
}

package io.aggkit.internal.live.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.aggkit.internal.input.Body;
import io.aggkit.internal.live.FinishedGroup;
import io.aggkit.internal.live.LiveRig;
import io.aggkit.internal.live.LiveScenarios;
import io.aggkit.internal.live.MessageTimes;
import io.aggkit.internal.option.Definition;
import io.aggkit.internal.plan.LivePlan;
import io.aggkit.internal.state.Space;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TopologyTest extends LiveScenarios {
    @TempDir
    Path folder;

    @Override
    protected LiveRig newRig(Definition definition) {
        return new DriverRig(definition, folder);
    }

    private DriverRig driver() {
        return (DriverRig) rig;
    }

    private List<String> reasons() {
        return driver().rejected.readRecordsToList().stream()
                .map(record -> new String(
                        record.headers()
                                .lastHeader(RejectedRecords.PROBLEM_HEADER)
                                .value(),
                        UTF_8))
                .toList();
    }

    @Test
    void foreignAndDamagedRecordsAreReportedAndTheRestGoesOn() {
        start(SUM + MANUAL);
        byte[] damaged = driver().records
                .of(
                        Body.of(row("a", 5)),
                        MessageTimes.NONE,
                        driver().plan.newSeenColumns().newCheck())
                .get(0)
                .value();
        damaged[damaged.length / 2] ^= 1;
        send("a", 1);
        Stream.of("hello".getBytes(UTF_8), new byte[0], null, damaged).forEach(driver().rows::pipeInput);
        send("a", 2);
        assertThat(reasons()).hasSize(4).allMatch(reason -> reason.contains("aggkit-test.rows-0 at offset"));
        assertThat(flushed()).containsExactly("{k=a, v=3} 2 flush");
    }

    @Test
    void aRowThatItsGroupRefusesIsReportedAndSpoilsNothing() {
        start("group?by=k&select=count(*) as n, max(v) as v" + MANUAL);
        send("a", 1, "word", 2);
        assertThat(reasons()).singleElement().asString().contains("'word'");
        assertThat(flushed()).containsExactly("{k=a, n=2, v=2} 2 flush");
    }

    @Test
    void aLargeGroupIsStoredAndDeliveredInPieces() {
        start("group?by=k&select=list(v) as v" + MANUAL);
        List<String> values =
                IntStream.range(0, 150).mapToObj(n -> n + "x".repeat(10_000)).toList();
        send("a", values.toArray());
        var store = driver().driver.<Bytes, byte[]>getKeyValueStore(Topologies.STATE);
        try (var pieces = store.all()) {
            pieces.forEachRemaining(piece -> assertThat(piece.value.length).isLessThanOrEqualTo(Frames.PIECE_BYTES));
        }
        // Only one group stays an object.
        send("b", 1);
        send("c", 1);
        rig.flush();
        assertThat(rig.delivered()).first().extracting(FinishedGroup::row).isEqualTo(row("a", values));
        try (var left = store.all()) {
            assertThat(left).toIterable().allMatch(entry -> Space.of(entry.key.get()) == Space.META);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "runs?by=k, partitionBy",
        "group?by=k&select=list(lag(v)), partitionBy",
        "group?by=k&partitionBy=v&select=list(lag(v)), the same keys",
        "group?by=k&sorted=true, sorted=true",
        "group?by=k&store=memory, store=memory"
    })
    void whatCannotBePartitionedIsRefused(String definition, String reason) {
        assertThatThrownBy(() -> start(definition + MANUAL)).hasMessageContainingAll("engine=kafka", reason);
    }

    @Test
    void rowsOfAnotherDefinitionCountWithoutTheAggregatesThatItLacks() {
        start(SUM + ", count(*) as n" + MANUAL);
        send("a", 1);
        send("b", 1);
        for (String other : List.of("group?by=K&select=max(v), sum(v)", "group?by=v&select=sum(v)")) {
            LivePlan plan = LivePlan.of(Definition.parse(other + MANUAL));
            driver().recordsOf(plan)
                    .of(
                            Body.of(row("a", 2)),
                            MessageTimes.NONE,
                            plan.newSeenColumns().newCheck())
                    .forEach(record -> driver().rows.pipeInput(record.value()));
        }
        assertThat(reasons()).singleElement().asString().contains("by differs");
        assertThat(flushed()).containsExactly("{k=a, v=3, n=null} 2 flush", "{k=b, v=1, n=1} 1 flush");
    }
}

package io.aggkit.internal.live;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.aggkit.AggkitException;
import io.aggkit.internal.identity.Provenance;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.option.Definition;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.assertj.core.groups.Tuple;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What every engine has to do. Each has a subclass that runs these. */
public abstract class LiveScenarios {
    protected static final String SUM = "group?by=k&select=sum(v) as v";
    protected static final String MANUAL = "&completionManual=true";

    protected LiveRig rig;

    protected abstract LiveRig newRig(Definition definition);

    protected final void start(String definition) {
        rig = newRig(Definition.parse(definition));
    }

    @AfterEach
    final void stop() {
        if (rig != null) {
            rig.close();
        }
    }

    protected static Map<String, Object> row(Object key, Object value) {
        Map<String, Object> row = new LinkedHashMap<>();
        row.put("k", key);
        row.put("v", value);
        return row;
    }

    protected final void send(Object key, Object... values) {
        Stream.of(values).forEach(value -> rig.send(Body.of(row(key, value))));
    }

    protected static Body from(Provenance provenance, Object body) {
        record Traced(Provenance provenance, Object body) implements Provenance.Known {
            @Override
            public Object header(String name) {
                return null;
            }
        }
        return new Body(body, new Traced(provenance, body), null, null, null);
    }

    /** Each group as its row, size and reason. */
    protected final List<String> delivered() {
        return rig.delivered().stream()
                .map(group -> group.row() + " " + group.size() + " " + group.closedBy())
                .toList();
    }

    protected final List<String> flushed() {
        rig.flush();
        return delivered();
    }

    @Test
    void sizeClosesFullGroupsAndTimeTheLastOne() {
        start(SUM + "&completionSize=2&completionTimeout=10s");
        send("a", 1, 2, 4);
        assertThat(delivered()).containsExactly("{k=a, v=3} 2 size");
        rig.advance(ofSeconds(9));
        assertThat(delivered()).isEmpty();
        rig.advance(ofSeconds(1));
        assertThat(delivered()).containsExactly("{k=a, v=4} 1 timeout");
    }

    @Test
    void aKeyThatIsNeverIdleClosesByAge() {
        start(SUM + "&completionTimeout=10s&maxAge=20s");
        for (int i = 0; i < 3; i++) {
            send("a", 1);
            rig.advance(ofSeconds(7));
        }
        assertThat(delivered()).containsExactly("{k=a, v=3} 3 age");
    }

    @Test
    void aPredicateSeesTheSelectColumnsAndOtherAggregates() {
        start(SUM + "&completionPredicate=v >= 10 or count(*) = 3" + MANUAL);
        send("a", 4, 6, 1, 1, 1, 1);
        assertThat(delivered()).containsExactly("{k=a, v=10} 2 predicate", "{k=a, v=3} 3 predicate");
    }

    @Test
    void aNumberAndItsSpellingAreOneKey() {
        start(SUM + MANUAL);
        send(7, "0.1");
        send("7", "0.2");
        send("007", 1);
        rig.flush();
        assertThat(rig.delivered())
                .extracting(FinishedGroup::key, FinishedGroup::size)
                .containsExactlyInAnyOrder(Tuple.tuple(List.of(7), 2L), Tuple.tuple(List.of("007"), 1L));
    }

    @Test
    void havingDropsFinishedGroups() {
        start(SUM + "&having=v > 2" + MANUAL);
        send("a", 1, 2);
        send("b", 1);
        assertThat(flushed()).containsExactly("{k=a, v=3} 2 flush");
        assertThat(flushed()).isEmpty();
    }

    @Test
    void plainDistinctPassesAFirstRowAtOnceAndForgetsTheKeyWhenItsGroupCloses() {
        start("distinct?by=k&completionTimeout=10s");
        send("a", 1, 2);
        assertThat(delivered()).containsExactly("{k=a, v=1} 1 rule");
        rig.advance(ofSeconds(10));
        send("a", 3);
        send(null, 4, 4);
        assertThat(delivered()).containsExactly("{k=a, v=3} 1 rule", "{k=null, v=4} 1 rule", "{k=null, v=4} 1 rule");
    }

    @Test
    void distinctWithFillWaitsForItsGroup() {
        start("distinct?by=k&fill=true&maxAge=5s");
        send("a", null, 0, 9);
        rig.advance(ofSeconds(5));
        assertThat(delivered()).containsExactly("{k=a, v=0} 3 age");
    }

    @Test
    void pivotGivesARowForEachKey() {
        start("pivot?by=k&on=v&columns=x,y" + MANUAL);
        send("a", "y", "y");
        assertThat(flushed()).containsExactly("{k=a, x=0, y=2} 2 flush");
    }

    @Test
    void unpivotNeedsNoClosingRule() {
        start("unpivot?by=k");
        send("a", 1);
        assertThat(delivered()).containsExactly("{k=a, name=v, value=1} 1 rule");
    }

    @Test
    void runsCloseByTheirRuleAndTheLastByTime() {
        start("runs?partitionBy=k&startWhen=v < lag(v)&endWhen=v = 0&select=list(v) as run&completionTimeout=1s");
        send("a", 1, 2);
        send("b", 9);
        send("a", 1, 5, 0, 3);
        assertThat(delivered())
                .containsExactly("{k=a, run=[1, 2]} 2 rule", "{k=a, run=[1, 5]} 2 rule", "{k=a, run=[0]} 1 rule");
        rig.advance(ofSeconds(1));
        assertThat(delivered()).containsExactlyInAnyOrder("{k=b, run=[9]} 1 timeout", "{k=a, run=[3]} 1 timeout");
    }

    @Test
    void keysThatShareAListKeepTheirOwnPositions() {
        start("runs?partitionBy=k&startWhen=v < lag(v)&select=list(v) as run&batch=true" + MANUAL);
        rig.send(Body.of(List.of(row("a", 1), row("b", 9), row("a", 2), row("b", 3))));
        rig.send(Body.of(List.of(row("b", 4), row("a", 0))));
        assertThat(flushed())
                .containsExactlyInAnyOrder(
                        "{k=b, run=[9]} 1 rule",
                        "{k=a, run=[1, 2]} 2 rule",
                        "{k=b, run=[3, 4]} 2 flush",
                        "{k=a, run=[0]} 1 flush");
    }

    @Test
    void aBadValueFailsItsMessageAndChangesNothing() {
        start(SUM + "&batch=true" + MANUAL);
        rig.send(Body.of(List.of(row("a", 1))));
        List<Object> mostlyGood = new ArrayList<>(Collections.nCopies(100, row("a", 1)));
        mostlyGood.add(row("b", 1));
        mostlyGood.add(row("a", "many"));
        assertThatThrownBy(() -> rig.send(Body.of(mostlyGood)))
                .hasMessageContainingAll("row 102", "column v", "'many'");
        assertThat(flushed()).containsExactly("{k=a, v=1} 1 flush");
    }

    @Test
    void aMessageWithoutTheKeyColumnFails() {
        start(SUM + MANUAL);
        assertThatThrownBy(() -> rig.send(Body.of(Map.of("kk", "a", "v", 1))))
                .hasMessageContainingAll("no column 'k'", "'kk'");
        assertThat(flushed()).isEmpty();
    }

    @Test
    void anIdentityOutlivesItsGroupUntilItsRetentionEnds() {
        start(SUM + "&messageId=v&completionSize=1&idRetention=2d" + MANUAL);
        send("a", 1, "1", 2);
        rig.advance(ofDays(1));
        send("a", 1);
        assertThat(delivered()).containsExactly("{k=a, v=1} 1 size", "{k=a, v=2} 1 size");
        rig.advance(ofDays(1));
        send("a", 1);
        assertThat(delivered()).containsExactly("{k=a, v=1} 1 size");
    }

    @Test
    void theRowsOfOneMessageHaveIdentitiesOfTheirOwn() {
        start(SUM + "&batch=true" + MANUAL);
        List<Object> rows = Collections.nCopies(100, row("a", 1));
        for (long part : new long[] {0, 1, 0}) {
            rig.send(from(Provenance.of("file", part), rows));
        }
        assertThat(flushed()).containsExactly("{k=a, v=200} 200 flush");
    }

    @Test
    void messagesInABatchCountOnceHoweverTheBatchesAreCut() {
        start(SUM + "&batch=true" + MANUAL);
        for (List<Integer> offsets : List.of(List.of(0, 1, 2), List.of(2, 3), List.of(1, 64))) {
            rig.send(Body.of(offsets.stream()
                    .map(offset ->
                            from(Provenance.of("log", offset), row("a", 1)).envelope())
                    .toList()));
        }
        assertThat(flushed()).containsExactly("{k=a, v=5} 5 flush");
    }

    @Test
    void aFailedMessageDoesNotUseUpItsIdentity() {
        start(SUM + MANUAL);
        Provenance same = Provenance.of("log", 5);
        assertThatThrownBy(() -> rig.send(from(same, row("a", "x")))).isInstanceOf(AggkitException.class);
        rig.send(from(same, row("a", 1)));
        assertThat(flushed()).containsExactly("{k=a, v=1} 1 flush");
    }
}

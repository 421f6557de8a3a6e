package io.aggkit.internal.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.aggkit.Exploring;
import io.aggkit.internal.aggregate.Fold;
import io.aggkit.internal.body.Pipeline;
import io.aggkit.internal.exec.Parallelism;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.option.Definition;
import io.aggkit.internal.plan.Plan;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DurableEngineTest extends LocalScenarios {
    @TempDir
    Path folder;

    record Sale(String k, int v) {}

    /** Jackson can write it, but not read it. */
    static final class Unreadable {
        Unreadable(int first, int second) {}

        public String getK() {
            return "a";
        }
    }

    @Override
    protected LiveRig newRig(Definition definition) {
        return new LocalRig(definition, folder);
    }

    private void restart() {
        ((LocalRig) rig).restart();
    }

    @Test
    void deadlinesAndIdentitiesSurviveAStop() {
        start(SUM + "&maxAge=10s&messageId=v");
        send("a", 1);
        rig.advance(Duration.ofSeconds(9));
        restart();
        send("a", 1, 2);
        rig.advance(Duration.ofSeconds(1));
        assertThat(delivered()).containsExactly("{k=a, v=3} 2 age");
    }

    @Test
    void recordsKeepTheirTypeInTheStore() {
        start("group?by=k" + MANUAL);
        rig.send(Body.of(new Sale("a", 1)));
        restart();
        assertThat(flushed()).containsExactly("{k=a, rows=[Sale[k=a, v=1]]} 1 flush");
    }

    @Test
    void aRowThatCouldNotBeReadBackIsRefusedAndBlocksNoRestart() {
        start("group?by=k" + MANUAL);
        assertThatThrownBy(() -> rig.send(Body.of(new Unreadable(1, 2)))).hasMessageContaining("Unreadable");
        restart();
        assertThat(flushed()).isEmpty();
    }

    @Test
    void aFoldGoesOnFromItsStoredState() {
        Fold joining = new Fold(first -> "", (state, row) -> state + "/" + ((Map<?, ?>) row).get("v"), String.class);
        rig = newRig(Definition.parse("group?by=k&select=path" + MANUAL).withFold("path", joining));
        send("a", 1);
        restart();
        send("a", 2);
        assertThat(flushed()).containsExactly("{k=a, path=/1/2} 2 flush");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "group?by=k&select=count(*) as n, sum(v) as s, median(v) as m, max(v, 2) as top, count(distinct v) as d",
                "group?by=row_number() % 3 as part&where=v > 1&select=list(v - lag(v)) as steps",
                "group?by=k&keys=b,none,a&others=rest&select=sum(v) as v",
                "group?by=row_number() div 5 as part&sorted=true",
                "distinct?by=k&fill=true&keep=last&select=sum(v) as total&where=k is not null",
                "distinct",
                "pivot?by=k&on=v % 2&columns=0,1,null&select=sum(v) as s, count(*) as n",
                "unpivot?by=k",
                "list?size=4",
                "runs?by=k&size=3&select=string_agg(v) as vs",
                "runs?startWhen=v < lag(v)"
            })
    void restartsAtAnyPointLeaveTheWholeBodyResult(String step) {
        Random random = new Random(Exploring.seed(step.hashCode()));
        List<Map<String, Object>> rows = Stream.generate(() -> row(
                        random.nextInt(9) == 0
                                ? null
                                : "abc".substring(random.nextInt(3)).substring(0, 1),
                        random.nextInt(6) == 0 ? null : random.nextInt(9)))
                .limit(40)
                .toList();
        start(step + (step.contains("?") ? MANUAL : "?completionManual=true"));
        List<Object> live = new ArrayList<>();
        for (Map<String, Object> row : rows) {
            rig.send(Body.of(row));
            if (random.nextInt(8) == 0) {
                restart();
            }
        }
        rig.flush();
        rig.delivered().forEach(group -> live.add(group.row()));
        assertThat(live)
                .isEqualTo(
                        new Pipeline(Plan.of(Definition.parse(step)), null, Parallelism.of(1)).process(Body.of(rows)));
    }
}

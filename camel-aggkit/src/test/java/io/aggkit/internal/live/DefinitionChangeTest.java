package io.aggkit.internal.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.aggkit.internal.input.Body;
import io.aggkit.internal.option.Definition;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A name goes on under another definition while its groups are open. */
final class DefinitionChangeTest {
    private static final String MANUAL = "&completionManual=true";

    @TempDir
    Path folder;

    private LocalRig rig;
    private int rows;

    @AfterEach
    void stop() {
        rig.close();
    }

    private void start(String definition) {
        if (rig == null) {
            rig = new LocalRig(Definition.parse(definition + MANUAL), folder);
        } else {
            rig.restart(Definition.parse(definition + MANUAL));
        }
    }

    /** The values count up from 1. */
    private void send(String... keys) {
        Stream.of(keys).forEach(key -> rig.send(Body.of(Map.of("k", key, "j", "x", "v", ++rows))));
    }

    private String flushed() {
        rig.flush();
        return rig.delivered().stream()
                .map(group -> String.valueOf(group.row()))
                .collect(Collectors.joining(" "));
    }

    /** The rows a, a come under the first definition, and a, b under the second. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            group?by=k&select=sum(v) as s | group?by="K" as key&select=SUM( V ) as total&timeZone=UTC | {key=a, total=6} {key=b, total=4}
            group?by=k, j&select=sum(v) as s, max(v) as m | group?by=j, k&select=max(v) as m, sum(v) as s | {j=x, k=a, m=3, s=6} {j=x, k=b, m=4, s=4}
            group?by=k&select=list(v) as l, sum(v) as s | group?by=k&select=sum(v) as s | {k=a, s=6} {k=b, s=4}
            group?by=k&select=sum(v) as s | group?by=k&select=count(*) as n, sum(v) as s | {k=a, n=null, s=6} {k=b, n=1, s=4}
            group?by=k&select=sum(v) as s | group?by=k&select=sum(v) + coalesce(max(v), 0) as t | {k=a, t=null} {k=b, t=8}
            group?by=k&select=sum(v) as s | group?by=k&select=sum(v) * 2 as s&having=s > 10 | {k=a, s=12}
            group?by=k&select=sum(v) as s&having=count(*) > 9 | group?by=k&select=sum(v) as s&completionPredicate=count(*) = 3 | {k=a, s=6} {k=b, s=4}
            group?by=k&select=sum(v) as s&completionSize=9 | group?by=k&select=sum(v) as s&completionSize=2 | {k=a, s=6} {k=b, s=4}
            group?by=k&select=sum(v) as s | group?by=k&select=sum(v) as s, list(row_number()) as r | {k=a, s=6, r=null} {k=b, s=4, r=[2]}
            group?by=k&select=list(lag(v)) as p | group?by=k&select=last(row_number()) as r, list(lag(v)) as p | {k=a, r=null, p=[null, 1, 2]} {k=b, r=4, p=[3]}
            pivot?by=k&on=j&select=sum(v) as s | pivot?by=k&on=j&select=sum(v) as s, count(*) as n | {k=a, x_s=6, x_n=null} {k=b, x_s=4, x_n=1}
            runs?by=j&size=9&select=sum(v) as s | runs?by=j&size=2&select=sum(v) as s, count(*) as n | {j=x, s=6, n=null} {j=x, s=4, n=1}
            runs?by=k&select=sum(v) as s | runs?by=k&startWhen=v = 3&select=sum(v) as s, max(v) as m | {k=a, s=3, m=null} {k=a, s=3, m=3} {k=b, s=4, m=4}
            """)
    void itIsAccepted(String before, String after, String expected) {
        start(before);
        send("a", "a");
        start(after);
        send("a");
        start(after);
        send("b");
        assertThat(flushed()).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            group?by=j&select=sum(v) as s | by differs
            group?by=k&select=sum(v) as s&where=v > 0 | where differs
            group?by=k&select=sum(v) as s&missing=NA | missing differs
            group?by=k&select=sum(v) as s&timeZone=Asia/Tokyo | timeZone differs
            group?by=k&select=max(v) as s | a new name for it
            group?by=k&select=sum(v) as s&having=count(*) > 1 | uses count()
            group?by=k&select=sum(v) as s, max(v) + 1 as m&completionPredicate=m > 9 | uses max(v)
            distinct?by=k&select=sum(v) as s | the operation differs
            """)
    void itIsRefusedUntilTheGroupsHaveClosed(String after, String why) {
        String before = "group?by=k&select=sum(v) as s";
        start(before);
        send("a");
        assertThatThrownBy(() -> start(after)).hasMessageContainingAll(why, before, "--drain", "flush it");
        start(before);
        assertThat(flushed()).isEqualTo("{k=a, s=1}");
        start(after);
    }

    @Test
    void anAddedAggregateDecidesOnlyOnceTheGroupsWithoutItHaveClosed() {
        String added = "group?by=k&select=sum(v) as s, count(*) as n&completionSize=2";
        start("group?by=k&select=sum(v) as s");
        send("a");
        start(added);
        send("b");
        assertThatThrownBy(() -> start(added + "&having=n > 1")).hasMessageContaining("uses count()");
        start(added);
        send("a");
        start(added + "&having=n > 1");
        assertThat(flushed()).isEqualTo("{k=a, s=4, n=null}");
    }

    @Test
    void anAggregateThatWasDroppedForAWhileIsNotPartial() {
        String both = "group?by=k&select=list(v) as l, count(*) as n";
        start(both);
        send(Collections.nCopies(400, "large").toArray(String[]::new));
        send("small", "untouched");
        start("group?by=k&select=list(v) as l");
        send("large", "small");
        start(both);
        send("large", "small");
        assertThat(flushed()).contains("399, 400, 403, 405], n=null}", "[401, 404, 406], n=null}", "[402], n=1}");
    }
}

package io.aggkit.internal.body;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.aggkit.AggkitException;
import io.aggkit.testing.ChildJvm;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class LimitsTest {
    static Stream<Arguments> inputsJustOverALimit() {
        String wide = IntStream.range(0, 51).mapToObj(n -> "k" + n).collect(Collectors.joining(","));
        String keys = "k\n" + wide.replace(',', '\n');
        return Stream.of(
                Arguments.of("maxCellSize", "group?format=csv&by=k", "k,v\na," + "x".repeat(51)),
                Arguments.of("maxCellSize", "list?format=jsonl", "{\"k\":\"" + "x".repeat(51) + "\"}"),
                Arguments.of("maxRecordSize", "list?format=csv", "k,v\na," + "x".repeat(60) + "\nb,1\n"),
                Arguments.of("maxRecordSize", "list?format=lines", "a\n" + "x".repeat(60) + "\nb\n"),
                Arguments.of("maxRecordSize", "list?format=json", "[[" + "1,".repeat(20_000) + "1]]"),
                Arguments.of("maxColumns", "list?format=csv", wide + "\n1"),
                Arguments.of("maxColumns", "list?format=jsonl", "{\"" + wide.replace(",", "\":1,\"") + "\":1}"),
                Arguments.of("maxPivotColumns", "pivot?format=csv&on=k", keys),
                Arguments.of("maxNesting", "list?format=jsonl", "[".repeat(51) + "]".repeat(51)),
                Arguments.of("maxNesting", "list?format=csv&where=" + "(".repeat(51) + "true" + ")".repeat(51), "k\n1"),
                Arguments.of("maxDigits", "group?format=csv&select=sum(k)", "k\n" + "1".repeat(51)),
                Arguments.of("maxDigits", "group?format=csv&select=sum(k)", "k\n1e51"),
                Arguments.of("maxDigits", "list?format=jsonl", "{\"k\":1e-51}"),
                Arguments.of("maxGroups", "distinct?format=csv", keys));
    }

    @ParameterizedTest(name = "{0}: {1}")
    @MethodSource("inputsJustOverALimit")
    void eachLimitIsAnOption(String option, String step, String text) {
        assertThatThrownBy(() -> Steps.run(step + "&" + option + "=50", text))
                .isInstanceOf(AggkitException.class)
                .hasMessageContaining(option);
        assertThat((List<?>) Steps.run(step, text)).isNotEmpty();
    }

    @Test
    @Timeout(120)
    void hugeInputsAreRefusedInASmallHeap() {
        try (ChildJvm child = ChildJvm.start(List.of("-Xmx96m"), HugeInputs.class)) {
            assertThat(child.awaitExit()).as("%s", child.lines()).isZero();
            assertThat(child.lines())
                    .hasSameSizeAs(HugeInputs.CASES)
                    .zipSatisfy(
                            HugeInputs.CASES,
                            (line, input) ->
                                    assertThat(line).startsWith("refused early").contains(input.reason()));
        }
    }

    @Test
    @Timeout(120)
    void wideAndLongRowsGoThroughASmallHeap() {
        try (ChildJvm child = ChildJvm.start(List.of("-Xmx96m"), LargeRows.class)) {
            assertThat(child.awaitExit()).as("%s", child.lines()).isZero();
            assertThat(child.lines())
                    .isEqualTo(LargeRows.CASES.stream()
                            .map(input -> String.valueOf(input.bytes()))
                            .toList());
        }
    }

    @Test
    @Timeout(60)
    void keysWhoseStringHashesAllCollideAreOrdinaryKeys() {
        List<String> keys = IntStream.range(0, 1 << 16)
                .mapToObj(bits -> IntStream.range(0, 16)
                        .mapToObj(bit -> (bits >> bit & 1) == 0 ? "Aa" : "BB")
                        .collect(Collectors.joining()))
                .toList();
        assertThat(keys.stream().map(String::hashCode).distinct()).hasSize(1);
        for (String step : List.of(
                "distinct", "group?by=value&select=count(*)", "list?orderBy=value", "runs?partitionBy=value&size=1")) {
            assertThat((List<?>) Steps.run(step, keys)).as(step).hasSameSizeAs(keys);
        }
        assertThat(Steps.json("group?select=count(distinct value) as n", keys)).isEqualTo("[{'n':65536}]");
    }
}

package io.aggkit.internal.body;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.aggkit.Aggkit;
import io.aggkit.AggkitException;
import io.aggkit.Exploring;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class JsonMessagesTest {
    private static final List<String> USUAL = List.of(
            "{\"k\": \"a\", \"v\": 1}",
            "{\"v\": 2.50, \"k\": \"süd\", \"x\": {\"y\": [1]}}",
            " {\"K\": 7}\n",
            "{\"k\": \" \", \"v\": \"4\"}",
            "{}");
    private static final List<String> ODD = List.of(
            "",
            "\ufeff{\"v\": 8}",
            "[1]",
            "{\"v\": 1} {\"v\": 2}",
            "{\"v\": ",
            "{\"v\": \"many\"}",
            "{\"k\": 1, \"K\": 2}");

    /** A list is read many messages at a time, and an iterator one by one. */
    @ParameterizedTest
    @ValueSource(strings = {"group?by=k&select=sum(v), count(*)", "list", "distinct?by=k&fill=true"})
    void eachIsReadAsItWouldBeAlone(String step) {
        Aggkit<Object> json = Aggkit.parse(step).format("json");
        Exploring.seeds(30).mapToObj(Random::new).forEach(random -> {
            List<Object> messages = new ArrayList<>();
            for (int left = 1 + random.nextInt(900); left > 0; left--) {
                List<String> texts = random.nextInt(700) == 0 ? ODD : USUAL;
                String text = texts.get(random.nextInt(texts.size()));
                messages.add(random.nextBoolean() ? text : text.getBytes(StandardCharsets.UTF_8));
            }
            assertThat(outcome(json, messages)).isEqualTo(outcome(json, messages.iterator()));
        });
    }

    private static Object outcome(Aggkit<Object> step, Object body) {
        try {
            return step.apply(body);
        } catch (AggkitException e) {
            return e.getMessage().replace(" (line 1)", "");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"[{\"v\": 1}, {\"v\": 1}]", "{\"v\": 1}\n{\"v\": 1}"})
    void anItemWithSeveralRowsIsRefused(String several) {
        assertThatThrownBy(() -> Aggkit.parse("group?format=json&select=sum(v)").apply(List.of("{\"v\": 1}", several)))
                .hasMessageContainingAll("Item 2", "split the list");
    }
}

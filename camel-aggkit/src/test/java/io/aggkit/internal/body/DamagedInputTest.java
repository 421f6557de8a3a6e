package io.aggkit.internal.body;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.aggkit.AggkitException;
import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.NumberColumn;
import io.aggkit.internal.column.TextColumn;
import io.aggkit.internal.exec.Parallelism;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.object.Json;
import io.aggkit.internal.option.Definition;
import io.aggkit.internal.plan.Plan;
import io.aggkit.internal.stage.Run;
import io.aggkit.internal.value.Conventions;
import io.aggkit.internal.value.Numbers;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Whatever a reader is given, a result or our own error comes back. */
class DamagedInputTest {
    private static final List<String> SCRAPS = List.of(
            "\"",
            "'",
            ",",
            ";",
            ".",
            "\n",
            "\r",
            " ",
            "&",
            "=",
            "?",
            "RAW(",
            ")",
            "{",
            "}",
            "[",
            "]",
            ":",
            "\\",
            "-",
            "+",
            "e",
            "0",
            "999999999999",
            "\u00a0",
            "\ufeff",
            "\u0000",
            "\ud83d",
            "\u00fc",
            "null",
            "%");

    private static final String STEP =
            "group?by=k&select=sum(v) as s, max(v, 2) as m, list(d) as l, median(v) as q, count(distinct d) as n&orderBy=k";
    private static final Map<String, String> TEXTS = Map.of(
            "csv", "Title\nk,v,d\na,1.5,2031-01-02\n\"b,\"\"\nb\",-2,3 Jan 2031\n\na,3e2,\n",
            "jsonl", "{\"k\":\"a\",\"v\":1.5,\"d\":[1,{\"x\":null}]}\n\n{\"k\":\"\\u00fc\",\"v\":\"2\",\"d\":true}\n",
            "json", "[{\"k\":\"a\",\"v\":1.5,\"d\":{}},\n{\"k\":7,\"v\":-2e3,\"d\":\"x\"}]");

    private static String damaged(String text, Random random) {
        StringBuilder changed = new StringBuilder(text);
        for (int change = random.nextInt(4); change >= 0; change--) {
            int at = random.nextInt(changed.length() + 1);
            changed.replace(
                    at,
                    at + random.nextInt(3),
                    random.nextInt(4) == 0 ? "" : SCRAPS.get(random.nextInt(SCRAPS.size())));
        }
        return changed.toString();
    }

    private static byte[] damaged(byte[] bytes, Random random) {
        byte[] changed = Arrays.copyOf(bytes, random.nextInt(4) == 0 ? 1 + random.nextInt(bytes.length) : bytes.length);
        changed[random.nextInt(changed.length)] = (byte) random.nextInt(256);
        return changed;
    }

    /** The result, or the message of our own error. Any other exception fails the property. */
    private static Object outcome(Supplier<Object> reading) {
        try {
            return reading.get();
        } catch (AggkitException e) {
            assertThat(e.getMessage()).isNotBlank().doesNotContain("java.lang", "[Source");
            return e.getMessage();
        }
    }

    @Property(tries = 1500, seed = "1")
    void options(@ForAll Random random) {
        String text =
                "pivot?by=k&on=d&columns=a,'b''c'&others=RAW(x&y)&limit=5&missing=NA,-&dateFormat=dd.MM.yyyy&charset=UTF-8&delimiter=,&sorted=false";
        assertThat(outcome(() -> Steps.pipeline(damaged(text, random), Parallelism.of(1))))
                .isNotNull();
        assertThat(outcome(() -> Definition.parse(damaged("list?maxAge=1h30m&idRetention=PT5S&store=memory", random))))
                .isNotNull();
    }

    @Property(tries = 5000, seed = "2")
    void numbers(@ForAll Random random) {
        String text = damaged(
                List.of("1234.5678", "-1,234,567.5e-3", "12345678,12345678", "7")
                        .get(random.nextInt(4)),
                random);
        Conventions conventions = Definition.parse(List.of("list", "list?decimalMark=,", "list?decimalMark=.")
                        .get(random.nextInt(3)))
                .conventions();
        byte[] bytes = text.getBytes(UTF_8);
        Column cell = new TextColumn(
                Arrays.copyOf(bytes, bytes.length + 32), new long[] {TextColumn.cell(0, bytes.length)}, 0, 1, 1);
        NumberColumn quick = cell.readNumbers(conventions);
        if (outcome(() -> Optional.ofNullable(Numbers.parse(text, conventions))) instanceof Optional<?> number
                && number.isPresent()) {
            assertThat(quick.decimal(0)).as(text).isEqualByComparingTo((BigDecimal) number.get());
        } else {
            assertThat(quick.hasWords() || quick.isMissing(0)).as(text).isTrue();
        }
    }

    @Property(tries = 3000, seed = "3")
    void files(@ForAll Random random) {
        String format = List.of("csv", "jsonl", "json").get(random.nextInt(3));
        String text = Objects.requireNonNull(TEXTS.get(format));
        byte[] bytes = random.nextInt(5) == 0
                ? damaged(text.getBytes(UTF_8), random)
                : damaged(text, random).getBytes(UTF_8);
        Plan plan = Plan.of(
                Definition.parse((random.nextBoolean() ? STEP + "&" : "list?") + "outputFormat=json&format=" + format));
        Object whole = outcome(() -> List.of(new Pipeline(plan, null, Parallelism.of(1)).process(Body.of(bytes))));
        Object cut = outcome(() ->
                List.of(new Pipeline(plan, null, Steps.chunksOf(1 + random.nextInt(20))).process(Body.of(bytes))));
        // Of two faults, either may be met first.
        assertThat(cut instanceof String ? "refused" : cut)
                .as(new String(bytes, UTF_8))
                .isEqualTo(whole instanceof String ? "refused" : whole);
    }

    @Property(tries = 500, seed = "5")
    void xml(@ForAll Random random) {
        String text = "<?xml version='1.0' encoding='UTF-8'?><!DOCTYPE r [<!ENTITY e 'x'>]>\n<r xmlns:n='urn:n'>"
                + "<o k='a'><v>1.5</v><n:d x='&amp;'/></o>\n<o k='b'><v><![CDATA[2]]></v><d>1</d><d>2</d></o></r>";
        byte[] bytes = random.nextInt(5) == 0
                ? damaged(text.getBytes(UTF_8), random)
                : damaged(text, random).getBytes(UTF_8);
        String step = (random.nextBoolean() ? STEP + "&" : "list?") + (random.nextBoolean() ? "path=r.o&" : "");
        assertThat(outcome(() -> Steps.run(step + "format=xml", bytes))).isNotNull();
    }

    @Property(tries = 3000, seed = "4")
    void snapshots(@ForAll Random random) {
        List<String> steps = List.of(
                STEP,
                "runs?partitionBy=k&startWhen=v < lag(v)",
                "pivot?by=k&on=d",
                "distinct?by=k&fill=true",
                "list?sortInput=v");
        Pipeline pipeline =
                Steps.pipeline(steps.get(random.nextInt(steps.size())) + "&batch=true&format=csv", Parallelism.of(1));
        Run run = pipeline.plan().start();
        pipeline.read(Body.of(TEXTS.get("csv")), 0, run::add);
        Encoder state = new Encoder();
        run.write(state);
        assertThat(outcome(() -> Json.write(
                        pipeline.result(pipeline.plan().resume(new Decoder(damaged(state.toBytes(), random)))))))
                .isNotNull();
    }
}

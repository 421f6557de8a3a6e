package io.aggkit.internal.body;

import static io.aggkit.internal.body.Steps.TOTALS;
import static io.aggkit.internal.body.Steps.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.aggkit.internal.exec.Parallelism;
import io.aggkit.internal.input.Body;
import io.aggkit.internal.object.Envelope;
import io.aggkit.internal.object.Json;
import io.aggkit.internal.stage.Run;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringReader;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BodiesTest {
    private static final String CSV = "city,amount\nKöln,1\nKöln,2\n";
    private static final String RESULT = "[{'city':'Köln','total':3}]";

    @TempDir
    Path folder;

    record Sale(String city, int amount) {}

    @Test
    void everyKindOfCollectionHoldsRows() {
        List<Object> rows = List.of(new Sale("Köln", 1), Map.of("CITY", "Köln", "amount", "2"));
        for (Object body : List.of(
                rows, rows.iterator(), rows.stream(), rows.toArray(), Json.MAPPER.<JsonNode>valueToTree(rows))) {
            assertThat(json(TOTALS, body)).isEqualTo(RESULT);
        }
        assertThat(json("group?select=sum(value) as s", new int[] {1, 2})).isEqualTo("[{'s':3}]");
    }

    @Test
    void everyKindOfTextHoldsRows() {
        byte[] bytes = CSV.getBytes(UTF_8);
        for (Object body : List.of(CSV, bytes, new ByteArrayInputStream(bytes), new StringReader("\ufeff" + CSV))) {
            assertThat(json(TOTALS + "&format=csv", body)).isEqualTo(RESULT);
        }
    }

    @Test
    void theFormatComesFromTheNameThenFromTheContentType() throws IOException {
        Path packed = folder.resolve("Sales.CSV.GZ");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(packed))) {
            out.write(CSV.getBytes(UTF_8));
        }
        assertThat(json(TOTALS, packed)).isEqualTo(RESULT);
        Pipeline pipeline = Steps.pipeline("list", Parallelism.of(1));
        assertThat(pipeline.process(new Body("a\n\n b", Envelope.NONE, "x.log", "text/csv", null)))
                .isEqualTo(List.of("a", "", " b"));
        assertThat(pipeline.process(new Body("a\nb", Envelope.NONE, "x.dat", "Text/CSV; header=present", null)))
                .isEqualTo(List.of(Map.of("a", "b")));
        assertThatThrownBy(() -> pipeline.process(Body.of(CSV))).hasMessageContaining("Set format");
    }

    @Test
    void aPackedFileThatIsCutShortGivesNoResult() throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write((CSV + "Köln,1\n".repeat(100_000)).getBytes(UTF_8));
        }
        byte[] cut = Arrays.copyOf(packed.toByteArray(), packed.size() - 20);
        assertThatThrownBy(() -> json(TOTALS + "&format=csv", cut)).hasMessageContaining("cannot be read");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE"})
    void aByteOrderMarkWinsOverTheDeclaredCharset(String charset) {
        assertThat(json(
                        TOTALS + "&format=csv&charset=windows-1252",
                        ("\ufeff" + CSV).getBytes(Charset.forName(charset))))
                .isEqualTo(RESULT);
    }

    @ParameterizedTest
    @ValueSource(strings = {"windows-1252", "UTF-16LE"})
    void anotherCharsetHasToBeDeclared(String charset) {
        Map<String, String> texts = Map.of(
                "csv", CSV, "jsonl", "{\"city\":\"Köln\",\"amount\":3}", "json", "[{\"city\":\"Köln\",\"amount\":3}]");
        texts.forEach((format, text) -> {
            byte[] bytes = text.getBytes(Charset.forName(charset));
            String step = TOTALS + "&format=" + format;
            assertThatThrownBy(() -> json(step, bytes)).hasMessageContaining("charset");
            assertThat(json(step + "&charset=" + charset, bytes)).isEqualTo(RESULT);
            assertThat(Steps.pipeline(step, Parallelism.of(1))
                            .process(new Body(bytes, Envelope.NONE, null, null, charset)))
                    .isEqualTo(Steps.run(step, text));
        });
    }

    @Test
    void aSingleRowPointsToTheOtherForms() {
        assertThatThrownBy(() -> json(TOTALS, new Sale("Köln", 1)))
                .hasMessageContainingAll("single row", "live", "strategy");
    }

    @Test
    void formatReadsAMessageAsItsOneRow() {
        assertThat(ofMessages(TOTALS + "&format=json", "{\"city\":\"Köln\",\"amount\":3}".getBytes(UTF_8)))
                .isEqualTo(RESULT);
        assertThat(ofMessages(
                        "group?format=csv&header=false&by=c1 as city&select=sum(c2) as total", "Köln,1", "Köln,2"))
                .isEqualTo(RESULT);
        assertThat(ofMessages(TOTALS + "&format=csv&batch=true", CSV, "amount,city\n"))
                .isEqualTo(RESULT);
        assertThatThrownBy(() -> ofMessages(TOTALS + "&format=csv", CSV)).hasMessageContaining("batch=true");
        assertThatThrownBy(() -> ofMessages("list?format=csv", "Köln,1")).hasMessageContaining("header=false");
    }

    private static String ofMessages(String step, Object... messages) {
        Pipeline pipeline = Steps.pipeline(step, Parallelism.of(1));
        Run run = pipeline.plan().start();
        Stream.of(messages).forEach(message -> pipeline.read(Body.of(message), run.rows(), run::add));
        return Json.write(pipeline.result(run)).replace('"', '\'');
    }

    @Test
    void aCursorMayGiveOneObjectForAllRows() {
        Map<String, Object> reused = new HashMap<>(Map.of("city", "Köln"));
        Iterator<Object> cursor = new Iterator<>() {
            private int next = 1;

            @Override
            public boolean hasNext() {
                return next <= 100;
            }

            @Override
            public Object next() {
                reused.put("amount", next++);
                return reused;
            }
        };
        assertThat(json(TOTALS, cursor)).isEqualTo("[{'city':'Köln','total':5050}]");
    }
}

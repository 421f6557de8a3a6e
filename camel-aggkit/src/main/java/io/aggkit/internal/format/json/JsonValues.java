package io.aggkit.internal.format.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.aggkit.internal.format.BadLine;
import io.aggkit.internal.format.Utf8;
import io.aggkit.internal.value.Limits;
import io.aggkit.internal.value.Numbers;
import io.aggkit.internal.value.UnusableValue;
import io.aggkit.internal.value.Values;
import java.io.IOException;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Reads JSON values as Java objects, within the limits. */
public final class JsonValues {
    private static final String TOO_MANY_FIELDS = "Field count";
    private static final String NUL = "code 0)";

    private JsonValues() {}

    public static JsonFactory factory(Limits limits) {
        return JsonFactory.builder()
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxNestingDepth(limits.maxNesting())
                        .maxNumberLength(limits.maxDigits())
                        .maxStringLength(limits.maxCellSize())
                        .maxNameLength(limits.maxCellSize())
                        .build())
                .enable(StreamReadFeature.USE_FAST_BIG_NUMBER_PARSER)
                .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
                .disable(JsonFactory.Feature.CHARSET_DETECTION)
                .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
                .build();
    }

    /** The value at the parser's current token, which starts no array or object. */
    static @Nullable Object scalar(JsonParser parser, Limits limits) throws IOException {
        return switch (parser.currentToken()) {
            case VALUE_STRING -> parser.getText();
            case VALUE_NUMBER_INT ->
                parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER
                        ? parser.getNumberValue()
                        : (Object) parser.getLongValue();
            // NaN and the infinities are words, which missing can name.
            case VALUE_NUMBER_FLOAT -> parser.isNaN() ? parser.getText() : decimal(parser, limits);
            case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();

            default -> null;
        };
    }

    private static BigDecimal decimal(JsonParser parser, Limits limits) throws IOException {
        try {
            return Numbers.bounded(parser.getDecimalValue(), limits);
        } catch (UnusableValue | NumberFormatException e) {
            throw new StreamConstraintsException("Number value " + Values.quote(parser.getText()));
        }
    }

    static void requireFieldCount(int count, Limits limits) throws StreamConstraintsException {
        if (count > limits.maxColumns()) {
            throw new StreamConstraintsException(TOO_MANY_FIELDS);
        }
    }

    static BadLine fault(JsonProcessingException e, long line, Limits limits) {
        String problem = e.getOriginalMessage();
        if (e instanceof StreamConstraintsException) {
            if (problem.startsWith("Number")) {
                return BadLine.overLimit(
                        line,
                        "has a number with more digits or a larger exponent than",
                        "maxDigits",
                        limits.maxDigits());
            }
            if (problem.equals(TOO_MANY_FIELDS)) {
                return BadLine.overLimit(line, "has more columns than", "maxColumns", limits.maxColumns());
            }
            return problem.contains("nesting")
                    ? BadLine.overLimit(line, "is nested deeper than", "maxNesting", limits.maxNesting())
                    : BadLine.overLimit(line, "has a text longer than", "maxCellSize", limits.maxCellSize());
        }
        return problem.contains("UTF-8") || problem.contains(NUL)
                ? Utf8.notUtf8(line)
                : new BadLine(line, problemOf(e));
    }

    /** Whether it shows a limit, or another charset, in a text that is valid UTF-8. */
    static boolean isOfWholeText(JsonProcessingException e) {
        return e instanceof StreamConstraintsException || e.getOriginalMessage().contains(NUL);
    }

    static String problemOf(JsonProcessingException e) {
        return "is not JSON: " + e.getOriginalMessage().replaceFirst(" \\((?:for|start marker).*\\[Source.*", "");
    }
}

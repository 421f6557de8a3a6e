package io.aggkit.camel;

import io.aggkit.operator.RowExpression;
import io.aggkit.value.AggkitException;
import java.net.URI;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A source of a merge, with the parameters that hold for it alone.
 *
 * @param messageId in place of the merge's own, as is {@code format}
 */
record MergeSource(
        String uri,
        @Nullable RowExpression messageId,
        @Nullable String format) {
    /** White space begins a new URI only before a scheme, and outside quotes and {@code RAW}. */
    private static final Pattern URI = Pattern.compile(
            "(?=\\S)(?:RAW\\(.*?\\)(?=[&\\s]|$)|RAW\\{.*?}|'[^'\\n]*'|\\S|\\s++(?![A-Za-z][\\w+.-]*:[^\\s:]|\\{\\{[^}]*}}(?:[\\s?:]|$)|$))++");

    private static final Pattern OWN_OPTION =
            Pattern.compile("([?&])aggkit\\.(\\w+)=(?:RAW\\((.*?)\\)|RAW\\{(.*?)}|([^&]*))(&|$)", Pattern.DOTALL);

    static List<MergeSource> parseAll(String uris) {
        return URI.matcher(uris).results().map(uri -> parse(uri.group())).toList();
    }

    /** Takes the options {@code aggkit.messageId} and {@code aggkit.format} out of the URI. */
    static MergeSource parse(String given) {
        String uri = given.strip();
        RowExpression messageId = null;
        String format = null;
        for (Matcher option = OWN_OPTION.matcher(uri); option.find(); option = OWN_OPTION.matcher(uri)) {
            String value = Stream.of(3, 4, 5)
                    .map(option::group)
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElseThrow();
            switch (option.group(2)) {
                case "messageId" -> messageId = new RowExpression("messageId", value);
                case "format" -> format = value;
                default ->
                    throw new AggkitException("A source of a merge has no option aggkit." + option.group(2)
                            + ". It has aggkit.messageId and aggkit.format");
            }
            uri = uri.substring(0, option.start())
                    + (option.group(6).isEmpty() ? "" : option.group(1))
                    + uri.substring(option.end());
        }
        return new MergeSource(uri, messageId, format);
    }

    MergeSource withDefaultsOf(Merge merge) {
        return new MergeSource(
                uri, messageId != null ? messageId : merge.messageId, format != null ? format : merge.format);
    }
}

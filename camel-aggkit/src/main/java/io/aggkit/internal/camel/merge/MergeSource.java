package io.aggkit.internal.camel.merge;

import io.aggkit.AggkitException;
import io.aggkit.internal.option.Definition;
import io.aggkit.internal.option.Option;
import io.aggkit.internal.plan.RowExpression;
import java.net.URI;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A source of a merge, with the parameters that hold for it alone.
 *
 * @param messageId in place of the merge's own, as is {@code format}
 * @param reading how its text is read, besides that
 */
public record MergeSource(
        String uri,
        @Nullable RowExpression messageId,
        @Nullable String format,
        Map<Option, String> reading) {
    private static final Set<Option> READING = EnumSet.of(
            Option.CHARSET,
            Option.DELIMITER,
            Option.HEADER,
            Option.HEADER_LINE,
            Option.FOOTER_LINES,
            Option.COMMENT,
            Option.QUOTE,
            Option.ESCAPE,
            Option.PATH,
            Option.SHEET,
            Option.MISSING,
            Option.DECIMAL_MARK,
            Option.DATE_FORMAT,
            Option.TIME_ZONE);

    /** White space begins a new URI only before a scheme, and outside quotes and {@code RAW}. */
    private static final Pattern URI = Pattern.compile(
            "(?=\\S)(?:RAW\\(.*?\\)(?=[&\\s]|$)|RAW\\{.*?}|'[^'\\n]*'|\\S|\\s++(?![A-Za-z][\\w+.-]*:[^\\s:]|\\{\\{[^}]*}}(?:[\\s?:]|$)|$))++");

    private static final Pattern OWN_OPTION =
            Pattern.compile("([?&])aggkit\\.(\\w+)=(?:RAW\\((.*?)\\)|RAW\\{(.*?)}|([^&]*))(&|$)", Pattern.DOTALL);

    public static List<MergeSource> parseAll(String uris) {
        return URI.matcher(uris).results().map(uri -> parse(uri.group())).toList();
    }

    /** Takes the options that begin with {@code aggkit.} out of the URI. */
    public static MergeSource parse(String given) {
        String uri = given.strip();
        RowExpression messageId = null;
        String format = null;
        Map<Option, String> reading = new EnumMap<>(Option.class);
        for (Matcher option = OWN_OPTION.matcher(uri); option.find(); option = OWN_OPTION.matcher(uri)) {
            String value = Stream.of(3, 4, 5)
                    .map(option::group)
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElseThrow();
            switch (option.group(2)) {
                case "messageId" -> messageId = new RowExpression("messageId", value);
                case "format" -> format = value;
                default -> reading.put(readingOption(option.group(2)), value);
            }
            uri = uri.substring(0, option.start())
                    + (option.group(6).isEmpty() ? "" : option.group(1))
                    + uri.substring(option.end());
        }
        return new MergeSource(uri, messageId, format, reading);
    }

    private static Option readingOption(String name) {
        return READING.stream()
                .filter(option -> option.toString().equals(name))
                .findAny()
                .orElseThrow(() -> new AggkitException("A source of a merge has no option aggkit." + name
                        + ". It has aggkit.messageId and aggkit.format, and " + READING));
    }

    /** Gives each row of a body as a list of one. Null if a body is one message. */
    @Nullable
    Definition rowReader() {
        if (format == null && !reading.isEmpty()) {
            throw new AggkitException(
                    "The option aggkit." + reading.keySet().iterator().next() + " of a merge's source needs a format");
        }
        Definition reader = Definition.parse("list?size=1&outputType=StreamList");
        for (Map.Entry<Option, String> option : reading.entrySet()) {
            reader = reader.with(option.getKey(), option.getValue());
        }
        return format == null ? null : reader.with(Option.FORMAT, format);
    }

    public MergeSource withDefaults(@Nullable RowExpression usualId, @Nullable String usualFormat) {
        return new MergeSource(
                uri, messageId != null ? messageId : usualId, format != null ? format : usualFormat, reading);
    }
}

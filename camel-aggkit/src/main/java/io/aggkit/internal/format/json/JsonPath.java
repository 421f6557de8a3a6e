package io.aggkit.internal.format.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import io.aggkit.AggkitException;
import io.aggkit.internal.value.Names;
import io.aggkit.internal.value.Values;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.stream.Collectors;

/** Names the array of rows within a JSON value: its fields, with dots between them. Arrays on the way are looked into. */
public record JsonPath(String text) {
    private static final int MOST_LISTED = 20;

    /** The path of the value that starts at the parser's token. */
    static String at(JsonParser parser) {
        Deque<String> names = new ArrayDeque<>();
        for (JsonStreamContext level = parser.getParsingContext().getParent();
                level != null;
                level = level.getParent()) {
            if (level.inObject()) {
                names.addFirst(level.getCurrentName());
            }
        }
        return String.join(".", names);
    }

    boolean is(String path) {
        return Names.loose(path).equals(Names.loose(text));
    }

    static void note(String path, Set<String> arrays) {
        if (arrays.size() < MOST_LISTED && !path.isEmpty()) {
            arrays.add(path);
        }
    }

    AggkitException notAmong(Set<String> arrays, long line) {
        return new AggkitException("The JSON value that ends at line " + line + " has no array at path=" + text + "."
                + Names.suggestion(text, arrays) + " "
                + (arrays.isEmpty() ? "It has no other either" : "The arrays are " + listed(arrays)));
    }

    private static String listed(Set<String> arrays) {
        return arrays.stream().map(Values::quote).collect(Collectors.joining(", "));
    }

    /**
     * Refuses a text that is one object with more in it than plain values, which may be a row or hold the rows.
     *
     * @param start the beginning of the text
     * @param isAll whether that is all of it
     */
    static void requireRows(JsonFactory factory, byte[] start, boolean isAll) throws IOException {
        Set<String> arrays = new LinkedHashSet<>();
        boolean isNested = false;
        try (JsonParser parser = factory.createParser(start)) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                return;
            }
            while (!parser.getParsingContext().inRoot()) {
                JsonToken token = parser.nextToken();
                isNested |= token != null && token.isStructStart();
                if (token == JsonToken.START_ARRAY) {
                    note(at(parser), arrays);
                    parser.skipChildren();
                }
            }
            if (parser.nextToken() != null || !isNested) {
                return;
            }
        } catch (JsonProcessingException e) {
            if (isAll || arrays.isEmpty()) {
                // The scan finds the fault again, with its line.
                return;
            }
        }
        throw new AggkitException("The JSON is one object, not an array of rows. "
                + (arrays.isEmpty() ? "To" : "Set path to the array that holds them: " + listed(arrays) + ". Or, to")
                + " read it as one row, set format=jsonl");
    }
}

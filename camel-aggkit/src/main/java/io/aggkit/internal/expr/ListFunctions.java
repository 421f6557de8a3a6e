package io.aggkit.internal.expr;

import com.fasterxml.jackson.databind.JsonNode;
import io.aggkit.internal.column.Batch;
import io.aggkit.internal.column.Column;
import io.aggkit.internal.column.ObjectColumn;
import io.aggkit.internal.column.TextColumn;
import io.aggkit.internal.object.Json;
import io.aggkit.internal.object.Shape;
import io.aggkit.internal.value.Names;
import io.aggkit.internal.value.UnusableValue;
import io.aggkit.internal.value.Values;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The items of Java's lists and arrays and of JSON's arrays, and the fields of an item. */
public final class ListFunctions {
    private static final String NO_LIST = "is not a list. Make one of a text with string_split";

    private ListFunctions() {}

    /** @param ofText whether any other value has the length of its text */
    static Function<Batch, Column> length(Signature call, boolean ofText) {
        return ScalarFunction.of(call.arity(1, 1).arguments(), (arguments, row) -> {
            if (arguments.get(0).column() instanceof Separated separated) {
                return (long) separated.count(row);
            }
            Object value = arguments.get(0).value(row);
            List<?> items = ofText ? items(value) : items(arguments.get(0), row);
            if (items == null && !ofText) {
                throw new UnusableValue(NO_LIST);
            }
            if (ofText
                    && arguments.get(0).batch().findings().hidesLists
                    && !Shape.of(value).isSingleValue()) {
                throw new UnusableValue(
                        "is not text. Count XML elements with array_length, which takes a single one for a list of one");
            }
            return (long) (items == null ? Substrings.length(Values.composed(Values.text(value))) : items.size());
        });
    }

    /** Items count from 1, or from -1 at the end. Gives null if there is no such item. */
    static Function<Batch, Column> item(Signature call) {
        return ScalarFunction.of(call.arity(2, 2).arguments(), (arguments, row) -> {
            Operand lists = arguments.get(0);
            int position = arguments.get(1).integer(row);
            if (lists.column() instanceof Separated separated) {
                return separated.part(row, position);
            }
            List<?> items = items(lists, row);
            if (items == null) {
                throw new UnusableValue(NO_LIST);
            }
            int place = position < 0 ? items.size() + position : position - 1;
            return place >= 0 && place < items.size() ? itemOf(lists, items.get(place)) : null;
        });
    }

    /** The name is matched as that of a column is. An item may lack a field, so only a near miss proves a typing error. */
    static Function<Batch, Column> field(Signature call) {
        return field(
                call.arity(2, 2).get(0), call.fixedText(1), call.get(1).text().startsWith("\""));
    }

    /** The value at a path within another. */
    public static Expr path(String text, Expr parent, List<String> path) {
        Expr value = parent;
        for (String name : path) {
            value = Expr.of(text, field(value, name, text.contains('"' + name + '"')));
        }
        return value;
    }

    private static Function<Batch, Column> field(Expr parent, String name, boolean quoted) {
        return batch -> {
            Operand items = Operand.of(parent, batch);
            Set<String> others = new HashSet<>();
            return ScalarFunction.apply(List.of(items), (arguments, row) -> {
                Object item = items.value(row);
                Shape shape = Shape.of(item);
                if (shape.isSingleValue() || shape.isList()) {
                    throw new UnusableValue("has no fields, so none is named " + Values.quote(name));
                }
                String spelling = Names.spellingIn(item, name);
                if (spelling != null) {
                    return itemOf(items, shape.get(item, spelling));
                }
                for (String other : shape.names(item)) {
                    if (!quoted && others.add(other) && Names.isNearMiss(name, other)) {
                        throw new UnusableValue("has no field " + Values.quote(name) + ". Did you mean "
                                + Values.quote(other) + "? If it is another field, write its name in double quotes");
                    }
                }
                return null;
            });
        };
    }

    /** Whether a list has an item or, unless only lists are allowed, whether a text has a part. */
    static Function<Batch, Column> contains(Signature call, boolean ofText) {
        return ScalarFunction.of(call.arity(2, 2).arguments(), (arguments, row) -> {
            Operand wholes = arguments.get(0);
            Operand wanted = arguments.get(1);
            if (ofText
                    && (wholes.column() instanceof TextColumn
                            || Shape.of(wholes.value(row)).isSingleValue())) {
                return wholes.text(row).contains(wanted.text(row));
            }
            List<?> items = items(wholes, row);
            if (items == null) {
                throw new UnusableValue(NO_LIST);
            }
            Batch each = wholes.batch()
                    .select(IntStream.generate(() -> row).limit(items.size()).toArray());
            Column equal = Equality.compare(
                    new Operand(
                            each,
                            ObjectColumn.of(items.size(), place -> itemOf(wholes, items.get(place))),
                            call.get(0).text()),
                    new Operand(
                            each,
                            ObjectColumn.repeat(wanted.value(row), items.size()),
                            call.get(1).text()),
                    true);
            return each.rowsWhere(equal, call.name()).length > 0;
        });
    }

    private static @Nullable List<?> items(Operand lists, int row) {
        return lists.batch().findings().hidesLists ? Shape.itemsOf(lists.value(row)) : items(lists.value(row));
    }

    /** Null if the value is not a list. */
    static @Nullable List<?> items(@Nullable Object value) {
        return value != null && Shape.of(value).isList() ? Shape.itemsOf(value) : null;
    }

    /** What is found inside a value is data, so it may stand for no value. The parts of a split text stay as they are. */
    static @Nullable Object itemOf(Operand wholes, @Nullable Object item) {
        return wholes.column() instanceof Separated
                ? item
                : wholes.conventions().clean(item instanceof JsonNode node ? Json.plain(node) : item);
    }
}

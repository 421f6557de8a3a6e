package io.aggkit.internal.plan;

import io.aggkit.internal.codec.Decoder;
import io.aggkit.internal.codec.Encoder;
import io.aggkit.internal.expr.Item;
import io.aggkit.internal.input.Input;
import io.aggkit.internal.option.Definition;
import io.aggkit.internal.option.Operation;
import io.aggkit.internal.option.Option;
import io.aggkit.internal.sql.Sql;
import io.aggkit.internal.value.Names;
import io.aggkit.internal.value.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What the stored groups and the travelling rows of a live definition consist of, so that another can read them. All
 * its expressions are in one spelling.
 *
 * @param definition the text of the options that shape state
 * @param fixed by option, what cannot change while groups are open
 * @param keys the expressions of {@code by}, if their order is free; else none
 * @param columns for each result column, its name and then its aggregates
 * @param deciding the aggregates that {@code having} and {@code completionPredicate} use
 * @param slots the columns of a prepared row
 * @param inputs the columns of a row as it is read
 * @param hasPositions whether rows travel as they were read, since positions are known only where they meet
 */
public record StateLayout(
        String definition,
        Map<String, String> fixed,
        List<String> keys,
        List<String> aggregates,
        List<List<String>> columns,
        List<String> deciding,
        List<String> slots,
        List<String> inputs,
        boolean hasPositions) {
    private static final String OPERATION = "the operation";
    private static final Pattern PARTS = Pattern.compile("\"[^\"]*+\"|'[^']*+'|[^'\"]++");
    private static final Pattern CODE_NUMBER = Pattern.compile(" \\(Java \\d+\\)");
    private static final List<Option> FIXED_SQL = List.of(Option.WHERE, Option.BY, Option.PARTITION_BY, Option.ON);
    private static final List<Option> FIXED_LISTS = List.of(Option.KEYS, Option.COLUMNS);
    private static final List<Option> FIXED_TEXTS = List.of(
            Option.KEEP,
            Option.FILL,
            Option.OTHERS,
            Option.SORTED,
            Option.BLANK_IS_MISSING,
            Option.DECIMAL_MARK,
            Option.DATE_FORMAT,
            Option.TIME_ZONE);

    static StateLayout of(Plan plan, boolean passesFirstRow, boolean keysMayMove) {
        Definition definition = plan.definition;
        Map<String, String> fixed =
                new TreeMap<>(Map.of(OPERATION, definition.operation() + (passesFirstRow ? " without select" : "")));
        List<String> keys = keysMayMove ? spelled(canonical(plan, Option.BY)) : List.of();
        FIXED_SQL.forEach(option ->
                fixed.put(option.toString(), spelled(canonical(plan, option)).toString()));
        FIXED_LISTS.forEach(
                option -> fixed.put(option.toString(), definition.list(option).toString()));
        FIXED_TEXTS.forEach(option -> fixed.put(
                option.toString(),
                definition.has(option) ? definition.text(option) : Objects.toString(option.usual(), "")));
        if (plan.compiled.windows != null) {
            fixed.put(
                    Option.EVENT_TIME.toString(),
                    spelled(canonical(plan, Option.EVENT_TIME)).toString());
            Stream.of(Option.WINDOW, Option.SLIDE, Option.SESSION_GAP)
                    .filter(definition::has)
                    .forEach(option -> fixed.put(option.toString(), definition.text(option)));
        }
        if (definition.has(Option.UNNEST)) {
            fixed.put(
                    Option.UNNEST.toString(),
                    spelled(canonical(plan, Option.UNNEST)).toString());
        }
        if (definition.operation() == Operation.MAP
                && plan.keepsPositions
                && !plan.positionKeys.get(0).isEmpty()) {
            fixed.put(
                    Option.PARTITION_BY.toString(),
                    spelled(Item.canonical(plan.positionKeys.get(0))).toString());
        }
        fixed.put(Option.MISSING.toString(), new TreeSet<>(definition.list(Option.MISSING)).toString());
        if (keysMayMove) {
            fixed.put(Option.BY.toString(), keys.stream().sorted().toList().toString());
        }
        GroupScope scope = plan.compiled.aggregates;
        List<String> exact =
                scope != null ? scope.names : plan.map != null ? plan.compiled.functions.names() : List.of();
        List<String> aggregates = spelled(exact);
        List<List<String>> columns = new ArrayList<>();
        if (scope != null) {
            scope.columns.forEach((name, places) -> columns.add(Stream.concat(
                            Stream.of(Names.loose(name)),
                            places.stream().mapToObj(aggregates::get).sorted())
                    .toList()));
        }
        return new StateLayout(
                definition.stateText(),
                fixed,
                keys,
                aggregates,
                columns,
                IntStream.concat(plan.usedByHaving.stream(), plan.usedByPredicate.stream())
                        .distinct()
                        .mapToObj(aggregates::get)
                        .toList(),
                numbered(plan.compiled.slotOwners.stream()
                        .map(owner -> exact.contains(owner) ? aggregates.get(exact.indexOf(owner)) : owner)
                        .toList()),
                spelled(plan.projection.inputs().stream()
                        .map(StateLayout::nameOf)
                        .toList()),
                plan.keepsPositions);
    }

    private static List<String> canonical(Plan plan, Option option) {
        String text = plan.definition.get(option);
        return text == null
                ? List.of()
                : Sql.canonical(
                        text,
                        plan.compiled.rows().lets(),
                        plan.compiled.conventions().limits());
    }

    private static String nameOf(Input input) {
        if (input instanceof Input.OptionalField optional) {
            return nameOf(optional.field());
        }
        if (input instanceof Input.Field field) {
            return "\"" + field.name() + "\"" + "[]".repeat(field.unnested());
        }
        return input instanceof Input.Header header
                ? "header " + header.name()
                : input instanceof Input.Whole whole ? whole.name() : "computed";
    }

    /** Java code is known by what it is for, such as its alias. Its number changes with the code before it. */
    static String withoutCodeNumber(String name) {
        return CODE_NUMBER.matcher(name).replaceAll(" (Java)");
    }

    /** The letter case of a name does not count, unless it is all that tells two of them apart. */
    static List<String> spelled(List<String> texts) {
        List<String> loose = texts.stream()
                .map(text -> PARTS.matcher(withoutCodeNumber(text))
                        .replaceAll(part -> Matcher.quoteReplacement(
                                part.group().startsWith("'")
                                        ? part.group()
                                        : part.group().toLowerCase(Locale.ROOT))))
                .toList();
        return IntStream.range(0, texts.size())
                .mapToObj(place ->
                        Collections.frequency(loose, loose.get(place)) > 1 ? texts.get(place) : loose.get(place))
                .toList();
    }

    private static List<String> numbered(List<String> names) {
        Map<String, Integer> seen = new HashMap<>();
        return names.stream()
                .map(name -> name + "#" + seen.merge(name, 1, Integer::sum))
                .toList();
    }

    /** Why groups and rows of the two mean different things, if they do. */
    public Optional<String> mismatchWith(StateLayout other) {
        return Stream.concat(fixed.keySet().stream(), other.fixed.keySet().stream())
                .filter(what -> !Objects.equals(fixed.get(what), other.fixed.get(what)))
                .map(what -> what + " differs")
                .findFirst();
    }

    /**
     * Why this cannot go on with the open groups of an earlier one, if it cannot.
     *
     * @param mayHaveGaps whether an aggregate that the earlier one has may be missing in an open group
     */
    public Optional<String> objectionTo(StateLayout earlier, Predicate<String> mayHaveGaps) {
        Stream<String> aliases = columns.stream()
                .filter(own -> !earlier.columns.contains(own)
                        && earlier.columns.stream()
                                .anyMatch(other -> other.get(0).equals(own.get(0))))
                .map(own -> Values.quote(own.get(0)) + " stands for another aggregate; a new name for it would do");
        Stream<String> added = deciding.stream()
                .filter(aggregate -> !earlier.deciding.contains(aggregate))
                .filter(aggregate -> !earlier.aggregates.contains(aggregate) || mayHaveGaps.test(aggregate))
                .map(
                        aggregate -> keepsPartitions()
                                ? "having may use " + aggregate + ", which is missing for the rows so far"
                                : "having or completionPredicate uses " + aggregate
                                        + ", which open groups lack; put it in select alone first, and use it once they have closed");
        if (earlier.keepsPartitions()) {
            return !keepsPartitions()
                    ? Optional.empty()
                    : continuesPartitionsOf(earlier) ? added.findFirst() : Optional.of("partition by differs");
        }
        return mismatchWith(earlier).or(() -> Stream.concat(aliases, added).findFirst());
    }

    /** True for a map that looks back. Its state is never closed, so no flush makes way for another definition. */
    public boolean keepsPartitions() {
        return hasPositions && Operation.MAP.toString().equals(fixed.get(OPERATION));
    }

    /** Whether the positions and running totals of an earlier one go on. */
    public boolean continuesPartitionsOf(StateLayout earlier) {
        String keys = Option.PARTITION_BY.toString();
        return (keepsPartitions() && earlier.keepsPartitions())
                ? Objects.equals(fixed.get(keys), earlier.fixed.get(keys))
                : earlier.hasPositions && mismatchWith(earlier).isEmpty();
    }

    /** The message for an objection to one that {@link #keepsPartitions}. */
    public String refusalOfPartitions(String name, String why) {
        return Values.quote(name) + " has positions and running totals of another definition: " + definition + ". Here "
                + why + ". To begin anew, give this one another name";
    }

    public byte[] toBytes() {
        Encoder out = new Encoder();
        Consumer<List<String>> texts = list -> out.writeAll(list, out::writeText);
        out.writeText(definition);
        out.writeAll(fixed.entrySet(), entry -> texts.accept(List.of(entry.getKey(), entry.getValue())));
        out.writeAll(columns, texts);
        List.of(keys, aggregates, deciding, slots, inputs).forEach(texts);
        out.writeBoolean(hasPositions);
        return out.toBytes();
    }

    public static StateLayout read(byte[] bytes) {
        Decoder in = new Decoder(bytes);
        String definition = in.readText();
        Map<String, String> fixed = new TreeMap<>();
        in.repeat(() -> {
            List<String> entry = in.readTexts();
            fixed.put(entry.get(0), entry.get(1));
        });
        List<List<String>> columns = new ArrayList<>();
        in.repeat(() -> columns.add(in.readTexts()));
        return new StateLayout(
                definition,
                fixed,
                in.readTexts(),
                in.readTexts(),
                columns,
                in.readTexts(),
                in.readTexts(),
                in.readTexts(),
                in.readBoolean());
    }
}

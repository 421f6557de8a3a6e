package io.aggkit.internal.plan;

import io.aggkit.AggkitException;
import io.aggkit.internal.column.ColumnList;
import io.aggkit.internal.expr.Expr;
import io.aggkit.internal.option.Definition;
import io.aggkit.internal.option.Operation;
import io.aggkit.internal.option.Option;
import io.aggkit.internal.sql.Sql;
import io.aggkit.internal.stage.LookupStage;
import io.aggkit.internal.stage.LookupTable;
import io.aggkit.internal.value.Limits;
import io.aggkit.internal.value.ResultHints;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Compiles {@code lookup}, and the {@code map} by which its other table is read. */
public final class LookupPlanner {
    private final DefinitionCompiler compiler;
    private final Definition definition;
    private final List<Sql.Match> matches;
    private final Plan tablePlan;

    LookupPlanner(DefinitionCompiler compiler) {
        this.compiler = compiler;
        this.definition = compiler.definition();
        if (!definition.has(Option.ON)) {
            throw new AggkitException("lookup needs the option on, which names the key, as in: on=sku");
        }
        Limits limits = compiler.conventions().limits();
        this.matches = Sql.matches(Option.ON.toString(), definition.text(Option.ON), compiler.earlyRows(), limits);
        // By itself first, so that a message about it quotes what the user has written.
        Plan.of(reading().with(Option.SELECT, columnsTaken()));
        this.tablePlan = Plan.of(reading().with(Option.SELECT, keysOfTable() + columnsTaken()))
                .after(compiler.conventions());
    }

    private Definition reading() {
        Definition table = Definition.parse(
                Operation.MAP + "?" + Objects.requireNonNullElse(definition.get(Option.WITH_OPTIONS), ""));
        for (Option option : table.options().keySet()) {
            if ((option.topic() != Option.Topic.INPUT && option != Option.WHERE) || option == Option.REJECTS_TO) {
                throw new AggkitException("Option withOptions takes where and the options for reading a file, not "
                        + option + ". To do more with the table, keep the result of another step in a variable");
            }
        }
        for (Option option : definition.options().keySet()) {
            if (option.topic() == Option.Topic.VALUES || option.topic() == Option.Topic.LIMITS) {
                table = table.with(option, definition.text(option));
            }
        }
        return table;
    }

    private String keysOfTable() {
        return IntStream.range(0, matches.size())
                .mapToObj(key -> matches.get(key).other() + "\n as \"key " + (key + 1) + " of on\", ")
                .collect(Collectors.joining());
    }

    private String columnsTaken() {
        return Objects.requireNonNullElse(definition.get(Option.SELECT), "*");
    }

    OperatorPlan compile() {
        Expr.Slot joined = compiler.computed("the row with what was looked up");
        LookupStage stage = new LookupStage(
                matches.stream().map(Sql.Match::own).toList(),
                compiler.rows().row(),
                joined.slot(),
                LookupStage.Unmatched.valueOf(definition.text(Option.UNMATCHED).toUpperCase(Locale.ROOT)),
                compiler.conventions());
        return OperatorPlan.ofRows(compiler.prepare(joined::eval), null).with(List.of(stage), List.of());
    }

    /** Its result is the keys of the other table, then the columns that are taken of it. */
    public Plan tablePlan() {
        return tablePlan;
    }

    /** @param rows the result of {@link #tablePlan} */
    public LookupTable index(ColumnList rows) {
        ResultHints reading = Objects.requireNonNull(rows.reading());
        return new LookupTable(
                rows.column(),
                reading.columns(),
                matches.stream().flatMap(match -> match.otherColumns().stream()).toList(),
                matches.stream().map(Sql.Match::other).toList(),
                compiler.conventions().with(reading.conventions().opening()));
    }
}

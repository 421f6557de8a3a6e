package io.aggkit.internal.sql;

import io.aggkit.internal.expr.Interval;
import io.aggkit.internal.expr.SqlOperator;
import io.aggkit.internal.value.Values;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A parsed expression and where it stands in the option's text.
 *
 * @param canonical see {@link Item#canonical}
 */
record Node(Form form, int start, int end, String canonical) {
    private static final Pattern PLAIN_NAME = Pattern.compile("(?!(?i:null|true|false|not)$)[\\p{L}_][\\p{L}\\p{N}_]*");

    Node(Form form, int start, int end) {
        this(form, start, end, form.canonical());
    }

    sealed interface Form {
        String canonical();
    }

    record Constant(@Nullable Object value) implements Form {
        @Override
        public String canonical() {
            if (value == null) {
                return "null";
            }
            return value instanceof String text
                    ? quoted(text, "'")
                    : value instanceof Interval ? value.toString() : Values.text(value);
        }
    }

    record Field(List<String> path) implements Form {
        @Override
        public String canonical() {
            return path.stream()
                    .map(name -> PLAIN_NAME.matcher(name).matches() ? name : quoted(name, "\""))
                    .collect(Collectors.joining("."));
        }
    }

    record Call(
            String name,
            boolean distinct,
            List<Node> arguments,
            @Nullable Order order,
            @Nullable Node filter,
            @Nullable Window window)
            implements Form {
        /** Whether it has its arguments alone. */
        boolean isPlain() {
            return !distinct && order == null && filter == null && window == null;
        }

        @Override
        public String canonical() {
            return name + (distinct ? "(distinct " : "(") + listed(arguments) + Objects.toString(order, "") + ")"
                    + (filter == null ? "" : " filter (where " + filter.canonical + ")") + Objects.toString(window, "");
        }
    }

    /**
     * {@code * exclude (a, b)}.
     *
     * @param parent what stands before it, as in {@code address.*}
     */
    record Star(@Nullable Node parent, List<String> excluded) implements Form {
        @Override
        public String canonical() {
            return (parent == null ? "" : parent.canonical + ".") + "* exclude " + excluded;
        }
    }

    /** The named expressions in {@code rows(...)} and {@code rollup(...)}. */
    record Columns(List<Entry> entries) implements Form {
        @Override
        public String canonical() {
            return entries.stream()
                    .map(entry ->
                            entry.node.canonical + (entry.alias == null ? "" : " as " + quoted(entry.alias, "\"")))
                    .collect(Collectors.joining(", "));
        }
    }

    /** A path that begins with a name from {@code let}. It is spelled as what that stands for. */
    record Named(List<String> path, Lets.Let let) implements Form {
        @Override
        public String canonical() {
            return path.size() == 1
                    ? let.canonical()
                    : "(" + let.canonical() + ")." + new Field(path.subList(1, path.size())).canonical();
        }
    }

    /** One of a list of expressions, or of a sort. */
    record Entry(Node node, @Nullable String alias, boolean descending) {}

    record Order(int start, List<Entry> sorts) {
        @Override
        public String toString() {
            return sorts.stream()
                    .map(sort -> sort.node.canonical + (sort.descending ? " desc" : ""))
                    .collect(Collectors.joining(", ", " order by ", ""));
        }
    }

    /** @param from null without a frame, as is {@code to} */
    record Window(
            int start,
            List<Node> partitionBy,
            @Nullable Order order,
            @Nullable Bound from,
            @Nullable Bound to) {
        @Override
        public String toString() {
            return " over (partition by " + listed(partitionBy) + Objects.toString(order, "") + " rows " + from + " "
                    + to + ")";
        }
    }

    /** @param rows null for unbounded */
    record Bound(@Nullable Object rows, boolean precedes) {
        static final Bound CURRENT_ROW = new Bound(0L, false);
    }

    record Operation(SqlOperator operator, List<Node> operands) implements Form {
        @Override
        public String canonical() {
            return operands.size() == 2
                    ? operands.get(0).asOperand() + " " + operator + " "
                            + operands.get(1).asOperand()
                    : operator + " (" + listed(operands) + ")";
        }
    }

    /** Operators applied from left to right. It is flat, so that its length takes no stack. */
    record Chain(List<Node> operands, List<SqlOperator> operators) implements Form {
        @Override
        public String canonical() {
            StringBuilder text = new StringBuilder(operands.get(0).asOperand());
            for (int i = 0; i < operators.size(); i++) {
                text.append(' ')
                        .append(operators.get(i))
                        .append(' ')
                        .append(operands.get(i + 1).asOperand());
            }
            return text.toString();
        }

        Chain prefix(int length) {
            return new Chain(operands.subList(0, length), operators.subList(0, length - 1));
        }
    }

    /** @param lenient whether a value that does not fit gives null */
    record Cast(Node operand, String type, boolean lenient) implements Form {
        @Override
        public String canonical() {
            return (lenient ? "try_cast(" : "cast(") + operand.canonical + " as " + type + ")";
        }
    }

    private String asOperand() {
        return hasOperator() ? "(" + canonical + ")" : canonical;
    }

    private boolean hasOperator() {
        return unnamed().form instanceof Chain || unnamed().form instanceof Operation;
    }

    /** What it stands for, if it is a name from {@code let}. */
    Node unnamed() {
        return form instanceof Named named && named.path.size() == 1
                ? named.let.node().unnamed()
                : this;
    }

    /** The path, if it is written as a column. */
    @Nullable
    List<String> path() {
        return form instanceof Field field ? field.path : form instanceof Named named ? named.path : null;
    }

    private static String quoted(String text, String quote) {
        return quote + text.replace(quote, quote + quote) + quote;
    }

    private static String listed(List<Node> nodes) {
        return nodes.stream().map(Node::canonical).collect(Collectors.joining(", "));
    }
}

package io.aggkit.expr;

import io.aggkit.value.Values;
import java.util.List;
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
            @Nullable Node filter) implements Form {
        @Override
        public String canonical() {
            return name + (distinct ? "(distinct " : "(") + listed(arguments) + ")"
                    + (filter == null ? "" : " filter (where " + filter.canonical + ")");
        }
    }

    record Operation(Operator operator, List<Node> operands) implements Form {
        @Override
        public String canonical() {
            return operands.size() == 2
                    ? operands.get(0).asOperand() + " " + operator + " "
                            + operands.get(1).asOperand()
                    : operator + " (" + listed(operands) + ")";
        }
    }

    /** Operators applied from left to right. It is flat, so that its length takes no stack. */
    record Chain(List<Node> operands, List<Operator> operators) implements Form {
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
        return form instanceof Chain || form instanceof Operation ? "(" + canonical + ")" : canonical;
    }

    private static String quoted(String text, String quote) {
        return quote + text.replace(quote, quote + quote) + quote;
    }

    private static String listed(List<Node> nodes) {
        return nodes.stream().map(Node::canonical).collect(Collectors.joining(", "));
    }
}
